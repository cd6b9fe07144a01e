import { expect, test } from "vitest";
import { runJob } from "../../../src/jobs/job.ts";
import { sitemapCheckJob } from "../../../src/jobs/sitemap/check.ts";
import { auditOf, listed, memoryWeb, SITE } from "../../support/memory.js";
import { html, numbered, page } from "../../support/site.js";

const about = (topic) =>
  numbered(40, (n) => `Row ${n} of the ${topic} wants ${n * topic.length} cups of ${topic} feed.`).join(" ");
const post = (title, heading, text) => ({
  ...html(),
  body: `<!doctype html><title>${title}</title><a href="/">Home</a><main><h1>${heading}</h1><p>${text}</p></main>`,
});

test.each([
  [post("Pears", "Pears", about("beans")), true],
  [post("Pears", "Beans", about("beans")), true],
  [post("Pears", "Pears", about("pears")), false],
  [post("Pears", "Pears", `${about("beans")} <a href="/">So</a> ${about("pear").slice(0, 900)}`), false],
])("a page that shows another's text under its own title gets no tick (%#)", async (pears, isFound) => {
  const routes = listed({
    "/": page("home", ["/beans", "/pears"]),
    "/beans": post("Beans", "Beans", about("beans")),
    "/pears": pears,
  });
  const checked = await runJob(sitemapCheckJob, { source: SITE, pages: 10 }, { ...memoryWeb(routes).env, rows() {} });
  for (const { findings } of [await auditOf(routes), checked])
    expect(findings.filter(({ id }) => id === "same-text").map(({ message }) => message)).toEqual(
      isFound ? [`${SITE}/beans and ${SITE}/pears have one text under different titles.`] : [],
    );
});
