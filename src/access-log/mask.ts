/** IPv6; IPv4, whole or cut by rotation; and a host name that spells one. A time of day has three colons at most. */
const ADDRESS = /[\da-f:]*::[\da-f:.]*|(?:[\da-f]{1,4}:){4,}[\da-f.]*|\d+(?:\.\d+){2,}|\d+(?:-\d+){3}/gi;
/** The client field of a combined log, which may be a host name instead of an IP address. */
const CLIENT = /\S+(?= \S+ \S+ \[\d\d\/)/;
const READ_CHARS = 400;
const SHOWN_CHARS = 300;

/** The start of a log line, with client addresses and host names masked. */
export function withoutAddresses(line: string): string {
  return line.slice(0, READ_CHARS).replace(ADDRESS, "***").replace(CLIENT, "***").slice(0, SHOWN_CHARS);
}
