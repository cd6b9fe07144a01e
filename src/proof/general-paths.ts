// The most general paths that two patterns both match.
//
// A general path has a GAP wherever both patterns have a wildcard. No pattern can hold a GAP, so a third pattern
// matches a general path only if it matches every real path of that shape. Hence: if some real path matches two
// patterns and escapes a set of others, one of their general paths does too.

import { normalPathStart, toTarget } from "../core/url.ts";
import { ROBOTS_PATH } from "../robots/robots.ts";
import type { Glob } from "../robots/rule.ts";
import type { Budget } from "./budget.ts";

/** It starts a comment in a file and a fragment in a URL, so neither a pattern nor a path has one. */
export const GAP = "#";

/** The most general path of all: only a rule that matches every path matches it. */
export const ANY_PATH = `/${GAP}`;

export const EVERY_PATH: Glob = { prefix: "/", pieces: [], anchored: false };

function spelled({ prefix, pieces, anchored }: Glob): string {
  return [prefix, ...pieces].join(GAP) + (anchored ? "" : GAP);
}

/** Walks both patterns in step. The stack is explicit, as a pattern can be 16 kB long. */
function* merges(a: string, b: string, budget: Budget): Iterable<string> {
  const stack: [number, number, string][] = [[0, 0, ""]];
  for (let state = stack.pop(); state; state = stack.pop()) {
    let [i, j, path] = state;
    const from = i;
    while (i < a.length && a[i] === b[j] && a[i] !== GAP) [i, j] = [i + 1, j + 1];
    path += a.slice(from, i);
    budget.spend(8 + i - from);

    const [wildA, wildB] = [a[i] === GAP, b[j] === GAP];
    if (wildA && i === a.length - 1) yield path + b.slice(j);
    else if (wildB && j === b.length - 1) yield path + a.slice(i);
    else if (wildA && wildB) stack.push([i, j + 1, path + GAP], [i + 1, j, path + GAP]);
    else if (wildA && j < b.length) {
      if (a[i + 1] === b[j]) stack.push([i + 1, j, path]);
      stack.push([i, j + 1, path + b[j]]);
    } else if (wildB && i < a.length) {
      if (b[j + 1] === a[i]) stack.push([i, j + 1, path]);
      stack.push([i + 1, j, path + a[i]]);
    } else if (i === a.length && j === b.length) yield path;
  }
}

/** Whether a URL can have this path: parsing leaves it alone. Proofs leave out /robots.txt. */
export function isRealPath(path: string): boolean {
  return path.startsWith("/") && path !== ROBOTS_PATH && (normalPathStart(path) === 0 || toTarget(path)?.path === path);
}

function isPossible(path: string, budget: Budget): boolean {
  const filled = path.replaceAll(GAP, "z");
  budget.spend((normalPathStart(filled) === 0 ? 20 : 150) + path.length);
  return isRealPath(filled);
}

/** A path starts with a slash, which either falls in a leading gap or leaves it empty. */
function rooted(path: string): string[] {
  return path.startsWith(GAP) ? [`/${path}`, path.slice(1)] : [path];
}

/** Some text, such as `{` or `/../`, survives parsing only in the query, which may start in any gap. */
function* withQuery(path: string): Iterable<string> {
  for (let at = path.indexOf(GAP); at >= 0; at = path.indexOf(GAP, at + 1)) {
    yield `${path.slice(0, at + 1)}?${path.slice(at)}`;
  }
}

function endsClash(a: Glob, b: Glob): boolean {
  if (!a.anchored || !b.anchored) return false;
  const [endA, endB] = [a.pieces.at(-1) ?? a.prefix, b.pieces.at(-1) ?? b.prefix];
  return !endA.endsWith(endB) && !endB.endsWith(endA);
}

export function* generalPaths(a: Glob, b: Glob, budget: Budget): Iterable<string> {
  budget.spend(20 + a.pieces.length + b.pieces.length);
  if (endsClash(a, b)) return;
  for (const merged of merges(spelled(a), spelled(b), budget)) {
    for (const path of rooted(merged)) {
      if (isPossible(path, budget)) yield path;
      else for (const variant of withQuery(path)) if (isPossible(variant, budget)) yield variant;
    }
  }
}
