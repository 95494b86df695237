// Saving decisions, and loading them.

const csv = () => writeCsv(toSheet(state.decisions));
const isUnsaved = () => csv() !== state.saved;

function save() {
  const { pairs, conflicts } = state.decisions;
  if (!pairs.size && !isUnsaved()) return show("There is nothing to save yet.");
  state.saved = csv();
  const href = URL.createObjectURL(new Blob([state.saved], { type: "text/csv;charset=utf-8" }));
  Object.assign(element("a"), { href, download: "decisions.csv" }).click();
  const message = `Downloaded decisions.csv, with ${count(pairs.size, "decision")}. It holds ids.`;
  if (!conflicts.length) return show(message);
  const waiting = `The decisions in ${count(conflicts.length, "conflict")} are marked unsure: no run obeys them yet.`;
  show(`${message} ${waiting}`, "warning");
}

async function load(file) {
  let merged, remark;
  try {
    const sheet = parseCsv(await textOf(file));
    if (stampsIn(sheet).some((stamp) => stamp !== data.identity.stamp)) {
      throw new Error(`it was saved from a run on other data. If its ids mean the same records, ${USE_THE_COMMAND}`);
    }
    merged = state.decisions.copy();
    const name = merged.files.includes(file.name) ? `${file.name} (file ${merged.files.length + 1})` : file.name;
    remark = offPage(mergeSheet(merged, sheet, name));
  } catch (error) {
    return show(`${file.name} was not loaded: ${error.message}.`, "warning");
  }
  const wasEmpty = !state.decisions.pairs.size;
  commit(merged);
  if (wasEmpty && !merged.conflicts.length) state.saved = csv();
  resume(`Loaded ${file.name}.${remark}`);
}

async function textOf(file) {
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error("it is not UTF-8 text");
  }
}

// A file with no stamp may be from other data that has the same ids, and this is the only sign.
function offPage(rows) {
  const offered = offeredPairs(data.cases);
  const isNew = ({ left, right }) => !offered.has(pairKey(left, right)) && !state.decisions.on(left, right).length;
  const unseen = rows.filter(isNew).length;
  if (!unseen) return "";
  return ` This page does not show ${unseen.toLocaleString("en")} of its ${count(rows.length, "pair")}.`;
}

// Open the first conflict, or else the first undecided record.
function resume(message) {
  const [disputed] = disputedPairs();
  if (disputed) goToPair(disputed, `${message} ${count(state.decisions.conflicts.length, "conflict")} to settle.`);
  else if (state.cases.length) go(Math.max(outcomes(state.decisions).indexOf(""), 0), message);
  else show(message);
}

function carryIn() {
  data.earlier.forEach(({ file, rows }) => mergeSheet(state.decisions, rows, file ?? RUN));
  Object.assign(state, { cases: withConflicts(state.cases, state.decisions), saved: csv() });
  resume(state.decisions.pairs.size ? `Carried in ${count(state.decisions.pairs.size, "earlier decision")}.` : "");
}
