import { expect, test } from "vitest";
import { runJob } from "../../../src/jobs/job.ts";
import { sitemapCheckJob } from "../../../src/jobs/sitemap/check.ts";
import { auditOf, linked, listed, many, memoryWeb, SITE } from "../../support/memory.js";
import { html, numbered, page, urlset } from "../../support/site.js";

const raw = (body) => ({ ...html(), body });
const siteOf = (pages, body, others = 0) =>
  linked({ ...many(pages, "/p", (path) => ({ ...html(), body: body(path) })), ...many(others, "/q") });
const sameText = (path) => `<title>${path}</title><img src="/logo.png"><p>We are working on something new`;
const found = async (routes) => (await auditOf(routes)).findings.find(({ id }) => id === "placeholder-pages");

test("most pages having one text under their own titles, or a holding page's title, is a warning", async () => {
  expect((await found(siteOf(4, sameText))).message).toBe(
    "4 of the 5 pages that are open to search have the same text, so they are probably not the site's own.",
  );
  expect((await found(siteOf(4, (path) => `<title>Coming soon</title><p>${path}`))).message).toMatch(
    /^4 of the 5 pages that are open to search have a title like "Coming soon"/,
  );
});

test("a few such pages, or a gallery, are not", async () => {
  expect(await found(siteOf(2, sameText))).toBeUndefined();
  expect(await found(siteOf(4, sameText, 3))).toBeUndefined();
  expect(await found(siteOf(9, (path) => `<title>${path}</title><img src="${path}.jpg"><p>Next`))).toBeUndefined();
});

test("a page of no bytes is a soft 404", async () => {
  const { states, pages } = await auditOf(siteOf(1, () => ""));
  expect([states["/p0"], pages[1].summary]).toEqual(["soft-404", expect.stringMatching(/is empty/)]);
});

test.each([
  ["Site under maintenance", "error-page"],
  ["We'll be back soon!", "error-page"],
  ["Maintenance mode", "holding-page"],
  ["Website is temporarily unavailable", "holding-page"],
])("a home page titled %s gets %s", async (title, wanted) => {
  const { findings } = await auditOf({ "/": { ...html(), body: `<title>${title}</title><p>Sorry` } });
  expect(findings.map(({ id }) => id)).toContain(wanted);
});

test("one short notice with no links on most pages is a warning, though it quotes an id", async () => {
  const notice = (path) => `<title>Abgelehnt</title><p>Your support ID is ${path}`;
  expect((await found(siteOf(4, notice))).message).toMatch(/^4 of the 5 .* one short notice, titled "Abgelehnt"/);
  expect(await found(siteOf(4, (path) => `${notice(path)}<a href="/">Home</a>`))).toBeUndefined();
});

test("a home page whose links may not be followed has no tick", async () => {
  expect((await auditOf({ "/": html('<meta name="robots" content="nofollow">', '<a href="/a">a</a>') })).mark).toBe(
    "!",
  );
});

test("nor with a sitemap, since no link then reaches any page", async () => {
  const home = html('<meta name="robots" content="nofollow">', '<a href="/p0">a</a>');
  expect((await auditOf({ ...listed(many(1, "/p")), "/": home })).mark).toBe("!");
});

test("five notices with no links are a warning among any number of pages that have links", async () => {
  const notices = (length) => many(length, "/p", (path) => raw(`<title>Abgelehnt</title><p>Your ID is ${path}`));
  const others = many(20, "/q", (path) => page(path, ["/"]));
  expect((await found(linked({ ...notices(5), ...others }))).count).toBe(5);
  expect(await found(linked({ ...notices(4), ...others }))).toBeUndefined();
});

const MENU = numbered(6, (n) => `<a href="/p${n}">The chapter numbered ${n}</a>`).join("");
const FOOTER = "<footer>All that is here was written by the people who make the kettles.</footer>";
const framed = (content, folder = "/p") =>
  linked(many(6, folder, (path) => raw(`<title>${path}</title>${MENU}<main>${content(path)}</main>${FOOTER}`)));
const story = (path) => `The story of ${path} is long enough to be a sentence of its own.`;
const bare = async (routes) => (await auditOf(routes)).findings.find(({ id }) => id === "no-own-text");

test.each([
  ["only their headings", (path) => `<h1>${path}</h1><div></div>`],
  ["only a byline", (path) => `<h1>${path}</h1>Posted on December 1${path.at(-1)}, 2026 in <a href="/">News</a>`],
  ...[
    (day) => `Posted <time>${day % 2 ? "May" : "December"} ${day}, 2026</time> in`,
    (day) => `Publicado el ${day} de ${day % 2 ? "mayo" : "diciembre"} de 2026 en`,
    (day) => `2026-12-${day + 10}`,
  ].map((byline) => [
    `one notice in any language, and ${byline(1)}`,
    (path) =>
      `<h1>${path}</h1><p>Dieser Inhalt ist nur für Mitglieder. Bitte melde dich an, um ihn ganz zu lesen.</p> ${byline(path.at(-1) * 3 + 1)}`,
  ]),
  ["only a link to the next", (path) => `<div></div><a href="${path}">Next: ${path}</a>`],
  ["a server's error under their headings", (path) => `<h1>${path}</h1><p>The database did not answer`],
  ["a notice in place of their text", (path) => `<h1>${path}</h1><p>Dieser Inhalt ist passwortgeschützt.`],
])("pages that keep their menus, but have %s, get no tick", async (_, content) => {
  expect(await bare(framed(content))).toMatchObject({
    severity: "warning",
    count: 6,
    message:
      "6 of the 7 pages that are open to search have no text of their own, apart from a heading, a date and links.",
  });
  const { env } = memoryWeb(listed(framed(content)));
  expect(await runJob(sitemapCheckJob, { source: SITE, pages: 20 }, env)).toMatchObject({ mark: "!", identical: 6 });
});

test.each([
  ["a few words", (path) => `<h1>${path}</h1><p>£${path.at(-1)}`],
  ["a sentence after a link", (path) => `<h1>${path}</h1><a href="/">By us</a><p>${story(path)}`],
  ["a sentence and no heading", story],
  ["a long text", (path) => story(path).repeat(40)],
  ["an image", (path) => `<h1>${path}</h1><img src="${path}.jpg">`],
  ["a video", (path) => `<h1>${path}</h1><iframe src="https://video.test${path}"></iframe>`],
  [
    "a list of links",
    (path) => `<h1>${path}</h1>${numbered(8, (n) => `<a href="https://b.test${path}/${n}">${n}</a>`)}`,
  ],
])("a page with %s of its own is no placeholder", async (_, content) => {
  expect(await bare(framed(content))).toBeUndefined();
});

test("a tag's page is only links by design", async () => {
  expect(await bare(framed((path) => `<h1>${path}</h1><a href="/">A post</a>`, "/tags/"))).toBeUndefined();
});

test("a main element with only its heading is enough, however small the template", async () => {
  expect(
    (await bare(linked(many(4, "/p", (path) => raw(`<title>${path}</title><main><h1>${path}</h1></main>`))))).count,
  ).toBe(4);
});

const BLOCK = (path) =>
  raw(
    `<title>Abgelehnt</title><p>Die angeforderte Adresse wurde abgelehnt. Bitte wenden Sie sich an Ihren Administrator, und nennen Sie diese Kennung: ${path}`,
  );

test("one notice on every page is a warning, though the home page has it too", async () => {
  expect((await found({ ...listed(many(4, "/p", BLOCK)), "/": BLOCK("/") })).count).toBe(5);
});

test("a listed page with none of the site's template is a warning in any language, and an unlisted demo is not", async () => {
  const styled = (path) => page(path, ["/"], '<link rel="stylesheet" href="https://b.test/a.css">');
  const site = many(4, "/q", styled);
  expect(await found(listed({ ...site, "/a": BLOCK("/a") }))).toMatchObject({ occurrences: [{ url: `${SITE}/a` }] });
  expect(await found(linked({ ...site, "/a": BLOCK("/a") }))).toBeUndefined();
});

test.each(["Request Rejected", "Access Denied", "Wartungsarbeiten", "Site en maintenance"])(
  "a short page with no links that is titled %s is no page of the site's",
  async (title) => {
    const { findings } = await auditOf(linked({ "/a": raw(`<title>${title}</title><p>7`) }));
    expect(findings.map(({ id }) => id)).toContain("holding-page");
  },
);

test("one section's pages may lose their text, but those that list other pages never had any", async () => {
  const framedAs = (path, content) =>
    raw(`<title>${path}</title>${MENU}<main><h1>${path}</h1>${content}</main>${FOOTER}`);
  const posts = {
    ...many(6, "/p", (path) => framedAs(path, story(path))),
    ...many(14, "/posts/", (path) => framedAs(path, story(path))),
  };
  const withSection = (content) => ({ ...posts, ...many(5, "/zutaten/", (path, n) => framedAs(path, content(n))) });
  const check = (routes) => runJob(sitemapCheckJob, { source: SITE, pages: 50 }, memoryWeb(listed(routes)).env);

  const emptied = withSection(() => "");
  expect(await bare(linked(emptied))).toMatchObject({ count: 5, message: expect.stringContaining("under /zutaten/") });
  expect((await check(emptied)).identical).toBe(5);
  const lists = withSection((n) => `<a href="/posts/${n}">A post</a>`);
  expect(await bare(linked(lists))).toBeUndefined();
  expect((await check(lists)).identical).toBe(0);
});

test("an emptied page's link to its translation does not make it a list", async () => {
  const version = (path, other, content) =>
    raw(
      `<title>${path}</title><link rel="alternate" hreflang="de" href="${SITE}${other}">${MENU}<a href="${other}">Deutsch</a><main><h1>${path}</h1>${content}</main>${FOOTER}`,
    );
  const routes = {
    ...many(5, "/en/", (path, n) => version(path, `/de/${n}`, "")),
    ...many(9, "/de/", (path) => version(path, path, story(path))),
  };
  expect((await bare(linked(routes))).count).toBe(5);
});

const article = (seed) => `<p>${numbered(150, (n) => `word${(n * 7919 + seed * 104729) % 99991}`).join(" ")}</p>`;
const post = (path, content) =>
  raw(
    `<title>${path}</title>${MENU}<main><h1>Post ${path}</h1>${content} Posted May ${path.slice(-1)}, 2026 in <a href="/category/news/">News</a></main>${FOOTER}`,
  );
const blog = (content, length = 5) => ({
  "/category/news/": page("news"),
  ...many(8, "/p", (path, n) => post(path, article(n + 1))),
  ...many(length, "/q", (path) => post(path, content(path))),
});
const inSitemapCheck = async (routes) =>
  (await runJob(sitemapCheckJob, { source: SITE, pages: 50 }, memoryWeb(listed(routes)).env)).identical;

test("five posts that show one article under their own titles and dates are placeholders", async () => {
  const same = () => article(50);
  expect([(await found(listed(blog(same))))?.count, await inSitemapCheck(blog(same))]).toEqual([5, 5]);
  const sound = [
    blog(same, 2),
    blog((path) => `<img src="${path}.png">${same()}`),
    blog((path) => same() + article(60 + Number(path.at(-1)))),
  ];
  for (const routes of sound) expect(await found(listed(routes))).toBeUndefined();
});

test("five emptied posts are seen among any number of others, but not five that each have a recording", async () => {
  expect([(await bare(listed(blog(() => ""))))?.count, await inSitemapCheck(blog(() => ""))]).toEqual([5, 5]);
  for (const routes of [blog(() => "", 4), blog((path) => `<audio src="${path}.mp3"></audio>`, 12)])
    expect(await bare(listed(routes))).toBeUndefined();
});

test("pages of one text are no copies where a sitemap names them as versions, and a copy's canonical is not denied", async () => {
  const version = (path) => page("same", [], `<link rel="canonical" href="${SITE}${path}">`);
  const routes = linked({ "/en/": version("/en/"), "/de/": version("/de/") });
  const alternates = ["en", "de"].map(
    (code) =>
      `<x:link xmlns:x="http://www.w3.org/1999/xhtml" rel="alternate" hreflang="${code}" href="${SITE}/${code}/"/>`,
  );
  const sitemap = urlset(["en", "de"].map((code) => `<loc>${SITE}/${code}/</loc>${alternates.join("")}`));
  expect((await auditOf({ ...routes, "/sitemap.xml": sitemap })).indexable).toBe(3);
  expect((await auditOf(routes)).pages[1]).toMatchObject({
    state: "duplicate",
    searchConsole: "Duplicate, Google chose different canonical than user",
  });
});

test("one shorter page beside them does not hide five that are alike", async () => {
  const routes = { ...blog(() => "<p>Error 2002: the connection was refused.</p>"), "/r0": post("/r0", "") };
  expect((await bare(listed(routes)))?.count).toBe(5);
});

test("articles with a holding page's title are no placeholders", async () => {
  const article = (path) =>
    `<title>Maintenance</title><h1>Maintenance</h1><p>${`Oil the part at ${path}. `.repeat(90)}`;
  expect(await found(siteOf(4, article))).toBeUndefined();
});

test("bare lines under the home page's title are notices where other pages have links", async () => {
  const bare = (path) => ({ ...page(path), body: `<title>Kettles</title><p>Could not load ${path}` });
  const routes = linked({ ...many(5, "/p", bare), ...many(6, "/q", (path) => page(path, ["/"])) });
  expect((await found(routes)).message).toMatch(/^5 of the 12 pages .* one short notice/);
});

test.each([
  (title) => `To read “${title}” you need an active plan. Choose one today, and get all of our guides.`,
  (title) => `Thanks for reading! If you liked ${title}, share it with your friends.`,
])("a pitch that quotes each post's title is no text of its own (%#)", async (pitch) => {
  const post = (path) => ({
    headers: { "content-type": "text/html" },
    body: `<title>Post ${path}</title><a href="/">Home</a><main><h1>Post ${path}</h1><p>${pitch(`Post ${path}`)}</p></main>`,
  });
  expect((await auditOf(linked(many(8, "/p", post)))).findings.map(({ id }) => id)).toContain("no-own-text");
});

test.each([
  ["one text", (path) => `<title>${path}</title><a href="/">Home</a><h1>Roses</h1><p>They want sun.`, 3, "!"],
  ["one text", (path) => `<title>${path}</title><a href="/">Home</a><h1>Roses</h1><p>They want sun.`, 2, "✓"],
  [
    "a holding page's title",
    (path) => `<title>Coming soon</title><a href="/">Home</a><h1>${path}</h1><p>${path}`,
    3,
    "!",
  ],
  [
    "one article",
    (path) =>
      `<title>${path}</title><a href="/">Home</a><main><h1>${path}</h1><p>${numbered(30, story).join(" ")}</p></main>`,
    3,
    "!",
  ],
])("audit and sitemap check agree on listed pages with %s (%#)", async (_, body, pages, mark) => {
  const routes = { ...many(pages, "/p", (path) => raw(body(path))), ...many(12, "/q") };
  const site = { ...listed(routes), ...linked(routes) };
  const checked = await runJob(sitemapCheckJob, { source: SITE, pages: 20 }, memoryWeb(site).env);
  expect([(await auditOf(site)).mark, checked.mark]).toEqual([mark, mark]);
});
