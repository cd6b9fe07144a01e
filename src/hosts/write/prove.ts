// Tries new redirects on each host that may get them, and withholds those that would not work or would hide a page.

import { groupBy } from "../../core/collections.ts";
import { HOST_TITLES, type HostName, placeName } from "../../core/hosts.ts";
import { clip, figure } from "../../core/text.ts";
import { pathAndQuery, unescaped } from "../../core/url.ts";
import type { RuleFormat } from "../../url-list/row.ts";
import type { TextFile } from "../config.ts";
import { type Host, type HostAnswer, isPermanent } from "../host.ts";
import { readRules } from "../map/read.ts";
import { type FoundHost, ServedFolder } from "../served.ts";
import type { Move, RuleWriter } from "./format.ts";
import { APACHE, NGINX } from "./servers.ts";
import { REDIRECTS_FILE, VERCEL_JSON } from "./static-hosts.ts";

export type WrittenFormat = Exclude<RuleFormat, "netlify.toml">;

const WRITERS: Record<WrittenFormat, RuleWriter> = {
  _redirects: REDIRECTS_FILE,
  "vercel.json": VERCEL_JSON,
  nginx: NGINX,
  Apache: APACHE,
};

/** The site that the rules are for. */
export interface NewSite extends Pick<FoundHost, "limited"> {
  root: URL;
  /** Its files, if it is a folder. */
  paths: readonly string[];
  host: HostName | undefined;
  /** The paths that work, and must answer as they do. */
  live: readonly string[];
}

export interface Proved {
  text: string;
  /** Why a rule was left out, by its old path. */
  withheld: Map<string, string>;
}

/** A static host passes the old URL's query on. */
function arrives({ status, location = "" }: HostAnswer, { to }: Move, old: URL): boolean {
  const [reached, wanted] = [URL.parse(location, old), new URL(to, old)];
  return isPermanent({ status }) && [wanted.href, wanted.href + old.search].includes(reached?.href ?? "");
}

function faultsOn(before: Host, after: Host, moves: readonly Move[], site: NewSite): [Move, string][] {
  const { root, paths, limited } = site;
  const [was, is] = [before, after].map((host) => new ServedFolder(paths, root, { host, limited, foundBy: "option" }));
  const on = after.names[0] ? `on ${HOST_TITLES[after.names[0]]}, ` : "";
  const urlAt = (path: string): URL => new URL(root.origin + path);
  const faults = moves.flatMap((move): [Move, string][] => {
    const answer = is?.answer(urlAt(move.from));
    if (answer && arrives(answer, move, urlAt(move.from))) return [];
    const instead = answer?.location ? `it would first go to ${clip(answer.location)}` : "the rule would not apply";
    return [[move, on + instead]];
  });
  const targetOf = (location = ""): string | undefined => URL.parse(location, root)?.pathname;
  const byTarget = groupBy(moves, ({ to }) => targetOf(to));
  for (const path of site.live) {
    const [old, current] = [was?.answer(urlAt(path)), is?.answer(urlAt(path))];
    if (old?.location === current?.location && old?.status === current?.status) continue;
    const culprits = byTarget.get(targetOf(current?.location));
    const why = `${on}the rule would also take ${clip(path)}, which works`;
    if (!culprits) return moves.map((move) => [move, why]);
    for (const move of culprits) faults.push([move, why]);
  }
  return faults;
}

/** `moves` come in the order in which to keep them, where a host limits their number. */
export function provedRules(format: WrittenFormat, file: TextFile, moves: readonly Move[], site: NewSite): Proved {
  const writer = WRITERS[format];
  const existing = file.text.trim() ? readRules(format, file) : [];
  const lines = new Map(existing.flatMap((rule) => ("from" in rule ? [[unescaped(rule.from), rule.line]] : [])));
  const before = writer.hostsFor(file, [], site.host);
  const withheld = new Map<string, string>();
  const most = writer.most?.(site.host) ?? Infinity;
  let room = most - existing.length;
  for (const move of moves) {
    const line = lines.get(unescaped(pathAndQuery(new URL(site.root.origin + move.from))));
    const why =
      (line && `${placeName({ file: file.name, line })} has a rule for it`) ||
      writer.refuses(move) ||
      (room-- <= 0 && `the host takes no more than ${figure(most)} rules`);
    if (why) withheld.set(move.from, why);
  }
  for (;;) {
    const kept = moves.filter(({ from }) => !withheld.has(from));
    if (kept.length === 0) return { text: file.text, withheld };
    const text = writer.write(kept, file.text);
    const after = writer.hostsFor({ name: file.name, text }, kept, site.host);
    const faults = after.flatMap((host, at) => faultsOn(before[at] as Host, host, kept, site));
    if (faults.length === 0) return { text, withheld };
    for (const [{ from }, why] of faults.toReversed()) withheld.set(from, why);
  }
}
