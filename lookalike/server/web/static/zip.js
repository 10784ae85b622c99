// Several files as one uncompressed zip, since an upload is one body and a WFDB record is several files.

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  for (let bit = 0; bit < 8; bit++) byte = byte & 1 ? 0xedb88320 ^ (byte >>> 1) : byte >>> 1;
  return byte;
});
const VERSION = 20;
const UTF8_NAMES = 0x800;
const FIRST_DATE = 0x21;
const MOST_BYTES = 2 ** 31;
const MOST_FILES = 0xffff;

async function crcOf(file) {
  const reader = file.stream().getReader();
  let crc = -1;
  for (let chunk; (chunk = (await reader.read()).value);) {
    for (let i = 0; i < chunk.length; i++) crc = CRC_TABLE[(crc ^ chunk[i]) & 255] ^ (crc >>> 8);
  }
  return ~crc;
}

const short = (value) => [value & 255, (value >>> 8) & 255];
const long = (value) => [...short(value), ...short(value >>> 16)];
const record = (...fields) => Uint8Array.from(fields.flat(Infinity));

/** `entries` are pairs of a path and a file. */
export async function zipOf(entries) {
  if (entries.length > MOST_FILES || entries.reduce((sum, [, file]) => sum + file.size, 0) > MOST_BYTES) {
    throw new Error("That is too much to upload at once. Use `lookalike ingest`, which has no limit.");
  }
  const [parts, directory] = [[], []];
  let offset = 0;
  for (const [path, file] of entries) {
    const name = [...new TextEncoder().encode(path)];
    const shared = [
      [VERSION, UTF8_NAMES, 0, 0, FIRST_DATE].map(short),
      [await crcOf(file), file.size, file.size].map(long),
      short(name.length),
      short(0),
    ];
    const header = record(long(0x04034b50), shared, name);
    directory.push(record(long(0x02014b50), short(VERSION), shared, [0, 0, 0].map(short), long(0), long(offset), name));
    parts.push(header, file);
    offset += header.length + file.size;
  }
  const end = record(
    long(0x06054b50),
    [0, 0, entries.length, entries.length].map(short),
    long(new Blob(directory).size),
    long(offset),
    short(0),
  );
  return new Blob([...parts, ...directory, end]);
}
