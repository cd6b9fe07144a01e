// The stylesheets that a stylesheet imports.

/** Imports come before any rule, so only this much of a file is read. */
export const IMPORTS_BYTES = 16_384;
const MOST_IMPORTS = 50;

const COMMENT = /\/\*[\s\S]*?(?:\*\/|$)/g;
const IMPORT = /@import\s*(?:url\(\s*["']?|["'])([^"')\s]{1,500})/gi;

export function importsIn(css: string): string[] {
  const [beforeRules = ""] = css.replace(COMMENT, "").split("{", 1);
  return [...beforeRules.matchAll(IMPORT)].slice(0, MOST_IMPORTS).map(([, href = ""]) => href);
}
