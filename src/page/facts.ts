// What was seen at one URL, as plain JSON: no judgement, no timings, and nothing of the body but what bears on indexing.

import type { ErrorCode } from "../core/errors.ts";
import type { Header } from "../core/fetcher.ts";

export interface Placed {
  line: number | null;
}

export interface TextFact extends Placed {
  text: string;
}

export interface MetaFact extends Placed {
  /** Its name, property or http-equiv, in lower case. */
  name: string;
  content: string;
  /** Set where it stands inside one of these, and so is no part of the document. */
  inside?: "template" | "noscript";
}

export interface LinkFact extends Placed {
  rels: string[];
  href: string;
  inHead: boolean;
  /** Those of `LINK_ATTRIBUTES` that it has. */
  attributes: Partial<Record<(typeof LINK_ATTRIBUTES)[number], string>>;
}

export const LINK_ATTRIBUTES = ["hreflang", "lang", "media", "type", "as", "imagesrcset"] as const;

/** A URL as written. A page has many, so they are kept short. */
export type Reference = [href: string, line: number | null];
export type Anchor = [href: string, line: number | null, nofollow?: true];

export interface DocumentFacts {
  base: string | null;
  lang: string | null;
  titles: TextFact[];
  headings: TextFact[];
  metas: MetaFact[];
  refreshes: string[];
  links: LinkFact[];
  scripts: Reference[];
  /** Scripts that run, inline ones too. */
  scriptCount: number;
  images: Reference[];
  /** Each once, without its fragment. */
  anchors: Anchor[];
  /** Those of them whose every link is marked as an action, as by data-method. Absent where there are none. */
  actions?: string[];
  /** It has a main element with next to nothing in it. */
  hasEmptyMain?: true;
  /** The first thing in the body, which is what ended the head. */
  bodyStart: (Placed & { name: string }) | null;
  /** Characters that a visitor would see, other than white space, and a hash of them. */
  textLength: number;
  textHash: string;
  /** The body goes on past Google's size limit. */
  truncated: boolean;
  /** The limit of ours at which parsing stopped, if it did. */
  stoppedAt: string | null;
}

export interface AnsweredFacts {
  kind: "answered";
  status: number;
  /** Only those that bear on indexing. Set-Cookie has no value. */
  headers: Header[];
  /** Null for an error, a redirect, or a file that is not HTML. */
  served: DocumentFacts | null;
  /** It is sent as another type, and starts as HTML does. */
  looksLikeHtml?: true;
}

export interface FailedFacts {
  kind: "failed";
  code: ErrorCode;
  cause: string;
}

/** A file, a folder or a snapshot has nothing on this URL. */
export interface UnknownFacts {
  kind: "unknown";
}

export type PageFacts = AnsweredFacts | FailedFacts | UnknownFacts;

/** A request of a rendered page that got no good answer. */
export interface RefusedRequest {
  url: string;
  /** The browser's word, such as script or fetch. */
  type: string;
  /**
   * `withheld` is one that we never send, such as a POST, and `not-asked` one that its host keeps canicrawl from.
   * `too-large` is past Google's limit, and `past-limit` past ours.
   */
  outcome: "blocked" | "failed" | "withheld" | "not-asked" | "too-large" | "past-limit";
  detail: string;
  /** The status, where the site answered with an error. */
  status?: number;
  /** The crawler may well get what we did not. */
  uncertain?: true;
}

export interface ScriptError {
  message: string;
  /** The script that it came from, where the browser says. */
  url?: string;
  /**
   * It was only written to the console. That is an `error` where a framework caught one or the browser refused a script,
   * and otherwise mere `text`.
   */
  logged?: "error" | "text";
}

/** What a rendered page shows where its content should be. */
export interface Placeholder {
  /**
   * `blank` is a page with nothing on it at all, and `hidden` one that shows next to none of its text. `empty-root` has nothing in
   * the place of its main content, and `empty-part` nothing in a heading, a list or another container.
   */
  kind: "blank" | "hidden" | "empty-root" | "empty-part" | "loading" | "error";
  /** Its few words, if it has any. */
  text: string;
}

export interface RenderedFacts {
  kind: "rendered";
  /** Its lines are null. So is the whole where the page never let the browser go. */
  document: DocumentFacts | null;
  /** Where a script sent the browser. */
  movedTo: string | null;
  /** What a script put in the address bar, without loading it. */
  routedTo?: string;
  refused: RefusedRequest[];
  errors?: ScriptError[];
  placeholder?: Placeholder;
  /** Characters of text on the page, but for its header, menus and footer. */
  mainLength?: number;
  timedOut: boolean;
  /** A PNG in base64, where one was asked for. */
  screenshot?: string;
}

export interface UnrenderedFacts {
  kind: "unrendered";
  why: string;
  /** It was tried, and the browser failed. */
  failed?: true;
  /** For a crawler that runs no scripts: the page as it is without them. */
  screenshot?: string;
}

/** We chose not to ask for something that the page needs, at the URL `at`, so what it would draw is not known. */
export interface UnaskedFacts extends FailedFacts {
  at: string;
}

export type RenderFacts = RenderedFacts | UnrenderedFacts | UnaskedFacts | UnknownFacts;
