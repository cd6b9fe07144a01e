// What was seen at one URL, as plain JSON: no judgement, no timings, and nothing of the body but what bears on indexing.

import type { ErrorCode } from "../core/errors.ts";
import type { Header } from "../core/fetcher.ts";
import type { HostName, RulePlace } from "../core/hosts.ts";

import type { Passage } from "./passage.ts";

export interface WithLine {
  line: number | null;
}

export interface TextFact extends WithLine {
  text: string;
}

export interface MetaFact extends WithLine {
  /** Its name, property or http-equiv, in lower case. */
  name: string;
  content: string;
  /** Set where it stands inside one of these, and so is no part of the document. */
  inside?: "template" | "noscript";
}

export interface LinkFact extends WithLine {
  rels: string[];
  href: string;
  inHead: boolean;
  /** The link's values for `LINK_ATTRIBUTES`. */
  attributes: Partial<Record<(typeof LINK_ATTRIBUTES)[number], string>>;
}

export const LINK_ATTRIBUTES = ["hreflang", "lang", "media", "type", "as", "imagesrcset"] as const;

/** A URL as written, and its line. A tuple keeps the JSON small, since a page has many. */
export type Reference = [href: string, line: number | null];
/** `nofollow` is set too for a link that only a script follows. */
export type Anchor = [href: string, line: number | null, nofollow?: true];

/** What a script seems to do, by its text. */
export const SCRIPT_EFFECTS = ["noindex", "redirect", "canonical"] as const;
export type ScriptEffect = (typeof SCRIPT_EFFECTS)[number];

/** What is wrong with a body as it was served. A browser mends or hides these, so its DOM does not show them. */
export interface Damage {
  /** A server's error that is the body's only text, or the name of one that PHP printed. The details name files. */
  crash?: string;
  /** The body is no text, as when it is compressed and no header says so. */
  isBinary?: true;
  /** The Content-Type header's charset, where that turns all the markup into other characters. */
  wrongCharset?: string;
  /** It ends inside its head or some container, as when the program that writes it stops. */
  isCutOff?: true;
  /** The start of an error that the server printed into the page. */
  warning?: string;
  /** A comment, or the name of an element, that is left open, and takes the markup after it for its text. */
  unclosed?: TextFact;
  /** For a page that is sent as XHTML, the line of its first syntax error. */
  malformedAt?: number;
}

export const MISSING_BODIES = [
  "empty",
  "no-entries",
  "frame",
  "protected",
  "gate",
  "login",
  "apology",
  "loading",
  "button",
] as const;

export interface DocumentFacts extends Damage {
  base: string | null;
  lang: string | null;
  titles: TextFact[];
  headings: TextFact[];
  metas: MetaFact[];
  refreshes: string[];
  links: LinkFact[];
  scripts: Reference[];
  /** The URLs in `scripts` that are loaded as modules. Absent if none. */
  modules?: string[];
  /** Scripts that run, inline ones and the body's onload too. */
  scriptCount: number;
  inlineEffect?: ScriptEffect;
  images: Reference[];
  /** The page's links, without duplicates or fragments. */
  anchors: Anchor[];
  /** The hrefs in `anchors` whose every link is marked as an action, as by data-method. Absent if none. */
  actions?: string[];
  /** How many links have an empty href or a router's attribute in its place, only a route after a #, or only a slash yet again. Absent if none. */
  emptyLinks?: number;
  /** Characters of text from the start of the main element to the next footer. Absent if there is no such element. */
  mainLength?: number;
  /** The longest stretch of text with no link, image or heading in it, unless that is short. */
  passage?: Passage;
  /** Hashes of such stretches, where they are so few that all may be a template's, and else null. Early snapshots lack it. */
  stretches?: string[] | null;
  /** The smallest hashes of the phrases in its longer stretches. Early snapshots lack it. */
  sketch?: number[];
  /** Characters in the longer stretches between the first h1 and the footer. Early snapshots lack it. */
  proseLength?: number;
  /** The page has a main element that is almost empty. */
  hasEmptyMain?: true;
  /** It has no paragraph, and nothing in it is about what its title names. */
  isOnlyTemplate?: true;
  /** A post has no body or a list no entries, or there is only a frame of the site, WordPress's password form, a notice that asks visitors to join or confirm, a login form, an apology, a notice of loading, or a button. */
  missingBody?: (typeof MISSING_BODIES)[number];
  /** The src of the image that is the whole body. */
  onlyImage?: string;
  /** A hash of the body under its heading, where that is only a short text. */
  shortBody?: string;
  /** A few words of its longest paragraph, where a wrong charset has ruined that. */
  garbled?: string;
  /** The first thing in the body, which is what ended the head. */
  bodyStart: (WithLine & { name: string }) | null;
  /** Characters that a visitor would see, other than white space, and a hash of them. */
  textLength: number;
  textHash: string;
  /** The body goes on past Google's size limit. */
  truncated: boolean;
  /** The canicrawl limit that stopped the parsing, if any. */
  stoppedAt: string | null;
}

/** How a folder's host came to its answer. */
export interface HostFacts {
  /** The file that was sent, relative to the folder. */
  file?: string;
  /** The rule that redirected, rewrote or handed over the request. */
  rule?: RulePlace;
  /** The rules that set headers, by the header's name. */
  headerRules?: Record<string, RulePlace>;
  /** The home page's file was sent because the URL has none of its own. */
  isFallback?: true;
  /** What would answer in the folder's place, such as "a function". */
  handedTo?: string;
  /** How the hosts that it could be on differ in their answers. */
  doubt?: string;
}

export interface AnsweredFacts {
  kind: "answered";
  status: number;
  /** Only headers that affect indexing. Set-Cookie is kept without its value. */
  headers: Header[];
  /** Null for an error, a redirect, or a file that is not HTML. */
  served: DocumentFacts | null;
  /** The body starts like HTML, though its Content-Type says otherwise. */
  looksLikeHtml?: true;
  /** The whole body, where it is not HTML and is no longer than a sentence or two, or is a robots.txt that a crawler's name got. */
  shortText?: string;
  /** For a script that was asked for as a page's resource. Early snapshots lack it. */
  effect?: ScriptEffect | null;
  /** The same for a stylesheet or a script: the files that it loads, as written. */
  imports?: string[];
  /** For a sitemap that was asked for again: its first URLs, and how many it has if it was read to its end. */
  listed?: { first: string[]; count: number | null };
  /** The static host that the headers reveal. */
  hostedOn?: HostName;
  byHost?: HostFacts;
}

export interface FailedFacts {
  kind: "failed";
  code: ErrorCode;
  cause: string;
}

/** A file, a folder or a snapshot has nothing on this URL. */
export interface UnknownFacts {
  kind: "unknown";
  byHost?: HostFacts;
}

export type PageFacts = AnsweredFacts | FailedFacts | UnknownFacts;

/** A request of a rendered page that got no good answer. */
export interface RefusedRequest {
  url: string;
  /** The browser's resource type, such as script or fetch. */
  type: string;
  /**
   * `withheld` is a request that we never send, such as a POST, and `not-asked` one that its host bars canicrawl from.
   * `too-large` is past Google's limit, and `past-limit` past ours.
   */
  outcome: "blocked" | "failed" | "withheld" | "not-asked" | "too-large" | "past-limit";
  detail: string;
  /** The status, where the site answered with an error. */
  status?: number;
  /** The request failed for us, but may succeed for the real crawler. */
  uncertain?: true;
}

export interface ScriptError {
  message: string;
  /** The script that it came from, where the browser says. */
  url?: string;
  /**
   * Set if it was logged to the console, not thrown: `error` if a framework caught an error or the browser refused
   * a script, and `text` otherwise.
   */
  logged?: "error" | "text";
}

/** What a rendered page shows where its content should be. */
export interface Placeholder {
  /**
   * `blank`: nothing on the page at all. `hidden`: almost none of its text is visible. `empty-root`: the main
   * content area is empty. `empty-part`: a heading, a list or another container is empty.
   */
  kind: "blank" | "hidden" | "empty-root" | "empty-part" | "loading" | "error";
  /** It is all that scripts drew, if the page was served as a shell: a notice with details, or an unfilled outline. */
  isWhole?: true;
  /** The placeholder's text, or "" if it has none. */
  text: string;
}

/** What a script may ask for, and a crawler's browser never gives. */
export const UNAVAILABLE_FEATURES = ["socket", "location"] as const;

export interface RenderedFacts {
  kind: "rendered";
  /** The rendered DOM, with null line numbers. Null if the page stayed too busy to be read. */
  document: DocumentFacts | null;
  /** Where a script sent the browser. */
  movedTo: string | null;
  /** What a script put in the address bar, without loading it. */
  routedTo?: string;
  refused: RefusedRequest[];
  /** The paths that it asked its own origin for and that a rule for waste could match, without most values. */
  closable?: string[];
  /** The first stylesheets, and the first data and scripts, that it got from its own origin, without their queries. */
  loaded?: { styles: string[]; content: string[] };
  errors?: ScriptError[];
  placeholder?: Placeholder;
  /** Characters of text on the page, but for its header, menus and footer. */
  mainLength?: number;
  /** The first such feature that its scripts asked for. */
  askedFor?: (typeof UNAVAILABLE_FEATURES)[number];
  timedOut: boolean;
  /** A PNG in base64, where one was asked for. */
  screenshot?: string;
}

export interface UnrenderedFacts {
  kind: "unrendered";
  why: string;
  /** Rendering was attempted, and the browser failed. */
  failed?: true;
  /** For a crawler that runs no scripts: the page as it is without them. */
  screenshot?: string;
}

/** We chose not to fetch `at`, a URL that the page needs, so the rendered result is unknown. */
export interface NotFetchedFacts extends FailedFacts {
  at: string;
}

export type RenderFacts = RenderedFacts | UnrenderedFacts | NotFetchedFacts | UnknownFacts;
