// What a crawl export, or our own `page` CSV, says about each URL.

import type { CrawlFacts } from "./row.ts";

/** Headers, as `plainLabel` gives them. */
export const CRAWL_HEADERS = {
  code: /^(?:(?:http )?(?:status ?code|response code)|http (?:status|code)|code (?:http|de statut|d'état)|código de (?:respuesta|estado|status)|codice di stato|ステータスコード)$/,
  /** "Status" can also mean a post's state, such as draft, so only a three-digit cell counts. */
  status: /^status$/,
  type: /^(?:content(?: ?type)?|mime ?type|inhaltstyp|type de contenu|tipo de (?:contenido|conteúdo)|tipo di contenuto)$/,
  indexable:
    /^(?:indexability|(?:is )?indexable(?: page)?|indexierbarkeit|indexabilité|indexabilidade?|indicizzabilità)$/,
  reason:
    /^(?:reason|indexability status|indexierbarkeits ?status|statut d'indexabilité|estado de indexabilidad|stato (?:di )?indicizzabilità)$/,
  redirects: /^redirects$/,
  state: /^state$/,
};

/** Zero-based column indexes; -1 where there is no such column. */
export type CrawlColumns = Record<keyof typeof CRAWL_HEADERS, number>;

const NO = /^(?:false|falsch|faux|falso|0|no|non|nein|nicht|não|not|noindex)(?![a-z\d])/i;

export function crawlFacts(cells: readonly string[], columns: CrawlColumns): CrawlFacts {
  const cell = (name: keyof CrawlColumns): string => cells[columns[name]] ?? "";
  const facts: CrawlFacts = {};
  const status = /^(?:[1-5]\d\d|0)\b/.exec(cell("code")) ?? /^[1-5]\d\d\b/.exec(cell("status"));
  if (status) facts.status = Number(status[0]);
  if (cell("type").includes("/")) facts.contentType = cell("type");
  if (cell("state")) facts.state = cell("state");
  // The `page` CSV describes a redirect's final URL, and leaves `indexable` empty for the three reasons below.
  if (Number(cell("redirects")) > 0) facts.unindexable = "redirected";
  else if (NO.test(cell("indexable")) || /^(?:blocked-by-robots|canonicalised|unreachable)$/.test(cell("reason")))
    facts.unindexable = cell("reason");
  return facts;
}
