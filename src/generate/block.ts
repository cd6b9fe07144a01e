import { unique } from "../core/collections.ts";
import type { Crawler } from "../crawlers/crawler.ts";
import { ANY_OTHER } from "../crawlers/registry.ts";
import { isClosed } from "../proof/access.ts";
import type { Group } from "../robots/file.ts";
import type { Line } from "../robots/lines.ts";
import type { LineEdit } from "../robots/splice.ts";
import { removeLines } from "../robots/splice.ts";
import { type Draft, swapRules } from "./draft.ts";
import { agentsOf, isOnlyFor } from "./membership.ts";

const BLOCK = "Disallow: /";

function isOpening({ kind, value }: Line): boolean {
  return kind === "allow" && value !== "";
}

function closeGroup(group: Group, crawlers: readonly Crawler[]): LineEdit[] {
  // In a shared group the rules must stay. An Allow there would outrank the block, so the crawler leaves.
  if (!isOnlyFor(group, crawlers)) return group.rules.some(isOpening) ? removeLines(agentsOf(group, crawlers)) : [];
  const hasBlock = group.rules.some(({ kind, value }) => kind === "disallow" && value === "/");
  const dropped = group.rules.filter((line) => isOpening(line) || line.value === "");
  return swapRules(group, dropped, hasBlock ? [] : [BLOCK]);
}

function stillOpen(draft: Draft, crawlers: readonly Crawler[]): Crawler[] {
  return crawlers.filter((crawler) => !isClosed(draft.prover, draft.rulesFor(crawler)));
}

/** Closes the whole site to each crawler. One that is already shut out is left as it is. */
export function blockCrawlers(draft: Draft, crawlers: readonly Crawler[]): Draft {
  const groups = unique(stillOpen(draft, crawlers).flatMap((crawler) => draft.ownGroups(crawler)));
  const edited = draft.edited(groups.flatMap((group) => closeGroup(group, crawlers)));
  const open = stillOpen(edited, crawlers);
  // Closing `*` closes most of the others with it, so they need no line of their own.
  if (open.length > 1 && open.includes(ANY_OTHER))
    return blockCrawlers(edited.withGroup([ANY_OTHER], [BLOCK]), crawlers);
  return edited.withGroup(open, [BLOCK]);
}
