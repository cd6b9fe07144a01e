// The files that a stylesheet or a script loads in turn.

import { unique } from "../core/collections.ts";

/** A stylesheet's imports come before any rule, so only this much of a file is read. */
export const IMPORTS_BYTES = 16_384;
const MOST_IMPORTS = 50;

const COMMENT = /\/\*[\s\S]*?(?:\*\/|$)/g;
const IMPORT = /@import\s*(?:url\(\s*["']?|["'])([^"')\s]{1,500})/gi;

export function stylesheetImportsIn(css: string): string[] {
  const [beforeRules = ""] = css.replace(COMMENT, "").split("{", 1);
  return [...beforeRules.matchAll(IMPORT)].slice(0, MOST_IMPORTS).map(([, href = ""]) => href);
}

/** A module's static import, and a path that is given to a script element. */
const LOADS =
  /\b(?:import|from)\s?["'](\.{0,2}\/[^"'\s]{1,500})["']|(?:\.src\s?=|getScript\()\s?["'](\/[^"'\s]{1,500}\.m?js(?:\?[^"'\s]{0,100})?)["']/g;

/** A guess from its text, which may only quote them. */
export function scriptImportsIn(code: string): string[] {
  return unique([...code.matchAll(LOADS)].map(([, module, element = ""]) => module ?? element)).slice(0, MOST_IMPORTS);
}
