// A browser reads a page that is sent as XHTML with an XML parser, and stops at its first syntax error.

import { SaxesParser } from "saxes";

/** Under these doctypes browsers know HTML's named characters. */
const KNOWS_ENTITIES = /-\/\/(?:W3C|WAPFORUM)\/\/DTD (?:XHTML|MathML)/;

export function xmlErrorLine(text: string): number | undefined {
  const parser = new SaxesParser({ xmlns: true, position: true });
  parser.on("doctype", (doctype) => {
    if (KNOWS_ENTITIES.test(doctype) || doctype.includes("<!ENTITY"))
      parser.ENTITIES = new Proxy({}, { get: () => " " });
  });
  try {
    parser.write(text).close();
    return undefined;
  } catch {
    return parser.line;
  }
}
