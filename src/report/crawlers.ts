import { clip, list } from "../core/text.ts";
import type { Purpose } from "../crawlers/crawler.ts";
import type { AccessReport, CrawlerAccess } from "../jobs/crawlers.ts";
import { type Block, bullets, type Cell, facts, marked, paragraph, section, type Tone } from "./blocks.ts";
import type { CsvFormat } from "./csv.ts";
import { linesText } from "./findings.ts";
import { byPurposeTitle, crawlerLabel, obedienceCaveat } from "./verdict.ts";

const ACCESS: Record<NonNullable<CrawlerAccess["access"]>, [Tone, string]> = {
  open: ["good", "Open"],
  partial: ["warn", "Partial"],
  closed: ["bad", "Closed"],
  "no-preference": ["muted", "No preference"],
};

const QUESTIONS: [label: string, purpose: Purpose][] = [
  ["Can train on it", "ai-training"],
  ["Can cite it", "ai-search"],
  ["Can index it", "search"],
];

function names(crawlers: readonly CrawlerAccess[], most = 4): string {
  return list(
    crawlers.toSorted((a, b) => Number(b.main) - Number(a.main)).map(({ name }) => name),
    most,
  );
}

function answer(crawlers: CrawlerAccess[]): string | null {
  const closed = crawlers.filter(({ access }) => access === "closed");
  const open = crawlers.filter(({ access }) => access !== "closed");
  if (crawlers.length === 0) return null;
  if (open.length === 0) return `None that obeys. Shut out: ${names(closed)}.`;
  const extent = open.every(({ access }) => access === "partial") ? ", but for the blocked paths" : "";
  return `${names(open)}${extent}.${closed.length > 0 ? ` Shut out: ${names(closed)}.` : ""}`;
}

export function accessSummary({ crawlers }: AccessReport): Block[] {
  const rows = QUESTIONS.map(([label, purpose]): [string, string | null] => [
    label,
    answer(crawlers.filter((each) => each.purpose === purpose && !each.preference)),
  ]);
  return rows.some(([, text]) => text) ? [facts(rows)] : [];
}

function accessCells(crawler: CrawlerAccess): Cell[] {
  const [tone, word] = ACCESS[crawler.access ?? "no-preference"];
  const caveat = crawler.access === "open" ? null : obedienceCaveat(crawler);
  return [
    marked(tone, caveat ? `${word} (${caveat})` : word),
    clip(crawler.group ?? "", 30),
    linesText(crawler.lines, crawler.lineCount),
  ];
}

function registryCells({ operator, obeys, tokens, followsStar, controlOnly, docs }: CrawlerAccess): Cell[] {
  const traits = [
    controlOnly && "control token",
    !followsStar && "ignores *",
    tokens.length > 1 && `falls back to ${tokens[1]}`,
  ];
  return [
    operator ?? "",
    obeys,
    traits.filter(Boolean).join(", "),
    docs ? { text: docs, href: docs } : { text: "no operator page found", tone: "muted" },
  ];
}

function byPurposeTable(
  crawlers: readonly CrawlerAccess[],
  columns: string[],
  cells: (crawler: CrawlerAccess) => Cell[],
): Block {
  const sections = byPurposeTitle(crawlers).map(([title, group]) => ({
    title,
    rows: group.map((crawler) => [crawlerLabel(crawler), ...cells(crawler)]),
  }));
  return { kind: "table", columns: ["Crawler", ...columns], sections };
}

export function accessTable(crawlers: readonly CrawlerAccess[]): Block {
  return byPurposeTable(crawlers, ["Access", "Group", "Responsible"], accessCells);
}

function limitBlocks(crawlers: readonly CrawlerAccess[]): Block[] {
  const real = crawlers.filter(({ preference, operator }) => operator && !preference);
  const obedience: [CrawlerAccess["obeys"], string][] = [
    ["no", "By their operators' word, these do not obey robots.txt"],
    ["partly", "These may set it aside"],
    ["unknown", "These make no promise"],
  ];
  const items = [
    ...obedience.flatMap(([obeys, lead]) => {
      const group = real.filter((crawler) => crawler.obeys === obeys);
      return group.length > 0 ? [`${lead}: ${names(group, Infinity)}.`] : [];
    }),
    ...crawlers
      .filter(({ controlOnly }) => controlOnly)
      .map(({ name, note }) => `${name} fetches nothing itself. ${note}`),
  ];
  return section("What a rule cannot do", bullets(items));
}

export function declarationBlocks({ declarations }: AccessReport): Block[] {
  const items = declarations
    .slice(0, 20)
    .map(
      ({ line, text, groups }) =>
        `Line ${line}${groups.length > 0 ? `, for ${clip(list(groups, 3))}` : ""}: ${clip(text, 200)}`,
    );
  return section("Declarations, which state a wish and block nothing", bullets(items));
}

export function accessBlocks(report: AccessReport): Block[] {
  return [
    ...accessSummary(report),
    accessTable(report.crawlers),
    paragraph("Open, partial and closed are proved over every URL, by Google's matching rules.", "muted"),
    ...declarationBlocks(report),
    ...limitBlocks(report.crawlers),
  ];
}

export function registryBlocks({ crawlers }: AccessReport): Block[] {
  return [byPurposeTable(crawlers, ["Operator", "Obeys", "Notes", "Source"], registryCells), ...limitBlocks(crawlers)];
}

export const ACCESS_CSV: CsvFormat<CrawlerAccess> = {
  header: ["name", "purpose", "access", "group", "lines", "operator", "obeys", "docs"],
  toValues: ({ name, purpose, access, group, lines, operator, obeys, docs }) => [
    name,
    purpose,
    access,
    group,
    lines.join(" "),
    operator,
    obeys,
    docs,
  ],
};
