import { expect, test } from "vitest";
import { runJob } from "../../../src/jobs/job.ts";
import { sitemapBuildJob } from "../../../src/jobs/sitemap/build.ts";
import { buildBlocks } from "../../../src/report/sitemap-build.ts";
import { fileOf, SITE } from "../../support/memory.js";
import { urlset } from "../../support/site.js";

async function build(text) {
  let xml;
  const save = (_, bytes) => {
    xml = Buffer.from(bytes).toString();
  };
  const report = await runJob(sitemapBuildJob, { list: { source: fileOf(text) }, base: SITE, save });
  return { ...report, xml };
}

test("the headline counts all that was left out", async () => {
  expect(buildBlocks(await build("/a\n/a\n/a\n#N/A"))[0].text).toMatch(/3 were left out/);
});

test("a date that a check would reject is not written", async () => {
  const { xml, notices } = await build("URL,Updated\n/a,1899-12-30\n/b,2999-01-01\n/c,2024-01-31");
  expect([xml.match(/<lastmod>[^<]*/g), notices]).toEqual([
    ["<lastmod>2024-01-31"],
    [expect.stringMatching(/^2 URLs/)],
  ]);
});

test.each([
  [
    "/kettle.png",
    "!",
    [expect.stringMatching(/^1 URL keeps .*\/a: <image:loc> is "\/kettle.png", and must be a full URL/)],
  ],
  [`${SITE}/kettle.png`, "✓", []],
])("an image at %s is kept, with the mark %s", async (src, mark, notices) => {
  const image = `<image:image xmlns:image="http://www.google.com/schemas/sitemap-image/1.1"><image:loc>${src}</image:loc></image:image>`;
  const built = await build(urlset([`<loc>${SITE}/a</loc>${image}`, `${SITE}/b`]));
  expect(built).toMatchObject({ mark, notices, xml: expect.stringContaining(src) });
});
