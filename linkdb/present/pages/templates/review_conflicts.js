// How conflicts, and the agreement between reviewers, are shown.

const said = (row) => `${row.left} ${isMatch(row) ? "=" : "≠"} ${row.right}`;
const offeredPairs = (cases) =>
  new Set(cases.flatMap(({ left, candidates }) => candidates.map(({ right }) => pairKey(left, right))));

// The cases, and one more for each pair in a conflict that none of them offers. The page has no evidence on those.
function withConflicts(cases, decisions) {
  const offered = offeredPairs(cases);
  const bare = (right) => ({ right, probability: null, weight: null, fair: true });
  const added = [...decisions.pairs]
    .filter(([key, [row]]) => decisions.isDisputed(row) && !offered.has(key))
    .map(([, [{ left, right }]]) => ({ left, found: 0, candidates: [bare(right)] }));
  return added.length ? [...cases, ...added] : cases;
}

// The place and the choice of each pair that is in a conflict.
function disputedPairs() {
  const { cases, decisions } = state;
  return cases.flatMap(({ left, candidates }, place) =>
    candidates.flatMap(({ right }, choice) => (decisions.of(left, right) === "conflict" ? [[place, choice]] : [])),
  );
}

function showConflicts(left, right) {
  const line = (row) =>
    element(
      "li", pairKey(row.left, row.right) === pairKey(left, right) ? "shown" : "",
      tag(row.decision), element("b", "", said(row)), ` by ${authors(row)}`,
      row.notes.size && element("small", "", ` · ${[...row.notes.values()].join(" · ")}`),
    );
  const conflicts = state.decisions.conflictsOn(left, right);
  byId("conflict").hidden = !conflicts.length;
  byId("disputes").replaceChildren(
    ...conflicts.flatMap(({ fault, rows }) => [element("h3", "", `${fault}.`), element("ul", "", ...rows.map(line))]),
  );
}

function showMerging() {
  const { conflicts, agreements } = state.decisions;
  byId("conflicts").hidden = !conflicts.length;
  byId("conflicts").lastChild.textContent = ` ${count(conflicts.length, "conflict")}`;
  const sentence = ({ one, other, agreed, both }) =>
    `${one} agreed with ${other} on ${agreed.toLocaleString("en")} of ${count(both, "pair")} that both decided` +
    ` (${Math.floor((100 * agreed) / both)}%).`;
  byId("agreement").hidden = !agreements.length;
  byId("agreement").textContent = agreements.map(sentence).join(" ");
}
