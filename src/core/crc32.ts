// The checksum of gzip and zip (RFC 1952, section 8). Browsers have no API for it, and fflate does not verify it.

const POLYNOMIAL = 0xedb88320;

let table: Int32Array | undefined;

function remainderOf(byte: number): number {
  let value = byte;
  for (let bit = 0; bit < 8; bit++) value = value & 1 ? POLYNOMIAL ^ (value >>> 1) : value >>> 1;
  return value;
}

/** `previous` is the checksum of all earlier bytes. */
export function crc32(bytes: Uint8Array, previous = 0): number {
  table ??= Int32Array.from({ length: 256 }, (_, byte) => remainderOf(byte));
  const remainders = table;
  let value = ~previous;
  for (let at = 0; at < bytes.length; at++)
    value = (remainders[(value ^ (bytes[at] as number)) & 0xff] as number) ^ (value >>> 8);
  return ~value >>> 0;
}
