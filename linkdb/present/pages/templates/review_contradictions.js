// Decisions that cannot all hold: those that `resolve/contradictions.py` would refuse. Each is { fault, rows }.

const isMatch = (row) => row.decision === "match";
const BOTH_WAYS = "The pair is both a match and a non-match";

// The rows that are in none of these can all hold.
function contradictions(rows) {
  const found = data.duplicates ? inClusters(rows) : inLinks(rows);
  const disputed = new Set(found.flatMap((each) => each.rows));
  return found.length ? [...found, ...contradictions(rows.filter((row) => !disputed.has(row)))] : [];
}

function inLinks(rows) {
  const twice = (side) =>
    sharing(rows.filter(isMatch), (row) => row[side]).map((group) => ({
      fault: `The ${side} record ${group[0][side]} has two matches`,
      rows: group,
    }));
  const both = sharing(rows, (row) => pairKey(row.left, row.right)).map((group) => ({ fault: BOTH_WAYS, rows: group }));
  return [...both, ...twice("left"), ...(data.exclusive ? twice("right") : [])];
}

function inClusters(rows) {
  const matches = new Matches(rows.filter(isMatch));
  const parted = rows.filter((row) => !isMatch(row)).flatMap((row) => {
    const chain = matches.chain(row.left, row.right);
    const fault = chain.length > 1 ? `${row.left} and ${row.right} are a non-match, but matches join them` : BOTH_WAYS;
    return chain.length ? [{ fault, rows: [...chain, row] }] : [];
  });
  const unique = [...matches.first.keys()].filter(uniqueSource);
  const groups = sharing(unique, (id) => JSON.stringify([matches.first.get(id), uniqueSource(id)]));
  const doubled = groups.flatMap(([first, ...others]) =>
    others.map((other) => ({
      fault: `Matches join ${first} and ${other}, which --unique keeps apart`,
      rows: matches.chain(first, other),
    })),
  );
  return [...parted, ...doubled];
}

// The groups of two or more that have the same key.
const sharing = (items, key) => [...Map.groupBy(items, key).values()].filter((group) => group.length > 1);

// Matches as a graph of records.
class Matches {
  constructor(rows) {
    const ends = rows.flatMap((row) => [
      { id: row.left, other: row.right, row },
      { id: row.right, other: row.left, row },
    ]);
    this.edges = Map.groupBy(ends, (end) => end.id);
    this.first = new Map(); // for each record, the first of those that matches join it to
    for (const id of this.edges.keys()) {
      if (!this.first.has(id)) this.towards(id).forEach((_, joined) => this.first.set(joined, id));
    }
  }

  // The fewest matches that lead from one record to another, or none if none do.
  chain(start, end) {
    if (!this.first.has(start) || this.first.get(start) !== this.first.get(end)) return [];
    const [towards, chain] = [this.towards(end), []];
    for (let edge = towards.get(start); edge; edge = towards.get(edge.id)) chain.push(edge.row);
    return chain;
  }

  // For each record that matches join to `end`, the first edge on the shortest way there.
  towards(end) {
    const towards = new Map([[end, null]]);
    for (const id of towards.keys()) {
      for (const edge of this.edges.get(id)) if (!towards.has(edge.other)) towards.set(edge.other, edge);
    }
    return towards;
  }
}
