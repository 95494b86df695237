// What the reviewer sees. Text reaches the page only as text nodes.

const byId = (id) => document.getElementById(id);
const records = (side) => new Map(side.rows.map(([id, ...values]) => [id, values]));
const [leftRecords, rightRecords] = [records(data.left), records(data.right)];
const places = new Map(data.cases.map((each, place) => [each.left, place]));
const [LEFT, RIGHT] = data.duplicates ? ["record", "record"] : ["left", "right"];
const MARKS = { match: "✓", "non-match": "✗", conflict: "!" };
const drawn = { cases: null, pair: null };

function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  if (classes) made.className = classes;
  made.append(...children.filter(Boolean));
  return made;
}

function button(classes, action, ...children) {
  const made = element("button", classes, ...children);
  made.addEventListener("click", action);
  return made;
}

const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const signed = (bits) => (Math.abs(bits) < 0.05 ? "0.0" : (bits < 0 ? "−" : "+") + Math.abs(bits).toFixed(1));
const percent = (p) => (p > 0.999 ? ">99.9%" : p < 0.001 ? "<0.1%" : `${(100 * p).toFixed(1)}%`);
const evidence = ({ probability, weight }) =>
  [probability !== null && percent(probability), weight !== null && `${signed(weight)} bits`]
    .filter(Boolean)
    .join(" · ");
const capital = (word) => word[0].toUpperCase() + word.slice(1);
const tag = (text, classes = text) => text && element("span", `tag ${classes}`, text);

// A record is decided once a match uses it up, or it has no fair candidate left, unless a pair is in a conflict.
function outcomes(decisions) {
  const matched = new Set(decisions.matches().map((row) => row.left));
  return state.cases.map(({ left, candidates }) => {
    if (candidates.some((c) => decisions.of(left, c.right) === "conflict")) return "conflict";
    if (matched.has(left)) return "match";
    if (candidates.some((c) => c.fair && !isFirm(decisions.of(left, c.right)))) return "";
    return candidates.some((c) => decisions.of(left, c.right) === "match") ? "match" : "non-match";
  });
}

// A value, with the stretch marked that lies between what it shares with the other at each end.
function valueCell(value, other, differs, classes = "") {
  if (!value) return element("td", `value absent ${classes}`, "none");
  if (!differs || !other) return element("td", `value ${classes}`, value);
  const [a, b] = [[...value], [...other]];
  let [head, tail] = [0, 0];
  const same = (n) => a.at(n).toLowerCase() === b.at(n)?.toLowerCase();
  while (head < a.length && same(head)) head++;
  while (head + tail < Math.min(a.length, b.length) && same(-1 - tail)) tail++;
  const [start, middle, end] = [a.slice(0, head), a.slice(head, a.length - tail), a.slice(a.length - tail)];
  const marked = middle.length && element("mark", "", middle.join(""));
  return element("td", `value ${classes}`, start.join(""), marked, end.join(""));
}

function weightBar(bits, longest) {
  const bar = element("i", bits < 0 ? "against" : "for");
  bar.style.width = `${(50 * Math.abs(bits)) / longest}%`;
  return element("td", "bar", element("div", "", bar));
}

function showFields({ left, candidates }, pair, rival) {
  const [mine, theirs] = [leftRecords.get(left), rightRecords.get(pair.right)];
  const rivals = rival && leftRecords.get(rival.left);
  const longest = Math.max(1, ...candidates.flatMap((c) => c.weights.map(Math.abs)));
  const values = (l, r, differs) => [
    l === null ? element("td") : valueCell(mine[l], theirs[r], differs),
    r === null ? element("td") : valueCell(theirs[r], mine[l], differs),
  ];
  const rivalValue = (l, r) =>
    rival && (l === null ? element("td", "rival") : valueCell(rivals[l], theirs[r], true, "rival"));
  const head = (label, id, classes) => element("th", classes, label, element("b", "", id));
  const row = (classes, name, ...cells) => element("tr", classes, element("th", "", name), ...cells);
  const spanning = (tagName, columns, text) => Object.assign(element(tagName, "", text), { colSpan: columns });

  const header = row(
    "", "Field", head(capital(LEFT), left), head(capital(RIGHT), pair.right), element("th", "", "Level"),
    element("th", "number", "Weight"), element("th", "bar"), rival && head("Rival left", rival.left, "rival"),
  );
  const fields = data.fields.map((name, i) => {
    const [level, bits] = [pair.levels[i], pair.weights[i]];
    const kind = ["agrees", "differs", "missing"].includes(level) ? level : "near";
    const cells = values(i, i, kind === "near" || kind === "differs");
    const weight = [element("td", "number", signed(bits)), weightBar(bits, longest)];
    return row(kind, name, ...cells, element("td", "level", level), ...weight, rivalValue(i, i));
  });
  const discount = pair.weights.reduce((rest, bits) => rest - bits, pair.weight);
  if (discount < -0.05) {
    const weight = [element("td", "number", signed(discount)), element("td", "bar"), rival && element("td", "rival")];
    fields.push(row("lookalike", "Look-alikes", spanning("td", 3, capital(pair.looks_like ?? "relatives are possible")), ...weight));
  }
  const sum = element("td", "number", signed(pair.weight));
  const rivalSum = rival && element("td", "rival", `${signed(rival.weight)} bits`);
  const total = row("total", "Total", spanning("td", 3), sum, element("td", "bar", "bits"), rivalSum);

  const place = (side, name) => (side.others.includes(name) ? data.fields.length + side.others.indexOf(name) : null);
  const others = [...new Set([...data.left.others, ...data.right.others])].map((name) => {
    const [l, r] = [place(data.left, name), place(data.right, name)];
    return row("other", name, ...values(l, r, true), spanning("td", 3), rivalValue(l, r));
  });
  if (others.length) others.unshift(element("tr", "group", spanning("th", rival ? 7 : 6, "Other columns")));
  byId("fields").replaceChildren(element("thead", "", header), element("tbody", "", ...fields, total, ...others));
}

function showCandidates({ left, candidates, found }, shown) {
  const cards = candidates.map((pair, i) => {
    const taken = data.claims.some((claim) => claim.right === pair.right && claim.linked && claim.left !== left);
    const differing = pair.levels && data.fields.filter((_, f) => !["agrees", "missing"].includes(pair.levels[f]));
    return button(
      `card ${pair === shown ? "current" : ""}`, () => choose(i),
      element("kbd", "", String(i + 1)), element("b", "", pair.right),
      tag(pair.linked ? "linked" : taken ? "taken" : ""), tag(state.decisions.of(left, pair.right)),
      element("span", "line", evidence(pair)),
      differing &&
        element("small", "line", differing.length ? `Differs on ${differing.join(", ")}` : "No field differs"),
    );
  });
  const more = found > candidates.length ? `and ${count(found - candidates.length, "weaker candidate")}` : "";
  byId("candidates").replaceChildren(...cards, element("small", "", more));
}

function showClaims(right, claims, rival) {
  const cards = claims.map((claim) =>
    button(
      `card ${claim === rival ? "compared" : ""}`, () => compare(claim),
      element("b", "", `Left ${claim.left}`), tag(claim.linked ? "linked" : ""),
      tag(state.decisions.of(claim.left, right)), element("span", "line", evidence(claim)),
      claim.fixed && element("small", "line", "By a rule or an earlier decision"),
      places.has(claim.left) && element("small", "line", `Number ${places.get(claim.left) + 1} in this review`),
    ),
  );
  const more = claims.length ? claims[0].found - 1 - claims.length : 0;
  const rest = element("small", "", more > 0 ? `and ${count(more, "weaker rival")}` : "");
  byId("claims").replaceChildren(...(claims.length ? [element("h2", "", `Also want ${right}`), ...cards, rest] : []));
}

function verdict({ reason, candidates: [first] }, pair) {
  if (!pair.levels) return "This page does not have this pair's records. To see them, save, and review with that file.";
  if (pair.probability === null) {
    return `The run ${pair.linked ? "linked" : "did not link"} this pair. It is here because of a conflict.`;
  }
  if (data.duplicates) {
    const fate = pair.linked ? "in one cluster. A non-match parts them" : "in different clusters. A match puts them in one";
    return `The run put these two ${fate}. The pair's own probability is ${percent(pair.probability)}.`;
  }
  const threshold = data.threshold === null ? "" : ` The threshold is ${+data.threshold.toFixed(2)} bits.`;
  if (first.linked) return `The run linked it to ${first.right}, with probability ${percent(first.probability)}.${threshold}`;
  return `The run did not link it: ${reason}.`;
}

function showCase() {
  const [current, pair] = shownPair();
  const claims = data.claims.filter((claim) => claim.right === pair.right && claim.left !== current.left);
  const rival = claims.includes(state.rival) ? state.rival : claims[0];
  const holders = state.decisions.against(current.left, pair.right).filter((row) => !state.decisions.isDisputed(row));
  const held = holders.map((row) => ` Left ${row.left} is matched to right ${row.right}, by ${authors(row)}.`);
  byId("title").textContent = `${state.place + 1}. ${capital(LEFT)} ${current.left}`;
  byId("decision").replaceChildren(tag(state.decisions.of(current.left, pair.right)));
  const alike = pair.looks_like ? ` If not one person, they look like ${pair.looks_like}.` : "";
  byId("verdict").replaceChildren(verdict(current, pair) + alike, element("b", "", ...held));
  const hasMatch = candidatesWhere((decision) => decision === "match").length > 0;
  byId("none").lastChild.textContent = hasMatch ? " None of the rest" : " None of these";
  showConflicts(current.left, pair.right);
  if (pair.levels) showFields(current, pair, rival);
  else byId("fields").replaceChildren();
  showCandidates(current, pair);
  showClaims(pair.right, claims, rival);
  if (drawn.pair === pair) return;
  drawn.pair = pair;
  document.querySelectorAll("#pair, aside").forEach((pane) => pane.scrollTo(0, 0));
  document.querySelector("#candidates .current").scrollIntoView({ block: "nearest" });
}

function showQueue() {
  drawn.cases = state.cases;
  const items = state.cases.map(({ left, candidates }, place) => {
    const [{ probability, weight }] = candidates;
    const figure = () => (data.threshold === null ? percent(probability) : `${weight.toFixed(1)} bits`);
    const chance = element("small", "", probability !== null && figure());
    chance.title = "Its link, or its best candidate";
    return element("li", "", button("", () => go(place), element("i"), element("span", "", left), chance));
  });
  byId("queue").replaceChildren();
  items.forEach((item) => byId("queue").append(item));
  const rest = data.doubtful - data.shown;
  byId("rest").textContent = rest ? `and ${rest.toLocaleString("en")} more, past the limit` : "";
  document.body.classList.toggle("empty", !items.length);
  byId("nothing").hidden = items.length > 0;
}

function show(message = "", classes = "") {
  state.asked = null;
  if (drawn.cases !== state.cases) showQueue();
  const [decided, unsaved] = [outcomes(state.decisions), isUnsaved()];
  const done = decided.filter(isFirm).length;
  [...byId("queue").children].forEach((item, place) => {
    const classes = `${decided[place]} ${place === state.place ? "current" : ""}`;
    if (item.className === classes) return; // or a long queue is laid out again at every key
    item.className = classes;
    item.querySelector("i").textContent = MARKS[decided[place]] ?? "·";
  });
  byId("queue").children[state.place]?.scrollIntoView({ block: "nearest" });
  Object.assign(byId("bar"), { max: decided.length || 1, value: done });
  byId("progress").textContent = `${done.toLocaleString("en")} of ${decided.length.toLocaleString("en")} decided`;
  byId("saved").textContent = unsaved ? "Not saved" : state.decisions.pairs.size ? "Saved" : "";
  byId("saved").className = unsaved ? "unsaved" : "";
  byId("finished").hidden = !done || done < decided.length;
  byId("undo").disabled = !state.history.length;
  Object.assign(byId("message"), { textContent: message, className: classes });
  showMerging();
  if (state.cases.length) showCase();
}
