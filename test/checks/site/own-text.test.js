import { expect, test } from "vitest";
import { auditOf, linked, many } from "../../support/memory.js";
import { html, numbered } from "../../support/site.js";

const WIDGETS = numbered(
  14,
  (n) => `<a href="/">Widget</a><p>The widget number ${n} has a sentence that is long enough.</p>`,
);
const post = (body) => (path) => ({
  ...html(),
  body: `<title>${path}</title><h1>Post ${path}</h1><div class="entry-content">${body(path)}</div><footer></footer>${WIDGETS.join("")}`,
});

test.each([
  [6, () => "<p>Bu yazı yalnızca üyeler içindir.</p>", 6],
  [6, (path) => `<p>Zuerst <a href="/anmelden?ziel=${path}">anmelden</a>.</p>`, 6],
  [
    6,
    (path) =>
      `<p>Post ${path} yazısının devamını okumak için lütfen destekçimiz olun. Aylık ücret bir kahve kadardır.</p>`,
    6,
  ],
  [3, () => "<p>Bu yazı yalnızca üyeler içindir.</p>", 3],
  [2, () => "<p>Bu yazı yalnızca üyeler içindir.</p>", undefined],
  [6, (path) => `<p>All about ${path}.</p>`, undefined],
  [6, (path) => `<p>Photo of the day</p><img src="${path}.jpg">`, undefined],
  [6, (path) => `<p><a href="${path}.pdf">Download the minutes</a></p>`, undefined],
])("%i posts with one short body have no text of their own, in any language (%#)", async (posts, body, count) => {
  const { findings, snapshot } = await auditOf(linked({ ...many(posts, "/p", post(body)), ...many(20, "/other") }));
  expect(findings.find(({ id }) => id === "no-own-text")?.count).toBe(count);
  expect((await auditOf({}, { target: snapshot })).findings).toEqual(findings);
});
