// Everyone's decisions. Ids are text throughout.
// A row is { left, right, decision, by, notes }. A pair has one row, or two if it is both a match and a non-match.

const [YOU, RUN] = ["you", "the run"];
const pairKey = (left, right) => JSON.stringify(data.duplicates ? [left, right].sort() : [left, right]);
const authors = (row) => row.by.join(" and ");
const isFirm = (decision) => decision === "match" || decision === "non-match";

// Where rows have different notes in one column, all are kept.
function unitedNotes(rows) {
  const columns = Map.groupBy(rows.flatMap((row) => [...row.notes]), ([name]) => name);
  const united = (notes) => [...new Set(notes.flatMap(([, text]) => text.split(" | ")))].join(" | ");
  return new Map([...columns].map(([name, notes]) => [name, notes.length > 1 ? united(notes) : notes[0][1]]));
}

class Decisions {
  #conflicts = null;
  #disputed = null;

  // Nothing in `pairs` is changed in place, so a copy for undo shares it.
  constructor({ pairs = [], others = [], files = [], agreements = [] } = {}) {
    this.pairs = new Map(pairs);
    this.others = [...others]; // the files' own columns, such as notes
    this.files = [...files];
    this.agreements = [...agreements];
  }

  copy() {
    return new Decisions(this);
  }

  get rows() {
    return [...this.pairs.values()].flat();
  }

  on(left, right) {
    return this.pairs.get(pairKey(left, right)) ?? [];
  }

  of(left, right) {
    const [row] = this.on(left, right);
    return this.isDisputed(row) ? "conflict" : (row?.decision ?? "");
  }

  get conflicts() {
    return (this.#conflicts ??= contradictions(this.rows.filter((row) => isFirm(row.decision))));
  }

  isDisputed(row) {
    return (this.#disputed ??= new Set(this.conflicts.flatMap((conflict) => conflict.rows))).has(row);
  }

  conflictsOn(left, right) {
    const rows = this.on(left, right);
    return this.conflicts.filter((conflict) => rows.some((row) => conflict.rows.includes(row)));
  }

  // The matches that use up a record. Among duplicates none does: a record may have any number.
  matches() {
    return data.duplicates ? [] : this.rows.filter(isMatch);
  }

  // The matches that cannot stand beside a match of this pair.
  against(left, right) {
    return this.matches().filter((row) =>
      row.left === left ? row.right !== right : data.exclusive && row.right === right,
    );
  }

  // The reviewer's own decision, in place of any others on the pair.
  set(left, right, decision) {
    const rows = this.on(left, right);
    const by = [...new Set([...(rows.find((row) => row.decision === decision)?.by ?? []), YOU])];
    const notes = unitedNotes(rows);
    this.#put(left, right, decision || notes.size ? [{ left, right, decision, by, notes }] : []);
  }

  withdraw(match) {
    const { left, right } = match;
    const other = this.on(left, right).find((row) => row !== match);
    if (other) this.#put(left, right, [{ ...other, notes: unitedNotes([other, match]) }]);
    else this.set(left, right, "");
  }

  // Somebody else's decision, beside any that disagrees with it.
  add(row) {
    const rows = this.on(row.left, row.right);
    const alike = rows.find((old) => old.decision === row.decision || !isFirm(old.decision) || !isFirm(row.decision));
    if (!alike) return this.#put(row.left, row.right, [...rows, row]);
    const { decision } = [alike, row].find((each) => isFirm(each.decision)) ?? (row.decision ? row : alike);
    const by = [...new Set([alike, row].flatMap((each) => (each.decision === decision ? each.by : [])))];
    const united = { ...alike, decision, by, notes: unitedNotes([alike, row]) };
    this.#put(row.left, row.right, rows.with(rows.indexOf(alike), united));
  }

  #put(left, right, rows) {
    if (rows.length) this.pairs.set(pairKey(left, right), rows);
    else this.pairs.delete(pairKey(left, right));
    this.#conflicts = this.#disputed = null;
  }
}
