import { expect, test } from "vitest";
import { auditSite } from "../../src/node.ts";
import { canicrawlJson } from "../support/command.js";
import { site } from "../support/fixtures.js";
import { linked, many } from "../support/memory.js";
import { html, NOINDEX } from "../support/site.js";

test("a crawl that reads HTML in a thread gives each page what the library does", async () => {
  const slowly = (path, n) => (_, response) => {
    const { headers, body } = html(n % 7 === 0 ? NOINDEX : "", `<p>Café ${path}${n % 2 ? "<math></math>" : ""}`);
    setTimeout(() => response.writeHead(200, headers.flat()).end(body.replace("Kettles", `Über ${path}`)), 20);
  };
  const { origin } = await site(linked(many(200, "/p", slowly)));
  const [command, library] = await Promise.all([
    canicrawlJson(["audit", origin]),
    auditSite(origin, { allowPrivate: true }),
  ]);
  expect(command.pages).toHaveLength(201);
  expect(command.pages).toEqual(JSON.parse(JSON.stringify(library.pages)));
});
