// The quick reader gives parse5's facts, or gives up.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseDocument, readPlainDocument } from "../../src/page/document.ts";

const NAMES =
  "a a a p div span b i h1 h1 h2 img br table tr td li ul select option svg path title script style noscript textarea iframe meta link base form main main footer input video button template body html A H1 nobr".split(
    " ",
  );
const ATTRIBUTES = [
  "",
  "",
  " href=/a",
  ' href="/b?x=1&amp;y&copy=2#top" rel=nofollow',
  " HREF='/c' href=/d",
  " src=/e/",
  ' srcset="/f 1x,\r\n/g 2x"',
  " name=robots content=noindex",
  ' rel="canonical" href="/h"',
  "/",
  ' x="<a>"',
  " a = b",
  " href=/a data-method=delete",
];
const TEXTS = [
  "word",
  " ",
  "\n",
  "\r\n",
  "&amp;",
  "&nbsp;",
  "&lt",
  "< 3",
  "é",
  "<!-- <a href=/x> -->",
  "<!-->",
  "<!--",
  "-->",
  "<?x>",
  "</>",
  "<meta name=robots content=noindex>",
];

const name = fc.constantFrom(...NAMES);
const startTag = fc.tuple(name, fc.constantFrom(...ATTRIBUTES));
const { piece } = fc.letrec((tie) => ({
  piece: fc.oneof(
    { depthSize: "small" },
    fc.constantFrom(...TEXTS),
    startTag.map(([tag, rest]) => `<${tag}${rest}>`),
    name.map((tag) => `</${tag}>`),
    fc
      .tuple(startTag, fc.array(tie("piece"), { maxLength: 3 }))
      .map(([[tag, rest], inner]) => `<${tag}${rest}>${inner.join("")}</${tag}>`),
  ),
}));
const inHead = fc.array(
  fc.oneof(
    piece,
    fc.constantFrom(
      "<title>T &amp; t</title>",
      "<meta name=robots content=none>",
      "<link rel=a href=b>",
      "<script></script>",
      "\n",
    ),
  ),
  { maxLength: 2 },
);
const head = fc.oneof(
  fc.constantFrom(
    "<?xml?>\n<!DOCTYPE html><html lang=EN><head></head>\n<body class=a>",
    "<html><head></head><body>",
    "<p><body>",
  ),
  inHead.map((pieces) => `<!doctype html>\n<html>\n<head>${pieces.join("")}</head><body>`),
);

test("on generated HTML", () => {
  let read = 0;
  const holds = (start, pieces) => {
    const html = start + pieces.join("");
    const quick = readPlainDocument(html);
    if (quick && ++read) expect(quick).toEqual(parseDocument(html));
  };
  fc.assert(fc.property(head, fc.array(piece, { maxLength: 8 }), holds), {
    numRuns: Number(process.env.FUZZ_RUNS ?? 6000),
  });
  expect(read).toBeGreaterThan(500);
});

const SITES = ["/usr/share/doc/postgresql-doc-15/html", "/usr/share/doc/python3.11/html"];

test.for(SITES)("on %s, where Debian's package is installed", (folder, { skip }) => {
  skip(!existsSync(folder));
  const names = readdirSync(folder, { recursive: true }).filter((each) => each.endsWith(".html"));
  // A longer run reads them all.
  for (const each of names.filter((_, at) => process.env.FUZZ_RUNS || at % 20 === 0)) {
    const html = readFileSync(join(folder, each), "utf8");
    expect(readPlainDocument(html), each).toEqual(parseDocument(html));
  }
});
