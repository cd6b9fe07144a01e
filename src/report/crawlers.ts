import { groupBy } from "../core/collections.ts";
import { capitalise, clip, figure, linesText, list } from "../core/text.ts";
import type { Purpose } from "../crawlers/crawler.ts";
import type { AccessReport, CrawlerAccess } from "../jobs/crawlers.ts";
import { type Block, bullets, type Cell, facts, marked, paragraph, type Styled, section, type Tone } from "./blocks.ts";
import type { CsvFormat } from "./csv.ts";
import type { Presentation } from "./presentation.ts";
import { byPurposeTitle, crawlerLabel, obedienceCaveat } from "./verdict.ts";

const ACCESS: Record<NonNullable<CrawlerAccess["access"]>, [Tone, string]> = {
  open: ["good", "Open"],
  partial: ["warn", "Partial"],
  closed: ["bad", "Closed"],
  "no-preference": ["muted", "No preference"],
};

const SHOWN_EXCEPTIONS = 3;
const LISTED_NAMES = 30;

const QUESTIONS: [label: string, purpose: Purpose][] = [
  ["Can train on it", "ai-training"],
  ["Can cite it", "ai-search"],
  ["Can index it", "search"],
];

function names(crawlers: readonly CrawlerAccess[], most = 4): string {
  return list(crawlers.toSorted((a, b) => Number(b.main) - Number(a.main)).map(crawlerLabel), most);
}

function exceptText({ exceptions, exceptionCount }: CrawlerAccess): string {
  const shown = exceptions.slice(0, SHOWN_EXCEPTIONS).map((each) => (each === "/$" ? "the home page" : clip(each, 40)));
  return list(exceptionCount > shown.length ? [...shown, `${figure(exceptionCount - shown.length)} more`] : shown);
}

function answer(crawlers: CrawlerAccess[]): string | null {
  if (crawlers.length === 0) return null;
  const closed = crawlers.filter(({ access }) => access === "closed");
  const nearlyClosed = crawlers.filter(({ exceptionCount }) => exceptionCount > 0);
  const open = crawlers.filter((each) => !closed.includes(each) && !nearlyClosed.includes(each));
  const partial = open.filter(({ access }) => access === "partial");
  const free = open.filter((each) => !partial.includes(each));
  const letIn =
    free.length === 0
      ? `${names(open)}, but for the blocked paths.`
      : `${names(free)}.${partial.length > 0 ? ` Blocked from some paths: ${names(partial)}.` : ""}`;
  const sentences = [
    open.length > 0 ? letIn : nearlyClosed.length === 0 && "None that obeys.",
    ...[...groupBy(nearlyClosed, exceptText)].map(([except, group]) => `Closed, except ${except}: ${names(group)}.`),
    closed.length > 0 && `Shut out: ${names(closed)}.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

export function accessSummary({ crawlers }: AccessReport, labels = QUESTIONS.map(([label]) => label)): Block[] {
  const real = crawlers.filter(({ preference, optedOut }) => !preference && optedOut !== "closed");
  const rows = QUESTIONS.map(([label, purpose], at): [string, string | null] => [
    labels[at] ?? label,
    answer(real.filter((each) => each.purpose === purpose)),
  ]);
  const optedOut = [...groupBy(crawlers, (each) => each.optedOut)].flatMap(([extent, group]): [string, string][] => {
    const what = extent === "closed" ? "any of it" : "the paths that it lists";
    return extent
      ? [["Opted out", `${names(group)} may fetch, but honours the file's wish not to train on ${what}.`]]
      : [];
  });
  return rows.some(([, text]) => text) || optedOut.length > 0 ? [facts([...rows, ...optedOut])] : [];
}

function accessCell(crawler: CrawlerAccess): Styled {
  const [tone, word] = ACCESS[crawler.access ?? "no-preference"];
  const caveat =
    (crawler.optedOut && "opted out of training") || (crawler.access === "open" ? null : obedienceCaveat(crawler));
  const suffix = caveat ? ` (${caveat})` : "";
  return crawler.exceptionCount > 0
    ? marked("bad", `Closed, except ${exceptText(crawler)}${suffix}`)
    : marked(tone, word + suffix);
}

/** Names a row's crawlers. A row that includes * is long, so it names only the best known. */
function whoText(alike: readonly CrawlerAccess[]): string {
  const known = alike.filter(({ name }) => name !== "*");
  if (known.length === alike.length) return names(known, LISTED_NAMES);
  const main = known.filter((crawler) => crawler.main || known.length <= LISTED_NAMES).map(crawlerLabel);
  return capitalise(list([...main, main.length > 0 ? "every other crawler" : "any other crawler"]));
}

/** Crawlers with the same access and lines share a row. */
export function accessTable(crawlers: readonly CrawlerAccess[]): Block {
  const folds = groupBy(crawlers, (crawler) => `${accessCell(crawler).text} ${crawler.lineCount} ${crawler.lines}`);
  const rows = [...folds.values()].map((alike) => [
    accessCell(alike[0]),
    linesText(alike[0].lines, alike[0].lineCount),
    whoText(alike),
  ]);
  return { kind: "table", columns: ["Access", "Responsible", "Crawlers"], sections: [{ rows }] };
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
      .map(
        ({ name, label, note }) =>
          `${label ? `"${label}" is the token ${name}, which` : name} fetches nothing itself. ${note}`,
      ),
  ];
  return section("What a rule cannot do", bullets(items));
}

export function declarationBlocks({ declarations }: AccessReport): Block[] {
  const items = declarations.map(
    ({ line, text, groups }) =>
      `Line ${line}${groups.length > 0 ? `, for ${clip(list(groups, 3))}` : ""}: ${clip(text, 200)}`,
  );
  return section("Declarations, which state a wish and block nothing", bullets(items));
}

function accessBlocks(report: AccessReport): Block[] {
  return [
    ...accessSummary(report),
    accessTable(report.crawlers),
    paragraph("Open, partial and closed are proved over every URL, by Google's matching rules.", "muted"),
    ...declarationBlocks(report),
    ...limitBlocks(report.crawlers),
  ];
}

function registryBlocks({ crawlers }: AccessReport): Block[] {
  const sections = byPurposeTitle(crawlers).map(([title, group]) => ({
    title,
    rows: group.map((crawler) => [crawler.name, ...registryCells(crawler)]),
  }));
  const columns = ["Crawler", "Operator", "Obeys", "Notes", "Source"];
  return [{ kind: "table", columns, sections }, ...limitBlocks(crawlers)];
}

const ACCESS_CSV: CsvFormat<CrawlerAccess> = {
  header: ["name", "purpose", "access", "group", "lines", "operator", "obeys", "docs", "closed_except", "opted_out"],
  toValues: ({ name, purpose, access, group, lines, operator, obeys, docs, exceptions, optedOut }) => [
    name,
    purpose,
    access,
    group,
    lines.join(" "),
    operator,
    obeys,
    docs,
    exceptions.join(" "),
    optedOut,
  ],
};

export const CRAWLERS: Presentation<AccessReport, CrawlerAccess> = {
  blocks: (report) => (report.crawlers.some(({ access }) => access) ? accessBlocks(report) : registryBlocks(report)),
  csv: ACCESS_CSV,
};
