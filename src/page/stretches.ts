// Hashes a page's text piece by piece, so that a crawl can tell the page's own text from its template's.

import { hashOf } from "./text-hash.ts";

/** A shorter stretch may be only a link's label. */
const SENTENCE = 40;
/** A stretch with a date in it and no more other text than this is a byline, or a copyright line. */
const BYLINE = 50;
/** The most words in a date that ends in its year, as in "5 de mayo de 2026". */
const DATE_WORDS = 5;
const YEAR = /(?<!\d)(?:19|20)\d\d(?!\d)/;
/** A template has fewer stretches than this, and shorter ones. */
const MOST = 12;
const LONGEST = 1000;

/** Such a notice or pitch may quote the page's heading, and is still the same on every page. */
const NOTICE =
  /\bsorry\b|try again|(?:not be|failed to) load|(?:not |un)available|members only|(?:log|sign) in to|\bsubscri(?:be|ption)|\bto (?:read|unlock|continue)\b|thanks? (?:you )?for reading|if you (?:liked|enjoyed)/i;

/** Marks the hash of the stretch under the h1. */
const UNDER_HEADING = "h1 ";

export function isUnderHeading(hash: string): boolean {
  return hash.startsWith(UNDER_HEADING);
}

const SHORTCODE = /\[\/?[a-z][\w-]{1,40}(?: [^[\]]{0,300})?\]/g;
const SAMPLED_CHARS = 400;
/** The full parser gives text a word at a time. */
const SAMPLED_PIECES = 100;

/** Shortcodes that no plug-in expanded, or the question marks that a wrong charset leaves of letters. */
function isGarbled(pieces: readonly string[]): boolean {
  const text = pieces.slice(0, SAMPLED_PIECES).join("").trimStart().slice(0, SAMPLED_CHARS);
  if (!/^\[[a-z]|\?\?\?|\ufffd{3}/.test(text)) return false;
  const letters = text.replace(SHORTCODE, "").replace(/\P{L}/gu, "");
  return letters.length < text.length / 10;
}

/** A post's date may stand in one stretch with a notice that every post has. */
function withoutDates(text: string): string {
  const words = text.split(/\s+/);
  return words.filter((_, at) => !words.slice(at, at + DATE_WORDS).some((word) => YEAR.test(word))).join("");
}

export class Stretches {
  /** Null once the page surely has text of its own. */
  hashes: string[] | null = [];

  /** A stretch is text with no link, image or heading in it. The one under the h1, which is `heading`, counts however short it is. */
  add(pieces: readonly string[], length: number, heading: string | undefined): void {
    const followsHeading = heading !== undefined;
    if (!this.hashes || length < (followsHeading ? 1 : SENTENCE)) return;
    if (isGarbled(pieces)) return;
    if (length > LONGEST || this.hashes.length === MOST) {
      this.hashes = null;
      return;
    }
    const whole = pieces.join("");
    const text = heading && NOTICE.test(whole) ? whole.replaceAll(heading, "") : whole;
    const undated = YEAR.test(text) ? withoutDates(text) : undefined;
    if (undated === undefined || undated.length > BYLINE)
      this.hashes.push((followsHeading ? UNDER_HEADING : "") + hashOf(undated ?? text));
  }
}
