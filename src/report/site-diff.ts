import type { Cause, PageChange, PageChanges, PageSide } from "../compare/causes.ts";
import { groupBy } from "../core/collections.ts";
import type { Outcome } from "../core/outcome.ts";
import { clip, count, figure, list, timeText } from "../core/text.ts";
import { extentText } from "../crawl/extent.ts";
import type { AuditFinding } from "../jobs/audit/findings.ts";
import type { SiteDiff } from "../jobs/site-diff.ts";
import { findingAnnotation, whereText } from "./audit.ts";
import {
  type Block,
  bullets,
  code,
  facts,
  headline,
  omissionLines,
  outcomeBlocks,
  paragraph,
  section,
  table,
} from "./blocks.ts";
import { changeSentence, closureBlocks, diffAnnotations, diffSection, otherLineBlocks } from "./diff.ts";
import { findingBlocks, ignoredClause, tallyText } from "./findings.ts";
import type { Annotation } from "./github.ts";
import { hostText } from "./host.ts";
import type { Presentation } from "./presentation.ts";
import { redirectFileBlocks, redirectsWrittenText } from "./redirect-file.ts";
import { scriptsText } from "./scripts.ts";

const TONES = { lost: "bad", moved: "warn", changed: "warn", gained: "muted" } as const;
const SEVERITIES = { lost: "error", moved: "warning", changed: "warning", gained: "note" } as const;
const SHOWN_PAGES = 10;

function sideText(side: PageSide | null): string {
  if (!side) return "not in the snapshot";
  const { state, finalState, status, finalUrl, canonical, flaw, isTemporary } = side;
  const moved = state === "redirect" ? `→ ${clip(finalUrl ?? "", 80)}${isTemporary ? ", temporarily" : ""}: ` : "";
  return (
    moved +
    (finalState === "http-error" && finalUrl
      ? status
      : flaw && flaw !== finalState
        ? `${finalState}, but ${flaw}`
        : finalState) +
    (canonical && canonical !== finalUrl ? ` (${clip(canonical, 80)})` : "")
  );
}

export function causeLine({ message, value }: Cause): string {
  return value ? `${message} (${count(value, "click")})` : message;
}

export function causeBlocks({ causes, pages }: PageChanges): Block[] {
  return causes.flatMap((cause, at) => {
    const own = pages.filter((page) => page.cause === at);
    const showsSides = own.some(({ before, after }) => sideText(before) !== sideText(after));
    const hasSuccessors = own.some(({ successor }) => successor);
    return [
      headline(cause.accepted ? "muted" : TONES[cause.change], causeLine(cause)),
      ...table(
        [
          "Page",
          ...(cause.value ? ["Clicks"] : []),
          ...(showsSides ? ["Before", "After"] : []),
          ...(hasSuccessors ? ["Successor"] : []),
        ],
        own,
        ({ path, before, after, value, successor }) => [
          code(clip(path)),
          ...(cause.value ? [figure(value ?? 0)] : []),
          ...(showsSides ? [sideText(before), sideText(after)] : []),
          ...(hasSuccessors ? [successor ? code(clip(successor.path)) : "none"] : []),
        ],
        { most: SHOWN_PAGES },
      ),
    ];
  });
}

export function newFindingBlocks(findings: readonly AuditFinding[]): Block[] {
  return section("New findings", findingBlocks(findings, whereText));
}

const SHOWN_PATTERNS = 20;

/** The options that would accept the losses, quoted for a shell. */
function offerBlocks({ toAccept }: SiteDiff): Block[] {
  const options = toAccept.slice(0, SHOWN_PATTERNS).map((pattern) => `--accept '${pattern.replaceAll("'", `'\\''`)}'`);
  const rest = toAccept.length - options.length;
  const text = `If that is meant, add: ${options.join(" ")}${rest > 0 ? `, and the ${figure(rest)} more in the JSON's toAccept` : ""}`;
  return options.length > 0 ? [paragraph(text, "muted")] : [];
}

/** The diff of robots.txt without what was accepted. */
function unaccepted(diff: SiteDiff): SiteDiff {
  const changes = diff.changes.filter(({ accepted }) => !accepted);
  return changes.length === diff.changes.length || changes.length > 0
    ? { ...diff, changes }
    : { ...diff, changes, closes: { site: [], homePage: [] } };
}

function robotsBlocks(diff: SiteDiff): Block[] {
  const accepted = diff.changes.filter((change) => change.accepted);
  const isAllAccepted = accepted.length > 0 && accepted.length === diff.changes.length;
  return [
    ...(diff.robotsFailure ? [] : isAllAccepted ? otherLineBlocks(diff) : diffSection("robots.txt", unaccepted(diff))),
    ...section("robots.txt, as accepted", bullets(accepted.map(changeSentence))),
  ];
}

function changesText({ pages, changes, findings, compared, ...diff }: SiteDiff): string {
  const kinds = groupBy(pages, ({ change, accepted }) => (accepted ? "lost as accepted" : change));
  const tally = list([...kinds].map(([kind, same]) => `${figure(same.length)} ${kind}`));
  const robots =
    changes.length > 0 &&
    `robots.txt changes some verdicts${changes.every(({ accepted }) => accepted) ? ", as accepted" : ""}.`;
  const found = tallyText(findings, { withPlaces: false });
  const none = robots || found ? "no page changed its state" : "no change";
  return [
    `Of ${count(compared, "URL")} compared for Googlebot: ${tally || none}${found ? "" : ignoredClause(diff)}.`,
    robots,
    found && `New: ${found}${ignoredClause(diff)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function hostFacts({ sides }: SiteDiff): [string, string | undefined][] {
  const [before, after] = sides.map(({ host }) => (host ? hostText(host) : undefined));
  if (!before || !after || before === after) return [["Host", before ?? after]];
  return [
    ["Host before", before],
    ["Host after", after],
  ];
}

function siteDiffBlocks(diff: SiteDiff & Outcome): Block[] {
  const { sides } = diff;
  const [before, after] = sides.map(
    (side) => `${side.name}${side.date ? `, as of ${timeText(side.date)} UTC` : ""}: ${extentText(side)}`,
  );
  const [folder, otherFolder] = sides.filter(({ kind }) => kind === "folder");
  const isBlind = folder && !otherFolder && (!folder.host?.candidates.length || folder.host.name === "single-page");
  return [
    ...closureBlocks(unaccepted(diff).closes),
    ...outcomeBlocks(
      diff,
      changesText(diff),
      isBlind && "Nothing shows the headers and redirects that the folder will have, so those were not compared.",
      !isBlind &&
        !otherFolder &&
        folder === sides[1] &&
        "A server does not show its rules, so a redirect that the build has dropped is seen only if a link or --urls names it.",
      ...diff.caveats,
      diff.hostDoubt,
      scriptsText(sides[1].scripts),
    ),
    facts([["Before", before], ["After", after], ...hostFacts(diff)]),
    ...causeBlocks(diff),
    ...newFindingBlocks(diff.findings),
    ...robotsBlocks(diff),
    ...(diff.redirects ? redirectFileBlocks(diff.redirects) : []),
    // The patterns would cover the redirected pages too, and so hide a deployment that lacks the rules.
    ...(diff.redirects?.rows.some(({ to }) => to) ? [] : offerBlocks(diff)),
  ];
}

export const SITE_DIFF = {
  blocks: siteDiffBlocks,
  csv: {
    header: [
      "path",
      "change",
      ...["before", "after"].flatMap((side) =>
        ["reason", "status", "final_url", "canonical"].map((name) => `${name}_${side}`),
      ),
      "value",
      "state_before",
      "state_after",
      "flaw_after",
      "accepted",
      "successor",
      "successor_why",
    ],
    toValues: ({ path, change, before, after, value, accepted = false, successor }) => [
      path,
      change,
      ...[before, after].flatMap((side) => [side?.reason, side?.status, side?.finalUrl, side?.canonical]),
      value,
      before?.state,
      after?.state,
      after?.flaw,
      accepted,
      successor?.path,
      successor?.why,
    ],
  },
  annotations: (diff) => [
    ...[...diff.caveats, diff.hostDoubt ?? []].flat().map(
      (message): Annotation => ({
        severity: "warning",
        file: null,
        line: null,
        title: message === diff.hostDoubt ? "host-rule" : "In doubt",
        message,
      }),
    ),
    ...diff.causes.map((cause, at): Annotation => {
      const { file = null, line = null, path } = diff.pages.find((page) => page.cause === at) ?? {};
      return {
        severity: cause.accepted ? "note" : SEVERITIES[cause.change],
        file,
        line,
        title: `Pages ${cause.change}`,
        message: `${causeLine(cause)}${cause.pages > 1 ? `. For one, ${path}` : ""}`,
      };
    }),
    ...diff.findings.map(findingAnnotation),
    ...(diff.robotsFailure ? [] : diffAnnotations(diff.sides[1].robots, unaccepted(diff))),
  ],
  sideNotes: (diff, format) =>
    format === "csv"
      ? [
          ...(diff.changes.length > 0 ? [`robots.txt has ${count(diff.changes.length, "change")} too.`] : []),
          ...diff.findings
            .filter(({ severity }) => severity !== "note")
            .map(({ id, severity, message }) => `New ${severity}, ${id}: ${message}`),
          ...(diff.redirects ? [redirectsWrittenText(diff.redirects)] : []),
          ...omissionLines(diff),
          ...diff.caveats,
          ...(diff.hostDoubt ? [diff.hostDoubt] : []),
        ]
      : [],
} satisfies Presentation<SiteDiff, PageChange>;
