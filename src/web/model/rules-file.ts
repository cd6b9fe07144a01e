// A robots.txt in the page: where it came from, and what the editor now holds.

import { ROBOTS_LIMITS } from "../../core/limits.ts";
import type { RobotsFacts } from "../../site/robots-facts.ts";
import { infoOf, isKnown } from "../../site/source.ts";

export interface RulesFile {
  /** Identifies the loaded file. Edits do not change it. */
  id: string;
  kind: "example" | "live" | "file" | "pasted" | "shared" | "generated";
  loaded: RobotsFacts;
  /** A byte string, so that the web page judges the same bytes as the command does. */
  text: string;
}

export function newId(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

export function loadedText(loaded: RobotsFacts): string {
  return loaded.kind === "failed" ? "" : loaded.bytes;
}

export function loadedFile(kind: RulesFile["kind"], loaded: RobotsFacts): RulesFile {
  return { id: newId(), kind, loaded, text: loadedText(loaded) };
}

export function localFile(
  kind: RulesFile["kind"],
  name: string,
  bytes: string,
  origin: string | null = null,
): RulesFile {
  return loadedFile(kind, { kind: "given", name, origin, bytes });
}

export function isEdited({ text, loaded }: RulesFile): boolean {
  return text !== loadedText(loaded);
}

export function isExample(file: RulesFile): boolean {
  return file.kind === "example" && !isEdited(file);
}

/** Whether the text exists only in this tab, so that replacing it would lose work. */
export function isUnsaved(file: RulesFile): boolean {
  return file.text !== "" && (isEdited(file) || file.kind === "generated" || file.kind === "pasted");
}

/** Whether the file was truncated at Google's size limit. If so, nothing made from it may be published. */
export function isCut({ kind, loaded }: RulesFile): boolean {
  return kind !== "pasted" && loadedText(loaded).length > ROBOTS_LIMITS.bytes;
}

/** False after a fetch that left the file's content unknown, until the user types something. */
export function hasContent(file: RulesFile): boolean {
  return isKnown(infoOf(file.loaded)) || isEdited(file);
}

/** The origin that the rules are for. Null for the example once it is edited. */
export function siteOf(file: RulesFile): string | null {
  return file.kind === "example" && isEdited(file) ? null : file.loaded.origin;
}

/** Resolves a bare path against the origin that the rules are for. */
export function fullUrl(url: string, file: RulesFile): string {
  return file.kind !== "example" && url.trim().startsWith("/") ? (siteOf(file) ?? "") + url.trim() : url;
}

/** The robots.txt to judge by. An edited file is a draft, which keeps its origin but has no HTTP status. */
export function factsOf(file: RulesFile): RobotsFacts {
  const origin = siteOf(file);
  return isEdited(file)
    ? { kind: "given", name: origin ? `your draft for ${origin}` : "your draft", origin, bytes: file.text }
    : file.loaded;
}

export function nameOf(file: RulesFile): string {
  return infoOf(factsOf(file)).name;
}

export const EXAMPLE_URL = "https://example.com/shop/sale/boots";

const EXAMPLE = `# An example. Edit it, or fetch a site's own file.
User-agent: *
Disallow: /cart/
Disallow: /account/
Disallow: /shop/
Allow: /shop/sale/
Disallow: /*sessionid=

# No AI training, but stay in AI search.
User-agent: GPTBot
User-agent: ClaudeBot
User-agent: Google-Extended
User-agent: CCBot
Disallow: /

Sitemap: https://example.com/sitemap.xml
`;

function example(text: string): RulesFile {
  return localFile("example", "the example", text, "https://example.com");
}

export const EXAMPLE_FILE = example(EXAMPLE);
export const EXAMPLE_BEFORE = example(
  EXAMPLE.replace("Disallow: /account/", "Disallow: /account/\nDisallow: /*.pdf$").replace("User-agent: CCBot\n", ""),
);
