// The one parse that the matcher, the linter, the diff and the editor share.

import { ROBOTS_LIMITS } from "../core/limits.ts";
import { type Source, toByteString, toText } from "./bytes.ts";
import { isRuleLine, type Line, readLines, trimmed } from "./lines.ts";

export interface Group {
  /** Its place among the file's groups. */
  index: number;
  agents: Line[];
  /** Allow and Disallow lines. Only the file's last group can have none. */
  rules: Line[];
  /** Lines such as Crawl-delay, which Google passes over. */
  extensions: Line[];
}

export interface RobotsFile {
  /** The part that Google reads, as a byte string. */
  bytes: string;
  /** The file goes on past the size limit. */
  truncated: boolean;
  /** The limit fell inside the last line. */
  lastLineCut: boolean;
  lines: Line[];
  groups: Group[];
  /** Groups by lower-case token; the general groups are under `*`. */
  byToken: Map<string, Group[]>;
}

function isGeneral(value: string): boolean {
  return /^\*(?:[ \t\v\f]|$)/.test(value);
}

/** The name that a user-agent line spells in full, up to any version: `*`, `MJ12bot`, or "" for none. */
export function agentName({ value }: Line): string {
  if (isGeneral(value)) return "*";
  const slash = value.indexOf("/");
  const name = toText(slash < 0 ? value : trimmed(value, 0, slash));
  return name === "*" ? "" : name;
}

/** The leading letters, `-` and `_` of a name, which are all that Google reads of it. */
export function leadingToken(name: string): string {
  const cut = name.search(/[^a-zA-Z_-]/);
  return cut < 0 ? name : name.slice(0, cut);
}

/** The lower-case tokens that a user-agent line names: its name in full, and the leading letters that Google reads. */
export function agentTokens(line: Line): string[] {
  const full = agentName(line).toLowerCase();
  const leading = leadingToken(line.value).toLowerCase();
  if (!full) return [];
  return leading && leading !== full ? [full, leading] : [full];
}

/** User-agent lines collect until a rule. Nothing else ends a group: not a blank line, nor Sitemap or Crawl-delay. */
function readGroups(lines: Line[]): Pick<RobotsFile, "groups" | "byToken"> {
  const groups: Group[] = [];
  const byToken = new Map<string, Group[]>();
  let group: Group | undefined;
  for (const line of lines) {
    if (isRuleLine(line)) group?.rules.push(line);
    else if (line.kind === "unknown") group?.extensions.push(line);
    else if (line.kind === "user-agent") {
      if (!group || group.rules.length > 0) {
        group = { index: groups.length, agents: [], rules: [], extensions: [] };
        groups.push(group);
      }
      group.agents.push(line);
      for (const token of agentTokens(line)) {
        const named = byToken.get(token);
        if (!named) byToken.set(token, [group]);
        else if (named.at(-1) !== group) named.push(group);
      }
    }
  }
  return { groups, byToken };
}

/** `whole` is a byte string. */
export function readByteString(whole: string): RobotsFile {
  const limit = ROBOTS_LIMITS.bytes;
  const truncated = whole.length > limit;
  const bytes = truncated ? whole.slice(0, limit) : whole;
  const lastLineCut = truncated && !/[\r\n]/.test(whole.slice(limit - 1, limit + 1));
  const lines = readLines(bytes);
  const { groups, byToken } = readGroups(lines);
  return { bytes, truncated, lastLineCut, lines, groups, byToken };
}

export function readFile(source: Source): RobotsFile {
  const enough = ROBOTS_LIMITS.bytes + 2;
  return readByteString(toByteString(source.length > enough ? source.slice(0, enough) : source));
}

/** A whole line as its author sees it, comment included. */
export function lineText(file: RobotsFile, { start, end }: Line): string {
  return toText(file.bytes.slice(start, end));
}

export function sitemapsOf(file: RobotsFile): string[] {
  return file.lines.filter(({ kind, value }) => kind === "sitemap" && value).map(({ value }) => toText(value));
}

/** A rule above the first user-agent line belongs to nobody. */
export function isOutsideGroups({ groups }: RobotsFile, line: Line): boolean {
  return isRuleLine(line) && line.number < (groups[0]?.agents[0]?.number ?? Infinity);
}
