import { hasCode } from "../core/errors.ts";
import { listsArticles, shownMarkup } from "./body.ts";
import { Collector } from "./collector.ts";
import type { DocumentFacts } from "./facts.ts";
import { bodyFactsIn } from "./missing-body.ts";
import { Scanner } from "./scan.ts";
import { TreeReader } from "./tree.ts";

function read(fill: (collector: Collector) => boolean, truncated: boolean): DocumentFacts | null {
  const collector = new Collector();
  try {
    return fill(collector) ? collector.finish({ truncated, stoppedAt: null }) : null;
  } catch (error) {
    if (!hasCode(error, "too-large")) throw error;
    return collector.finish({ truncated, stoppedAt: error.message });
  }
}

/** Reads with the fast scanner. Null if the page needs the full HTML parser. */
export function readPlainDocument(text: string, truncated = false): DocumentFacts | null {
  return read((collector) => new Scanner(text, collector).scan(), truncated);
}

export function parseDocument(text: string, truncated = false): DocumentFacts {
  const parse = (collector: Collector): boolean => {
    new TreeReader(collector).write(text);
    return true;
  };
  return read(parse, truncated) as DocumentFacts;
}

export function readDocument(text: string, { truncated = false } = {}): DocumentFacts {
  const document = readPlainDocument(text, truncated) ?? parseDocument(text, truncated);
  const markup = shownMarkup(text);
  if (document.hasEmptyMain && listsArticles(markup)) delete document.hasEmptyMain;
  return Object.assign(document, bodyFactsIn(markup, document));
}
