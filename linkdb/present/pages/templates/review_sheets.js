// Decisions as a sheet: a header, then its rows.

const COLUMNS = ["left_id", "right_id", "decision"];
const { conflict: CONFLICT, stamp: STAMP } = data.columns;
const OWN_COLUMNS = [...COLUMNS, CONFLICT, STAMP];
const USE_THE_COMMAND = "give the file to linkdb review --decisions";
const columnKey = (name) => name.replace(/[\r\n]+/g, " ").trim().toLowerCase();

// A decision that is in a conflict is written as unsure, which no run obeys, and is kept in a column of its own.
function toSheet(decisions) {
  const hasConflicts = decisions.conflicts.length > 0;
  const rows = decisions.rows.map((row) => {
    const waiting = decisions.isDisputed(row) ? `${row.decision} by ${authors(row)}` : "";
    const notes = decisions.others.map((name) => row.notes.get(columnKey(name)) ?? "");
    const own = [...(hasConflicts ? [waiting] : []), data.identity.stamp];
    return [row.left, row.right, waiting ? "unsure" : row.decision, ...notes, ...own];
  });
  return [[...COLUMNS, ...decisions.others, ...(hasConflicts ? [CONFLICT] : []), STAMP], ...rows];
}

// Add a sheet's decisions, and return its rows. It throws at anything that a run would refuse, other than a conflict.
function mergeSheet(decisions, [header = [], ...lines], author) {
  const names = header.map((name, i) => name.trim() || `unnamed${i + 1}`);
  const keys = names.map(columnKey);
  if (!COLUMNS.every((name) => keys.includes(name))) {
    throw new Error(`its first line must name the columns ${COLUMNS.join(", ")}`);
  }
  const twice = keys.find((key, i) => keys.indexOf(key) < i || key === "linkdb_row");
  if (twice) throw new Error(`the column name ${twice} is used twice, or is reserved`);
  const rows = lines.map((line, i) => {
    if (line.length !== keys.length) throw new Error(`row ${i + 1} does not fit the first line`);
    return readRow(new Map(keys.map((key, column) => [key, line[column]])), i + 1, author);
  });
  const known = [...OWN_COLUMNS, ...decisions.others.map(columnKey)];
  decisions.others.push(...names.filter((name) => !known.includes(columnKey(name))));
  rows.forEach((row) => decisions.add(row));
  if (author !== RUN) {
    decisions.agreements.push(...[YOU, ...decisions.files].flatMap((other) => agreement(decisions, author, other)));
    decisions.files.push(author);
  }
  return rows;
}

function readRow(cells, number, author) {
  let [decision, by] = [cells.get("decision").trim().toLowerCase(), [author]];
  if (!isFirm(decision) && decision !== "unsure" && decision !== "") {
    throw new Error(`row ${number} has the decision “${cells.get("decision")}”, not match, non-match or unsure`);
  }
  const waiting = decision === "unsure" && cells.get(CONFLICT)?.match(/^(match|non-match) by (.*)/s);
  if (waiting) [decision, by] = [waiting[1], waiting[2].split(" and ").map((name) => (name === YOU ? author : name))];
  const [left, right] = [["left", leftIds], ["right", rightIds]].map(([side, ids]) => {
    const text = cells.get(`${side}_id`);
    const id = ids.find(text, cells.get(STAMP) === data.identity.stamp);
    if (id !== null || !isFirm(decision)) return id ?? text;
    const fault = ids.checksums ? "this run does not have. If a spreadsheet changed it," : "this page cannot check, so";
    throw new Error(`row ${number} has the ${side} id “${text}”, which ${fault} ${USE_THE_COMMAND}`);
  });
  const notes = new Map([...cells].filter(([key, text]) => text && !OWN_COLUMNS.includes(key)));
  return { left, right, decision, by, notes };
}

function stampsIn([header = [], ...lines]) {
  const column = header.map(columnKey).indexOf(STAMP);
  return [...new Set(lines.map((line) => line[column]).filter(Boolean))];
}

// Every save repeats the run's own decisions, so those are no sign of agreement.
function agreement(decisions, one, other) {
  const own = (rows, name) =>
    rows.find((row) => isFirm(row.decision) && row.by.includes(name) && !row.by.includes(RUN));
  const both = [...decisions.pairs.values()].filter((rows) => own(rows, one) && own(rows, other));
  const agreed = both.filter((rows) => own(rows, one) === own(rows, other)).length;
  return both.length ? [{ one, other, agreed, both: both.length }] : [];
}
