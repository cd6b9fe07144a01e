import { garbledWordsIn } from "./garbled.ts";
import { Sketch } from "./sketch.ts";
import { Stretches } from "./stretches.ts";
import { hashOf } from "./text-hash.ts";

export interface Passage {
  hash: string;
  /** Characters other than white space. */
  length: number;
}

/** The start of a passage is left out of its hash, since a date or a byline often runs into it. */
const LEAD = 60;
/** The hashed part is a multiple of this, so that starts of different lengths mostly give the same part. */
const STEP = 100;
const SHORTEST = 200;
const MOST_HASHED = 2000;
/** A shorter stretch may be a caption, a byline or a link's label. */
const PARAGRAPH = 100;

/** Cuts text into stretches that have no link, image or heading in them, and finds the longest. */
export class Passages {
  readonly stretches = new Stretches();
  readonly sketch = new Sketch();
  /** The length of the paragraphs between the first h1 and the footer after it. */
  proseLength = 0;
  #place: "above" | "content" | "footer" = "above";
  /** The text of the h1 that has just ended. */
  #heading: string | undefined;
  #pieces: string[] = [];
  #start = 0;
  #longest = { pieces: this.#pieces, length: 0 };

  add(text: string): void {
    this.#pieces.push(text);
  }

  /** `offset` is the length of the page's text so far. */
  end(offset: number, isHeading = false): void {
    const length = offset - this.#start;
    this.sketch.add(this.#pieces, length);
    if (!isHeading) this.stretches.add(this.#pieces, length, this.#heading);
    this.#heading = isHeading ? this.#pieces.join("").trim() : undefined;
    if (isHeading && this.#place === "above") this.#place = "content";
    else if (this.#place === "content" && length >= PARAGRAPH) this.proseLength += length;
    if (length > this.#longest.length) this.#longest = { pieces: this.#pieces, length };
    if (this.#pieces.length > 0) this.#pieces = [];
    this.#start = offset;
  }

  get hasParagraph(): boolean {
    return this.#longest.length >= PARAGRAPH;
  }

  get garbled(): string | undefined {
    return this.hasParagraph ? garbledWordsIn(this.#longest.pieces) : undefined;
  }

  startFooter(): void {
    if (this.#place === "content") this.#place = "footer";
  }

  longest(): Passage | undefined {
    const { pieces, length } = this.#longest;
    if (length < SHORTEST) return undefined;
    const hashed = Math.min(MOST_HASHED, Math.floor((length - LEAD) / STEP) * STEP);
    let tail = "";
    for (let at = pieces.length - 1; at >= 0 && tail.length < hashed; at--)
      tail = pieces[at]?.replace(/[^!-\x9f\xa1-\uffff]+/g, "") + tail;
    return { hash: hashOf(tail.slice(-hashed)), length };
  }
}
