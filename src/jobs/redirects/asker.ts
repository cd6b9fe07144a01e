// Asks for the URLs of a map, and for one in each section under Googlebot's name too.

import { judgeVisit, type PageResult } from "../../checks/page/judge.ts";
import { refusalsIn } from "../../checks/page/probes.ts";
import type { Visit } from "../../checks/page/visit.ts";
import { typedUrl } from "../../core/site.ts";
import { MadeUpAnswers } from "../../crawl/made-up.ts";
import { type VisitOptions, visit } from "../../crawl/visit.ts";
import { GOOGLEBOT } from "../../crawlers/select.ts";
import type { Site } from "../../site/site.ts";

const MOST_BY_NAME = 20;

export interface Asked {
  visited: Visit;
  page: PageResult;
}

export class Asker {
  readonly #site: Site;
  readonly #options: VisitOptions;
  readonly #madeUp: MadeUpAnswers;
  /** Those that have been asked for by name. Undefined for a folder, which is the same for every name. */
  readonly #sections: Set<string> | undefined;
  #isAdmitted: Promise<boolean> | undefined;

  constructor(site: Site, options: VisitOptions, { isFolder }: { isFolder: boolean }) {
    [this.#site, this.#options, this.#madeUp] = [site, options, new MadeUpAnswers(site, options)];
    this.#sections = isFolder ? undefined : new Set();
  }

  /** No more are asked for by name once the first is refused, since a firewall may ban those who keep borrowing it. */
  async #visit(url: URL, options: VisitOptions, leadsTo: string): Promise<Visit> {
    const section = `${url.origin} ${/^\/[^/?]+\//.exec(leadsTo.replace(/^https?:\/\/[^/]*/, ""))}`;
    const sections = this.#sections;
    if (!sections || sections.has(section) || sections.size === MOST_BY_NAME) return visit(this.#site, url, options);
    sections.add(section);
    if (this.#isAdmitted)
      return visit(this.#site, url, { ...options, askAs: (await this.#isAdmitted) ? [GOOGLEBOT] : [] });
    const first = visit(this.#site, url, { ...options, askAs: [GOOGLEBOT] });
    this.#isAdmitted = first.then(
      (visited) => !refusalsIn(visited).Googlebot,
      () => false,
    );
    return first;
  }

  async #ask(url: string, options: VisitOptions, leadsTo = url): Promise<Asked> {
    const visited = await this.#visit(typedUrl(url), options, leadsTo);
    return { visited, page: await this.#madeUp.compared(judgeVisit(visited), visited) };
  }

  row(from: string, expected: string | null): Promise<Asked> {
    return this.#ask(from, this.#options, expected ?? from);
  }

  /** For a URL that no row names, which is not rendered. */
  other(url: string): Promise<Asked> {
    return this.#ask(url, { ...this.#options, render: undefined });
  }
}
