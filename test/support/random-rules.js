// Seeded rule files and requests, for comparing our hosts with the real engines.

import fc from "fast-check";

const one = (...values) => fc.constantFrom(...values);
const path = (segment, most) =>
  fc
    .tuple(fc.array(segment, { maxLength: most }), one("", "", "/"))
    .map(([parts, end]) => `/${parts.join("/")}${parts.length ? end : ""}`);

export const PAGES = [
  "index.html",
  "a.html",
  "b/index.html",
  "b/a.html",
  "c.html",
  "c/index.html",
  "d/a/index.html",
  "é/index.html",
];

export const request = fc
  .tuple(
    path(one("a", "b", "c", "d", "x", "ab", "A", "a.html", "index.html", "index", "%C3%A9"), 3),
    one("", "", "", "?id=1", "?id=2&q=x"),
  )
  .map((parts) => parts.join(""));

const source = fc.oneof(
  path(one("a", "b", "c", "d", "x", "a.html", ":p"), 2).filter((each) => each.split(":p").length < 3),
  fc
    .tuple(path(one("a", "b", "x", ":p"), 1), one("/*", "/*", "*"))
    .map(([start, end]) => (start + end).replace("//", "/")),
);
const target = one(
  "/",
  "/a",
  "/b/",
  "/a.html",
  "/index.html",
  "/gone",
  "/b/:splat",
  "/b/:splat/",
  "/b/:splat.html",
  "/b/:splat/a/",
  "/d/:p/",
  "/c?x=1",
  "/c#top",
  "https://other.example/:splat",
);

/** `extras` are the statuses and conditions to choose from, and `queries` what may stand after the path. */
export function redirectsFile(extras, queries = [""]) {
  const line = fc.tuple(source, one(...queries), target, one(...extras), one("", "", " # why"), one(" ", "  ", "\t"));
  return fc
    .array(line, { minLength: 1, maxLength: 6 })
    .map((lines) =>
      lines
        .map(([from, query, to, extra, comment, gap]) => [from, query, to, extra].filter(Boolean).join(gap) + comment)
        .join("\n"),
    );
}

export const headersFile = fc
  .array(
    fc.tuple(
      fc.oneof(source, one("https://example.com/b/*", "https://:any.pages.dev/*")),
      one("X-Robots-Tag: noindex", "x-robots-tag: nofollow", "! X-Robots-Tag", "X-Other: 1"),
    ),
    { maxLength: 4 },
  )
  .map((rules) => rules.map(([from, header]) => `${from}\n  ${header}\n`).join(""));
