import { expect, test } from "vitest";
import { auditOf, linked, SITE } from "../../support/memory.js";

const TOPICS = ["kettles", "teapots", "saucers", "spoons", "trays", "cosies"];
const textOn = (topic) => [..."abcdefghij"].map((letter) => `${topic} ${letter} of ${topic}`).join(", ");
const article = (title, topic, canonical) => ({
  headers: { "content-type": "text/html" },
  body: `<title>${title}</title><link rel="canonical" href="${SITE}${canonical}"><h1>${title}</h1><p>${textOn(topic)}`,
});

async function found(size, copyOf) {
  const pairs = TOPICS.slice(0, size).flatMap((topic, at) => [
    [`/${topic}`, article(topic, topic, `/${topic}`)],
    copyOf(topic, TOPICS[at + 3]),
  ]);
  const { findings } = await auditOf(linked(Object.fromEntries(pairs)));
  return findings.filter(({ id }) => id === "canonical-unlike").map(({ severity, count }) => [severity, count]);
}

test("articles that name an unrelated one as canonical are a note, and from three a warning", async () => {
  const cloned = (topic, other) => [`/${other}`, article(other, other, `/${topic}`)];
  expect([await found(1, cloned), await found(3, cloned)]).toEqual([[["note", 1]], [["warning", 3]]]);
});

test.each([
  ["a variant with the same text", (topic) => [`/red-${topic}`, article(`Red ${topic}`, topic, `/${topic}`)]],
  ["an older version", (topic, other) => [`/v1/${topic}`, article(topic, other, `/${topic}`)]],
  ["a filter", (topic, other) => [`/${topic}?only=${other}`, article(other, other, `/${topic}`)]],
  ["a later page of a list", (topic, other) => [`/${topic}/page/2/`, article(other, other, `/${topic}`)]],
])("%s may name it", async (_, copyOf) => {
  expect(await found(3, copyOf)).toEqual([]);
});

test.each([
  ["/category/tea/", ["canonical-unlike"]],
  ["/page/2/", []],
])("the list %s that names the home page", async (path, ids) => {
  const list = article("Tea", "tea", "/");
  const { findings } = await auditOf(linked({ [path]: list }));
  expect(findings.map(({ id }) => id).filter((id) => id.startsWith("canonical"))).toEqual(ids);
});
