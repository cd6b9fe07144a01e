import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { canicrawl, canicrawlJson } from "../support/command.js";
import { expectRefusal, folder, ids, site, star } from "../support/fixtures.js";
import { shop } from "../support/shop.js";
import { numbered, page, redirect, sitemapIndex, urlset } from "../support/site.js";

const build = (cwd, input, ...args) => canicrawl(["sitemap", "build", "-", "--out", "out", ...args], { cwd, input });
const read = (cwd, name = "sitemap.xml") => readFileSync(join(cwd, "out", name));

test("URLs are escaped and listed once, dates come from the list only, and our own check passes", async () => {
  const cwd = folder({ "robots.txt": star("Disallow: /cart") });
  const rows = [
    "/thé?a=1&b[]=2;03/04/2026",
    "/it's;25/03/2026 10:00",
    "/b;2026-01-02T03:04+01:00",
    "/b;",
    "/th%c3%a8;1767225600",
    "/c;",
    "/d;soon",
    "/cart;",
    "https://b.test/;",
  ];
  const { stdout } = await build(
    cwd,
    `URL;Last modified\n${rows.join("\n")}`,
    "--base",
    "a.test",
    "--robots",
    "robots.txt",
  );
  expect(
    read(cwd)
      .toString()
      .replaceAll("https://a.test", "")
      .match(/(?<=<url><loc>).*(?=<\/url>)/g),
  ).toEqual([
    "/th%C3%A9?a=1&amp;b[]=2</loc><lastmod>2026-04-03</lastmod>",
    "/it&apos;s</loc><lastmod>2026-03-25</lastmod>",
    "/b</loc><lastmod>2026-01-02T03:04:00+01:00</lastmod>",
    "/th%c3%a8</loc><lastmod>2026-01-01T00:00:00Z</lastmod>",
    "/c</loc>",
    "/d</loc>",
  ]);
  expect(stdout).toMatch(/row 8: "soon".*1 duplicate, 1 blocked by robots.txt and 1 skipped row/s);
  expect(
    ids((await canicrawlJson(["sitemap", "check", "out/sitemap.xml"], { cwd })).findings).filter(
      (id) => id !== "future-date",
    ),
  ).toEqual([]);
});

test("it splits at 50,000 URLs, under an index", async () => {
  const cwd = folder();
  await build(
    cwd,
    Array.from({ length: 50_001 }, (_, n) => `https://a.test/${n}\n`).join(""),
    "--gzip",
    "--base",
    "https://cdn.test/maps",
  );
  expect(
    [1, 2].map(
      (n) =>
        gunzipSync(read(cwd, `sitemap-${n}.xml.gz`))
          .toString()
          .split("<url>").length - 1,
    ),
  ).toEqual([50_000, 1]);
  expect(read(cwd).toString()).toMatch(/<sitemapindex.*https:\/\/cdn.test\/maps\/sitemap-2.xml.gz/s);
});

test("it splits at 50 MB", async () => {
  const cwd = folder();
  await build(cwd, Array.from({ length: 6000 }, (_, n) => `https://a.test/${n}?${"&".repeat(1900)}\n`).join(""));
  expect(read(cwd, "sitemap-1.xml").length).toBeLessThanOrEqual(52_428_800);
  expect(readdirSync(join(cwd, "out"))).toEqual(["sitemap-1.xml", "sitemap-2.xml", "sitemap.xml"]);
});

test.each([
  ["URL,lastmod\nhttps://a.test/,01/02/2026", /Row 2: .*ambiguous/],
  ["/a", /--base/],
  [
    `URL,lastmod\n${Array.from({ length: 60_000 }, (_, n) => `https://a.test/${n},2026-01-01\n`).join("")}https://a.test/,01/02/2026`,
    /Row 60002: .*--dates day-first/,
  ],
])("a failed run leaves the previous files whole (%#)", async (input, cause) => {
  const cwd = folder({ "out/sitemap.xml": "old", "out/sitemap-1.xml": "old" });
  expectRefusal(await build(cwd, input), cause);
  expect(readdirSync(join(cwd, "out")).map((name) => read(cwd, name).toString())).toEqual(["old", "old"]);
});

/** The report, with the file and its URLs. */
async function built(input, ...args) {
  const cwd = folder();
  const report = await canicrawlJson(["sitemap", "build", "-", "--out", "out", ...args], { cwd, input });
  const { rows, urls, duplicates, unindexableCount, blockedCount, skippedCount } = report;
  expect(urls + duplicates + unindexableCount + blockedCount + skippedCount).toBe(rows);
  const xml = read(cwd).toString();
  return { ...report, cwd, xml, locs: xml.match(/(?<=<loc>)[^<]*/g) };
}

const onSite = (...paths) => paths.map((path) => `https://a.test${path}`);

const CRAWL = `Address,Content Type,Status Code,Status,Indexability,Indexability Status,Redirect URL
https://a.test/,text/html; charset=UTF-8,200,OK,Indexable,,
https://a.test/Node.js,text/html,200,OK,Indexable,,
https://a.test/a.pdf,application/pdf,200,OK,Indexable,,
https://a.test/logo,image/png,200,OK,Indexable,,
https://a.test/app,application/x-javascript,200,OK,Indexable,,
https://a.test/old,text/html,301,Moved,Non-Indexable,Redirected,https://a.test/new
https://a.test/gone,text/html,404,Not Found,Non-Indexable,Client Error,
https://a.test/tag,text/html,200,OK,Non-Indexable,noindex,
https://a.test/copy,text/html,200,OK,Non-Indexable,Canonicalised,
https://a.test/cart,,0,Blocked by robots.txt,Non-Indexable,Blocked by robots.txt,`;

test("what a crawl export shows not to be an indexable page is left out, with the cause", async () => {
  const report = await built(CRAWL);
  expect(report.locs).toEqual(onSite("/", "/Node.js", "/a.pdf"));
  expect(report.unindexableByCause).toEqual({
    "not-a-page": 2,
    redirect: 1,
    "http-error": 1,
    noindex: 1,
    canonicalised: 1,
    "blocked-by-robots": 1,
  });
  expect((await build(folder(), CRAWL)).stdout).toMatch(
    /^! 3 URLs in sitemap.xml. 7 were left out.*2 files that are not HTML, 1 redirect.*gone +it answered 404/s,
  );
});

test.each([
  ["another column's status", CRAWL, ["--column", "Redirect URL"], ["/new"]],
  ["a link's status, at its source", "Source,Destination,Status Code\n/a,/b,404", ["--column", "Source"], ["/a"]],
  ["a link's status, at its end", "From,To,Status Code\n/a,/b,404\n/a,/c,200", ["--column", "To"], ["/c"]],
  ["a post's state and type", "URL,Status,Content type\n/a,0,Video\n/b.png,publish,Post", [], ["/a", "/b.png"]],
  ["German", "Adresse;Status-Code;Indexierbarkeit\n/a;200;Indexierbar\n/b;200;Nicht indexierbar\n/c;500;", [], ["/a"]],
  [
    "a log's last real answer",
    "/a 404,/a 200,/b 200,/b 410,/c 304,/d 206,/d 503,/e 503,/s.css?v=1 200,/robots.txt 200".replace(
      /(\S+) (\d+),?/g,
      '192.0.2.1 - - [30/Dec/2026:10:00:00 +0000] "GET $1 HTTP/1.1" $2 5 "-" "Bot"\n',
    ),
    [],
    ["/a", "/c", "/d"],
  ],
])("statuses: %s", async (_, input, args, paths) => {
  expect((await built(input, "--base", "a.test", ...args)).locs).toEqual(onSite(...paths));
});

test("from our own page CSV, only pages that can be indexed where they are", async () => {
  const { origin } = await site({ ...shop(), "/moved": redirect("/about") });
  const input = "/about\n/moved\n/gone\n/pricing\n/shop/shoes";
  const { stdout } = await canicrawl(["page", "--urls", "-", "--origin", origin, "--format", "csv"], { input });
  expect(await built(stdout)).toMatchObject({
    locs: [`${origin}/about`],
    unindexable: [{ cause: "redirect" }, { cause: "http-error" }, { cause: "noindex" }, { cause: "blocked-by-robots" }],
  });
});

test("a source sitemap's extensions and hints are kept, whatever their prefixes", async () => {
  const google = "http://www.google.com/schemas/sitemap";
  const source = urlset([
    `<loc>https://a.test/</loc><i:image xmlns:i="${google}-image/1.1"><i:loc>https://a.test/é?a&amp;b</i:loc></i:image>
     <link xmlns="http://www.w3.org/1999/xhtml" rel="alternate" hreflang="de" href="https://a.test/de?&quot;"/>
     <priority>0.5</priority><changefreq>Daily</changefreq>`,
    `<loc>https://a.test/b</loc><priority>high</priority><p:map xmlns:p="urn:p" p:a="1"><![CDATA[<b>]]></p:map>`,
  ]);
  const { xml, notices, cwd } = await built(source);
  expect(xml.split("\n").slice(2, 4)).toEqual([
    '  <url><loc>https://a.test/</loc><changefreq>daily</changefreq><priority>0.5</priority><image:image><image:loc>https://a.test/é?a&amp;b</image:loc></image:image><xhtml:link rel="alternate" hreflang="de" href="https://a.test/de?&quot;"></xhtml:link></url>',
    '  <url><loc>https://a.test/b</loc><map xmlns="urn:p" xmlns:p="urn:p" p:a="1">&lt;b&gt;</map></url>',
  ]);
  expect(notices).toEqual([
    expect.stringMatching(/^1 URL keeps tags that the sitemap check rejects.* do not include that page itself/),
    "Dropped from the source sitemap: an invalid <priority>.",
  ]);
  expect(
    (await canicrawlJson(["sitemap", "check", "out/sitemap.xml", "--ignore", "invalid-hreflang"], { cwd })).findings,
  ).toEqual([]);
  expect((await built(xml)).xml).toBe(xml);
});

test("a URL stays the same URL", async () => {
  const { locs } = await built(
    "/a?b[]=1|2\n/a?b%5B%5D=1|2\n/c?d&amp;e\n/100%\n/100%25\n/my file.pdf",
    "--base",
    "a.test",
  );
  expect(locs).toEqual(onSite("/a?b[]=1|2", "/a?b%5B%5D=1|2", "/c?d&amp;e", "/100%25", "/my%20file.pdf"));
});

const many = (origin, length) => Array.from({ length }, (_, n) => `${origin}/${n}\n`).join("");

test("the base or the bulk of the list decides the site, wherever the other rows stand", async () => {
  const input = `${many("http://a.test", 3000)}${many("https://a.test", 30_000)}/0\n/path`;
  expect(await built(input)).toMatchObject({
    origin: "https://a.test",
    urls: 30_001,
    duplicates: 1,
    skippedCount: 3000,
  });
  expect(await built(`${many("http://a.test", 9000)}https://a.test/`, "--base", "a.test")).toMatchObject({
    locs: ["https://a.test/"],
    skippedCount: 9000,
  });
  expect((await built(many("https://a.test", 2), "--base", "cdn.test")).notices).toEqual([
    expect.stringMatching(/URLs are on https:\/\/a.test, and the files on https:\/\/cdn.test/),
  ]);
});

test.each([
  [many("https://b.test", 2) + many("https://a.test", 3), [], /--base https:\/\/a.test or --base https:\/\/b.test/],
  [many("http://www.a.test", 2), ["--base", "a.test"], /no URL is on https:\/\/a.test.*--base http:\/\/www.a.test/],
  [`https://b.test/\n${many("", 50)}`, [], /paths with no site.*--base/],
  ["URL,Status Code\nhttps://a.test/,404", [], /No URL is left to list: 1 not indexable/],
])("it stops where the site is unclear, or nothing is left (%#)", async (input, args, cause) => {
  expectRefusal(await build(folder(), input, ...args), cause);
});

test("an index in --out is read through its parts, wherever they lie in the folder", async () => {
  const posts = numbered(6, (n) => `/en/p${n}`);
  const { origin, routes } = await site({
    "/": page("home", posts),
    ...Object.fromEntries(posts.map((p) => [p, page(p)])),
  });
  const files = {
    "out/sitemap.xml": sitemapIndex([`${origin}/en/sitemap.xml`, `${origin}/maps/wp%20posts.xml.gz`]),
    "out/en/sitemap.xml": urlset(posts.slice(1).map((path) => origin + path)),
    "out/wp posts.xml.gz": gzipSync(urlset([`<loc>${origin}${posts[0]}</loc><priority>0.9</priority>`])),
  };
  const run = (cwd, ...args) => canicrawl(["sitemap", "build", "--site", origin, "--out", "out", ...args], { cwd });
  const [sound, emptied, partial] = [files, files, { "out/sitemap.xml": files["out/sitemap.xml"] }].map(folder);
  await run(sound);
  expect(read(sound).toString()).toContain("<priority>0.9");
  expectRefusal(await run(partial), /2 URLs of the present index .* \S+\/en\/sitemap.xml and/);
  expect((await run(partial, "--without", "/*.xml*")).code).toBe(0);

  for (const path of posts) delete routes[path];
  expectRefusal(await run(emptied), /6 URLs can no longer be indexed/);
  expect(read(emptied).toString()).toBe(files["out/sitemap.xml"]);
});

test("a part that no index named is kept when it is replaced", async () => {
  const cwd = folder({ "out/sitemap-1.xml.gz": "mine" });
  const run = async () => (await build(cwd, "https://a.test/\n", "--gzip")).stderr;
  expect(await run()).toMatch(/kept as sitemap-1.previous.xml.gz/);
  expect(readFileSync(join(cwd, "out/sitemap-1.previous.xml.gz"), "utf8")).toBe("mine");
  expect(await run()).toBe("");
});

test("a sitemap with comments is copied before it is replaced, and only once", async () => {
  const old = "<urlset><!-- /xmas/ comes back in November --></urlset>";
  const cwd = folder({ "urls.txt": "https://a.test/\n", "out/sitemap.xml": old });
  const build = () => canicrawl(["sitemap", "build", "urls.txt", "--out", "out"], { cwd });
  expect((await build()).stderr).toMatch(/had comments, so that file is kept as sitemap.previous.xml/);
  await build();
  expect(readdirSync(join(cwd, "out")).sort()).toEqual(["sitemap.previous.xml", "sitemap.xml"]);
  expect(readFileSync(join(cwd, "out/sitemap.previous.xml"), "utf8")).toBe(old);
});

test.each([
  [redirect("/", 302), ["sitemap.previous.xml", "sitemap.xml"]],
  [{ status: 410 }, ["sitemap.xml"]],
])("a sitemap is copied if it has tags for a URL that is left out for now (%#)", async (sale, names) => {
  const { origin } = await site({ "/": page("home"), "/sale": sale });
  const old = urlset([`${origin}/`, `<loc>${origin}/sale</loc><priority>0.9</priority>`]);
  const cwd = folder({ "out/sitemap.xml": old });
  await canicrawl(["sitemap", "build", "--site", origin, "--out", "out"], { cwd });
  expect(readdirSync(join(cwd, "out")).sort()).toEqual(names);
  expect(read(cwd, names[0]).toString() === old).toBe(names.length === 2);
});
