// The run's ids, as far as the page knows them.

// As a run reads decisions: 7, 007 and 7.0 are one id.
const plainId = (text) => text.trim().replace(/^(-?)0*([0-9]+)(?:[.]0*)?$/, "$1$2");

function crc32(text) {
  let sum = ~0;
  for (const byte of new TextEncoder().encode(text)) {
    sum ^= byte;
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 ? 0xedb88320 : 0);
  }
  return ~sum >>> 0;
}

class KnownIds {
  constructor({ named, checksums }) {
    this.named = new Set(named.map(([id]) => id));
    this.byPlain = new Map(named.map(([id, plain]) => [plain, id]));
    this.checksums = checksums && new Set(checksums);
  }

  // The run's own spelling of an id, or null. A large table has no checksums, so there a row's stamp vouches for it.
  find(text, isStamped) {
    if (this.named.has(text)) return text;
    const isKnown = this.checksums ? this.checksums.has(crc32(text)) : isStamped && text !== "";
    return this.byPlain.get(plainId(text)) ?? (isKnown ? text : null);
  }
}

const [leftIds, rightIds = leftIds] = data.identity.ids.map((ids) => new KnownIds(ids));

// The input that a record is from, if that is free of duplicates.
function uniqueSource(id) {
  const [source, isUnique] = data.identity.sources.find(([name]) => id.startsWith(`${name}:`)) ?? [];
  return isUnique ? source : null;
}
