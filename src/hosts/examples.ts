// The paths by which a rule is tried. For a pattern, the best ones are those that it would send to files of the build.

import { unescaped } from "../core/url.ts";
import { LISTING } from "../page/bare.ts";
import { encodedPath, type Files } from "./files.ts";
import { type HostRule, ownPathOf } from "./host.ts";
import { escapeRegExp } from "./rule-index.ts";

export const WILDCARDS = /\*|:[A-Za-z]\w*|\$\w+/g;
export const TRIED_FILES = 5000;

/** The usual names of a path that has pages below it. */
export const SECTION =
  /\/(?:blog|posts|news|articles|docs|documentation|guides?|manual|tutorials|help|kb|wiki|products|shop|store|events|projects|v\d+)\/?$/i;

/** Whether a path is likely to have had pages of its own below it. Lists and feeds are rightly sent to a section's front page. */
export function isSectionMove(path: string, hasPagesBelowTarget: boolean): boolean {
  const isTopFolder = /^\/[^/]+\/$/.test(path) && !/^\/(?:feed|rss|wp-)/.test(path);
  return SECTION.test(path) || (hasPagesBelowTarget && isTopFolder && !LISTING.test(path));
}

/** The text before the first wildcard, or undefined if there is none. */
export function prefixOf(pattern: string): string | undefined {
  const at = pattern.search(WILDCARDS);
  return at < 0 ? undefined : pattern.slice(0, at);
}

export function filled(pattern: string, value: string): string {
  return pattern.replace(WILDCARDS, (wildcard) => (wildcard === "*" ? value : value.split("/", 1).join()));
}

export function withOtherSlash(path: string): string {
  return path.endsWith("/") ? path.slice(0, -1) : `${path}/`;
}

/** The target of a rule that puts a part of the old path into a path of this site. */
export interface TargetPattern {
  prefix: string;
  /** A word that every file which fits has in its path. It rules out most files quickly. */
  word: string;
  /** The path that the rule would send to this one, if it fits. */
  sourceOf(path: string): string | undefined;
}

export function targetPatternOf({ from = "", to }: HostRule, origin: string): TargetPattern | undefined {
  const target = unescaped(ownPathOf(to, origin).replace(/[?#].*/s, ""));
  const prefix = prefixOf(target);
  if (!prefix?.startsWith("/")) return undefined;
  const own: string[] = from.match(WILDCARDS) ?? [];
  const places = (target.match(WILDCARDS) ?? []).map((name) =>
    name.startsWith("$")
      ? Number(name.slice(1)) - 1
      : own.lastIndexOf(name === ":splat" && !own.includes(name) ? "*" : name),
  );
  const [, ...texts] = target.split(WILDCARDS).map(escapeRegExp);
  const groups = places.map((place, at) => (own[place]?.startsWith(":") ? "([^/]+)" : "(.*)") + texts[at]);
  const pattern = new RegExp(`^${escapeRegExp(prefix)}${groups.join("")}$`, "s");
  const [word = ""] = (
    target
      .slice(prefix.length)
      .replace(WILDCARDS, "/")
      .match(/[\w-]+/g) ?? []
  ).sort((a, b) => b.length - a.length);
  return {
    prefix,
    word,
    sourceOf(path) {
      const values = pattern.exec(path)?.slice(1);
      // No old URL had the name of a folder's index file.
      if (values?.some((value) => /(?:^|\/)index(?:\.html)?$/.test(value))) return undefined;
      let place = 0;
      return (
        values &&
        from.replace(WILDCARDS, () => encodedPath(`/${values[places.indexOf(place++)] ?? "example"}`).slice(1))
      );
    },
  };
}

/** A file's URLs, the usual one first. */
export function spellingsOf(file: string): string[] {
  const clean = file.replace(/(?<=\/)index\.html$|\.html$/, "");
  return clean === file ? [file] : [clean, withOtherSlash(clean), file];
}

/** The paths that a pattern would send to the first files under its target, or to those that `isWanted` picks. */
export function* pathsToFiles(
  { prefix, word, sourceOf }: TargetPattern,
  files: Files,
  isWanted: (file: string) => boolean = () => true,
): Generator<string, undefined> {
  const under = files.allUnder(prefix, TRIED_FILES);
  // An empty splat shows nothing of how the pages below are reached.
  const isTelling = (path: string): boolean => under.length === 1 || path !== prefix;
  for (const file of under)
    for (const spelling of file.includes(word) && isWanted(file) ? spellingsOf(file).filter(isTelling) : []) {
      const path = sourceOf(spelling);
      if (path && !path.includes("//")) yield path;
    }
}

/** A path that a pattern should send to a real file: if there is one, to a page below the target's own. */
export function realPath(rule: HostRule, files: Files, origin: string): string | undefined {
  const target = targetPatternOf(rule, origin);
  const isPage = (file: string): boolean => /(?<!\/404)\.html$/.test(file) && file !== `${target?.prefix}index.html`;
  return target && (pathsToFiles(target, files, isPage).next().value ?? pathsToFiles(target, files).next().value);
}

/** A path that the rule should match: its own or, for a pattern, one that leads to a real page if that can be told. */
export function examplePath(rule: HostRule, files: Files, origin: string): string {
  return realPath(rule, files, origin) ?? filled(rule.from ?? "", "example");
}
