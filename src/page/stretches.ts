// Hashes a page's text piece by piece, so that a crawl can tell the page's own text from its template's.

import { isErrorNotice } from "./failure.ts";
import { hashOf } from "./text-hash.ts";

/** A shorter stretch may be only a link's label. */
const SENTENCE = 40;
/** Under the h1, a template has at most a label, such as "Posted on". */
const LABEL = 20;
/** A template has fewer stretches than this, and shorter ones. */
const MOST = 12;
const LONGEST = 1000;

export class Stretches {
  /** Null once the page surely has content of its own. */
  hashes: string[] | null = [];

  /** A stretch is text with no link, image or heading in it. */
  add(pieces: readonly string[], length: number, followsHeading: boolean): void {
    if (!this.hashes || length < (followsHeading ? 1 : SENTENCE)) return;
    const text = length > LONGEST || this.hashes.length === MOST ? null : pieces.join("");
    if (text === null || (followsHeading && length > LABEL && !isErrorNotice(text.trim()))) this.hashes = null;
    else this.hashes.push(hashOf(text));
  }
}
