// CSV as rows of text.

function writeCsv(rows) {
  const quoted = (text) => (/[",;|\s]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  return rows.map((row) => row.map(quoted).join(",") + "\n").join("");
}

function parseCsv(text) {
  const separator = text.match(/[,;\t|]/)?.[0] ?? ",";
  const cell = new RegExp(`(?:"((?:[^"]|"")*)"|((?!")[^${separator}\\r\\n]*))([${separator}]|\\r\\n?|\\n|$)`, "y");
  const rows = [[]];
  for (let end = separator; end; ) {
    const found = cell.exec(text);
    if (!found) throw new Error(`row ${rows.length - 1} has a quote out of place`);
    rows.at(-1).push(found[1]?.replaceAll('""', '"') ?? found[2]);
    end = found[3];
    if (end !== separator) rows.push([]);
  }
  return rows.filter((row) => row.some(Boolean));
}
