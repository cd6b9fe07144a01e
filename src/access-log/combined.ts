// Apache's and nginx's formats: common and combined, after an optional host or syslog prefix.

import { type LineReader, type LoggedRequest, numberOrNull, splitRequestLine } from "./request.ts";

const QUOTED = String.raw`"([^"\\]*(?:\\.[^"\\]*)*)"`;
const LINE = new RegExp(
  String.raw`^([^"]{1,400}?) \[([^\]]{10,60})\](?: \([^)]{0,20}\))? ${QUOTED}(?: (\d{3}|-) (\d+|-)(?: ${QUOTED} ${QUOTED})?)?`,
);
const PLAIN_PREFIX = " - -";
/** Matches a syslog prefix up to its program tag, or a container's name up to the "|" after it. */
const PREFIX_END = /^.* (?:[\w./-]+(?:\[\d+\])?:|\|) +/;

function isAddress(word: string): boolean {
  return /^[\d.]+,?$|:.*:/.test(word);
}

/** `client ident user`, with the site before the client or in place of ident. */
function readPrefix(prefix: string): Pick<LoggedRequest, "address" | "site"> {
  if (prefix.indexOf(" ") === prefix.length - PLAIN_PREFIX.length && prefix.endsWith(PLAIN_PREFIX))
    return { address: prefix.slice(0, -PLAIN_PREFIX.length), site: null };
  const words = prefix.replace(PREFIX_END, "").split(" ");
  const [first = "", second = ""] = words;
  // Two bare addresses are a forwarded client and its proxy.
  if (words.length > 3 && !/,$|^[\d.]+$|^[^[]*:.*:/.test(first) && isAddress(second))
    return { address: second.replace(",", ""), site: /^[\w[]/.test(first) && first !== "_" ? first : null };
  return { address: first.replace(",", ""), site: second.includes(".") && !isAddress(second) ? second : null };
}

/** Servers log a raw byte as \xHH, and a quote or backslash with a backslash before it. */
function unescaped(target: string): string {
  return target.includes("\\") ? target.replace(/\\x(?=[0-9a-f]{2})/gi, "%").replace(/\\(["\\])/g, "$1") : target;
}

export const readCombined: LineReader = (line) => {
  const parts = LINE.exec(line);
  if (!parts) return line.startsWith("#") ? null : "unreadable";
  const request = splitRequestLine(parts[3] as string);
  // A request for a full URL or a host is a scanner looking for an open proxy.
  if (!request?.[1].startsWith("/")) return "not-a-page";
  const { address, site } = readPrefix(parts[1] as string);
  return {
    method: request[0],
    path: unescaped(request[1]),
    site,
    status: numberOrNull(parts[4]),
    bytes: Number(parts[5]) || 0,
    time: parts[2] as string,
    address,
    agent: parts[7] === "-" ? "" : (parts[7] ?? null),
  };
};
