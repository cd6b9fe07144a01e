// Lines that decide no verdict, such as Crawl-delay and Content-Signal, compared by who reads them.

import { ensure, groupBy } from "../core/collections.ts";
import type { Crawler } from "../crawlers/crawler.ts";
import { toText } from "../robots/bytes.ts";
import { agentTokens, type RobotsFile } from "../robots/file.ts";
import type { Line } from "../robots/lines.ts";
import { groupsFor } from "../robots/robots.ts";
import { isSetting, sectionsOf } from "../robots/sections.ts";
import type { Budget } from "./budget.ts";

export interface OtherLine {
  line: number;
  text: string;
  /** Whom it addresses. Empty for a line about the whole file. */
  crawlers: string[];
}

/** Steps charged for comparing one line, or noting one reader of it. */
const LINE_COST = 30;

function meaningOf({ key, value }: Line): string {
  return `${key.toLowerCase()}:${value}`;
}

/** A file's other lines, by who reads them. */
class Readership {
  readonly fileWide: Line[];
  readonly #file: RobotsFile;
  readonly #sections: Line[][];
  readonly #sectionsByToken = new Map<string, number[]>();

  constructor(file: RobotsFile) {
    const sections = file.groups.flatMap(sectionsOf).filter(({ settings }) => settings.length > 0);
    for (const [at, { agents }] of sections.entries()) {
      for (const token of new Set(agents.flatMap(agentTokens))) ensure(this.#sectionsByToken, token, () => []).push(at);
    }
    this.#file = file;
    this.#sections = sections.map(({ settings }) => settings.filter(isSetting));
    const addressed = new Set(this.#sections.flat());
    this.fileWide = file.lines.filter((line) => isSetting(line) && !addressed.has(line));
  }

  sectionsFor(crawler: Crawler): number[] {
    return this.#sectionsByToken.get(groupsFor(this.#file, crawler).token?.toLowerCase() ?? "") ?? [];
  }

  linesFor(crawler: Crawler): Line[] {
    return this.sectionsFor(crawler).flatMap((at) => this.#sections[at] ?? []);
  }
}

function missingFrom(lines: readonly Line[], others: readonly Line[], budget: Budget): Line[] {
  budget.spend((lines.length + others.length) * LINE_COST);
  const known = new Set(others.map(meaningOf));
  return lines.filter((line) => !known.has(meaningOf(line)));
}

/** The lines of `file` that some crawler reads there, and does not read in `other`. */
export function linesOnlyIn(
  file: RobotsFile,
  other: RobotsFile,
  compared: readonly Crawler[],
  budget: Budget,
): OtherLine[] {
  const [here, there] = [new Readership(file), new Readership(other)];
  const readers = new Map<Line, string[]>(missingFrom(here.fileWide, there.fileWide, budget).map((line) => [line, []]));
  for (const alike of groupBy(compared, (each) => `${here.sectionsFor(each)}|${there.sectionsFor(each)}`).values()) {
    for (const line of missingFrom(here.linesFor(alike[0]), there.linesFor(alike[0]), budget)) {
      budget.spend(alike.length * LINE_COST);
      const names = ensure(readers, line, () => []);
      for (const { name } of alike) names.push(name);
    }
  }
  return [...readers]
    .map(([{ number, text }, crawlers]) => ({ line: number, text: toText(text), crawlers }))
    .sort((a, b) => a.line - b.line);
}
