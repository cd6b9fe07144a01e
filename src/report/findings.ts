import { sumOf } from "../core/collections.ts";
import { type Finding, SEVERITIES } from "../core/finding.ts";
import { count, figure, linesText, list } from "../core/text.ts";
import { type Block, type FindingItem, firstAndRest } from "./blocks.ts";

const SHOWN_FINDINGS = 100;

/** "2 errors and 1 note"; "" for none. */
export function tallyText(findings: readonly Finding[], { withPlaces = true } = {}): string {
  const parts = SEVERITIES.flatMap((severity) => {
    const same = findings.filter((each) => each.severity === severity);
    const places = sumOf(same, (each) => each.count ?? 1);
    return same.length === 0
      ? []
      : count(same.length, severity) + (withPlaces && places > same.length ? ` in ${figure(places)} places` : "");
  });
  return list(parts);
}

/** A headline's suffix, such as " (2 findings ignored)". */
export function ignoredClause({ ignored }: { ignored: number }): string {
  return ignored > 0 ? ` (${count(ignored, "finding")} ignored)` : "";
}

export function findingBlocks<T extends Finding & Pick<FindingItem, "example" | "effect">>(
  findings: readonly T[],
  where: (finding: T) => string = ({ line }) => linesText(line === null ? [] : [line]),
): Block[] {
  const toBlock = (some: T[]): Block => ({
    kind: "findings",
    items: some.map((finding) => ({ ...finding, where: where(finding) })),
  });
  return firstAndRest(findings, toBlock, { most: SHOWN_FINDINGS });
}
