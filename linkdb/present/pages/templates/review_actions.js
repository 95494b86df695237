// Moving between pairs, and deciding them.

const state = {
  decisions: new Decisions(), cases: data.cases, place: 0, choice: 0, history: [], saved: "", rival: null,
  asked: null, // the action that has been questioned, and that goes ahead if it is repeated
};

function shownPair() {
  const current = state.cases[state.place];
  return [current, current.candidates[state.choice]];
}

// Open a record at a conflict, else at its match, else at its first fair candidate that is undecided: for choice, one
// that is free.
function go(place, message) {
  const { left, candidates } = state.cases[place];
  const decisions = candidates.map((pair) => state.decisions.of(left, pair.right));
  const open = candidates.filter((pair, i) => pair.fair && !isFirm(decisions[i]));
  const best = open.find((pair) => !state.decisions.against(left, pair.right).length) ?? open[0] ?? candidates[0];
  const matched = data.duplicates && open.length ? -1 : decisions.indexOf("match");
  state.place = place;
  choose([decisions.indexOf("conflict"), matched, candidates.indexOf(best)].find((choice) => choice >= 0), message);
}

function choose(choice, message) {
  if (!state.cases[state.place].candidates[choice]) return;
  state.choice = choice;
  show(message);
}

function compare(rival) {
  state.rival = rival;
  show();
}

function step(by) {
  if (state.cases[state.place + by]) go(state.place + by);
  else show(by < 0 ? "This is the first record." : "This is the last record.");
}

function goToPair([place, choice], message) {
  state.place = place;
  choose(choice, message);
}

function nextConflict(message) {
  const pairs = disputedPairs();
  const later = ([place, choice]) => place > state.place || (place === state.place && choice > state.choice);
  if (pairs.length) goToPair(pairs.find(later) ?? pairs[0], message);
  else show("There is no conflict.");
}

// On to the first undecided record from here, which is this one while it has a fair candidate left.
function advance(message) {
  const open = outcomes(state.decisions).map((outcome) => !isFirm(outcome));
  const next = [open.indexOf(true, state.place), open.indexOf(true)].find((place) => place >= 0);
  if (next === undefined) show(message);
  else go(next, next === state.place ? `${message} Here is its next candidate.` : message);
}

function commit(decisions) {
  const { cases, place, choice } = state;
  state.history.push({ decisions: state.decisions, cases, place, choice });
  Object.assign(state, { decisions, cases: withConflicts(cases, decisions) });
}

function undo() {
  if (!state.history.length) return show("There is nothing to undo.");
  Object.assign(state, state.history.pop());
  show("Undone.");
}

// Whether the reviewer has just seen this warning, and has answered by repeating the action.
function insists(action, warning) {
  if (state.asked === action) return true;
  show(warning, "warning");
  state.asked = action;
  return false;
}

// Decide the shown record's pairs with these records. A decision that contradicts others is questioned first.
function decide(action, rights, decision, message, decisions = state.decisions.copy()) {
  const [{ left }, shown] = shownPair();
  const wasSettling = state.decisions.of(left, shown.right) === "conflict";
  const fresh = rights.filter((right) => !state.decisions.on(left, right).some((row) => row.decision === decision));
  rights.forEach((right) => decisions.set(left, right, decision));
  const [conflict] = fresh.flatMap((right) => decisions.conflictsOn(left, right));
  if (conflict) {
    const warning = `Not recorded. ${conflict.fault}: ${conflict.rows.map(said).join(", ")}.`;
    const remedy = "If another of those is the wrong one, repeat this to queue them as a conflict.";
    if (!insists(action, `${warning} ${remedy}`)) return;
  }
  commit(decisions);
  if (conflict) show(`${message} This is now in a conflict.`, "warning");
  else if (wasSettling && decisions.conflicts.length) nextConflict(message);
  else advance(message);
}

function match() {
  const [{ left }, { right }] = shownPair();
  const against = state.decisions.against(left, right);
  const [own, holders] = [against.filter((row) => row.left === left), against.filter((row) => row.left !== left)];
  const lefts = holders.map((row) => row.left).join(" and ");
  const warning = `Right ${right} is matched to left ${lefts}. Match again to move it here.`;
  if (holders.length && !insists("match", warning)) return;
  const decisions = state.decisions.copy();
  own.forEach((row) => decisions.set(left, row.right, "non-match"));
  holders.forEach((row) => decisions.withdraw(row));
  const message = [
    `Match: ${LEFT} ${left} and ${RIGHT} ${right}.`,
    ...own.map((row) => `Right ${row.right} is now a non-match.`),
    ...holders.map((row) => `Left ${row.left} no longer has that match.`),
  ];
  decide("match", [right], "match", message.join(" "), decisions);
}

function reject() {
  const [{ left }, { right }] = shownPair();
  decide("reject", [right], "non-match", `Non-match: ${LEFT} ${left} and ${RIGHT} ${right}.`);
}

// The shown record's candidates whose decision passes a test.
function candidatesWhere(test) {
  const [{ left, candidates }] = shownPair();
  return candidates.map(({ right }) => right).filter((right) => test(state.decisions.of(left, right)));
}

function rejectRest() {
  const [{ left }] = shownPair();
  const rest = candidatesWhere((decision) => !isFirm(decision) && decision !== "conflict");
  const kept = candidatesWhere((decision) => decision === "match");
  const stands = kept.length ? ` It is still matched to ${kept.join(", ")}.` : "";
  if (!rest.length) return show(`No candidate is undecided.${stands} M and N change the pair shown.`);
  decide("none", rest, "non-match", `Non-match: ${LEFT} ${left} and ${rest.join(", ")}.${stands}`);
}

function clear() {
  const [{ left }] = shownPair();
  const decided = candidatesWhere((decision) => decision && decision !== "conflict");
  if (!decided.length) return show("There is nothing to clear. A conflict is settled with M or N.");
  const decisions = state.decisions.copy();
  decided.forEach((right) => decisions.set(left, right, ""));
  commit(decisions);
  go(state.place, `Cleared ${count(decided.length, "decision")} on ${LEFT} ${left}.`);
}
