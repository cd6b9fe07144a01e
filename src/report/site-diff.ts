import type { PageSide } from "../compare/change.ts";
import type { Cause, PageChange, SiteChanges } from "../compare/compare.ts";
import { clip, count, figure, list, timeText } from "../core/text.ts";
import type { SiteDiff } from "../jobs/site-diff.ts";
import { type Block, code, facts, headline, paragraph, section, type Tone, table } from "./blocks.ts";
import { changeBlocks, closureBlocks, diffAnnotations, diffHeadline } from "./diff.ts";
import { extentText } from "./extent.ts";
import type { Annotation } from "./github.ts";
import type { Presentation } from "./presentation.ts";

const TONES: Record<Cause["change"], Tone> = { lost: "bad", moved: "warn", changed: "warn", gained: "good" };
const SEVERITIES = { lost: "error", moved: "warning", changed: "warning", gained: "note" } as const;
const SHOWN_PAGES = 10;

function sideText(side: PageSide | null, path: string): string {
  if (!side) return "not there";
  const { reason, status, finalUrl, canonical, flaw } = side;
  const moved = finalUrl && !finalUrl.endsWith(path) ? `→ ${clip(finalUrl, 80)}: ` : "";
  const state = reason === "ok" ? (flaw ?? "indexable") : reason === "http-error" ? String(status) : reason;
  return moved + state + (canonical && canonical !== finalUrl ? ` (${clip(canonical, 80)})` : "");
}

export function causeLine({ message, value }: Cause): string {
  return value ? `${message} (${count(value, "click")})` : message;
}

export function causeBlocks({ causes, pages }: Pick<SiteChanges, "causes" | "pages">): Block[] {
  return causes.flatMap((cause, at) => [
    headline(TONES[cause.change], causeLine(cause)),
    ...table(
      ["Page", ...(cause.value ? ["Clicks"] : []), "Before", "After"],
      pages.filter((page) => page.cause === at),
      ({ path, before, after, value }) => [
        code(clip(path)),
        ...(cause.value ? [figure(value ?? 0)] : []),
        sideText(before, path),
        sideText(after, path),
      ],
      { most: SHOWN_PAGES },
    ),
  ]);
}

function siteHeadline(diff: SiteDiff): Block {
  const { pages, compared, notCompared, equivalent, sides } = diff;
  const kinds = Object.keys(TONES).map((kind) => [kind, pages.filter(({ change }) => change === kind).length] as const);
  const changes = list(kinds.flatMap(([kind, times]) => (times > 0 ? `${figure(times)} ${kind}` : [])));
  const isSample = sides.some(({ complete }) => !complete);
  const parts = [
    `Of ${count(compared, "URL")} compared for Googlebot${isSample ? ", which are not all" : ""}: ${changes || "no change"}.`,
    equivalent === false && "robots.txt changes some verdicts.",
    notCompared > 0 && `${figure(notCompared)} could not be compared.`,
  ];
  const isLost = pages[0]?.change === "lost" || equivalent === false;
  const isDoubtful = isSample || notCompared > 0 || !equivalent || pages.some(({ change }) => change !== "gained");
  return headline(isLost ? "bad" : isDoubtful ? "warn" : "good", parts.filter(Boolean).join(" "));
}

function siteDiffBlocks(diff: SiteDiff): Block[] {
  const [before, after] = diff.sides.map(
    (side) => `${side.name}${side.date ? `, as of ${timeText(side.date)} UTC` : ""}: ${extentText(side)}`,
  );
  const isMixed = diff.sides.filter(({ kind }) => kind === "folder").length === 1;
  const hidden = diff.hidden > 0 ? ` ${count(diff.hidden, "URL differs", "URLs differ")} only in that.` : "";
  return [
    ...closureBlocks(diff.closes),
    siteHeadline(diff),
    facts([
      ["Before", before],
      ["After", after],
    ]),
    ...(isMixed
      ? [
          paragraph(
            `A folder shows no headers and none of the host's redirects, so those were not compared.${hidden}`,
            "muted",
          ),
        ]
      : []),
    ...causeBlocks(diff),
    ...section("robots.txt", [diffHeadline(diff), ...changeBlocks(diff)]),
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
    ],
    toValues: ({ path, change, before, after, value }) => [
      path,
      change,
      ...[before, after].flatMap((side) => [side?.reason, side?.status, side?.finalUrl, side?.canonical]),
      value,
    ],
  },
  annotations: (diff) => [
    ...diff.causes.map((cause, at): Annotation => {
      const { file = null, line = null, path } = diff.pages.find((page) => page.cause === at) ?? {};
      return {
        severity: SEVERITIES[cause.change],
        file,
        line,
        title: `Pages ${cause.change}`,
        message: `${causeLine(cause)}${cause.pages > 1 ? `. For one, ${path}` : ""}`,
      };
    }),
    ...diffAnnotations(diff.sides[1].robots, diff),
  ],
  asides: ({ changes, notCompared }, format) =>
    format === "csv"
      ? [
          changes.length > 0 && `robots.txt has ${count(changes.length, "change")} too.`,
          notCompared > 0 && `${count(notCompared, "URL")} could not be compared.`,
        ].filter((line) => line !== false)
      : [],
} satisfies Presentation<SiteDiff, PageChange>;
