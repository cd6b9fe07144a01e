import { expect, test } from "vitest";
import { ids, star } from "../support/fixtures.js";
import { auditOf, crawlOf, DROP, fileOf, linked, listed, many } from "../support/memory.js";
import { page, redirect } from "../support/site.js";

/** Every page gives `failure` once `served` of them have been asked for. */
function failingAfter(served, failure, routes = linked(many(100, "/post/"))) {
  let asked = 0;
  return Object.fromEntries(
    Object.entries(routes).map(([path, route]) => [path, () => (asked++ < served ? route : failure)]),
  );
}

test.each([
  [{ status: 502 }, null],
  [{ status: 500 }, null],
  [{ status: 403 }, null],
  [DROP, "no-answer"],
])("a section that gives %j does not end the crawl", async (failure, stoppedBy) => {
  const { extent, states, requests } = await crawlOf(linked({ ...many(30, "/a-", () => failure), ...many(5, "/b-") }));
  expect([extent.checked, extent.stoppedBy, states["/b-4"]]).toEqual([36, stoppedBy, "indexable"]);
  expect(requests.filter((path) => path === "/")).toHaveLength(3);
});

test("failures that are not in a row, and pages that we may not or did not ask for, cause no further request", async () => {
  const routes = {
    ...many(30, "/a-", (path, n) => (n % 12 === 11 ? page(path) : { status: 502 })),
    ...many(13, "/x-"),
    ...many(13, "/ours-"),
    ...many(13, "/out-", (path) => redirect(`https://b.test${path}`)),
  };
  const { requests } = await crawlOf({
    ...linked(routes),
    "/robots.txt": `${star("Disallow: /x-")}User-agent: canicrawl\nDisallow: /ours-`,
  });
  expect(new Set(requests).size).toBe(requests.length);
});

test.each([
  [{ status: 502 }, "down"],
  [DROP, "down"],
  [{ status: 403 }, "turned-away"],
  [{ status: 429 }, "turned-away"],
  [{ fails: "challenged" }, "turned-away"],
])("a site that then gives %j for a page that worked is %s, live and in its snapshot", async (failure, stoppedBy) => {
  const live = await auditOf(failingAfter(30, failure));
  expect([live.stoppedBy, live.outcome, live.counts.judged + live.counts.unjudged]).toEqual([
    stoppedBy,
    "incomplete",
    101,
  ]);
  expect(live.checked).toBeLessThan(45);
  const { pages, counts } = await auditOf({}, { target: live.snapshot });
  expect({ pages, counts }).toEqual({ pages: live.pages, counts: live.counts });
});

test("a firewall that starts near the end is noticed, and its refusals are not the site's", async () => {
  const { extent, states, omissions } = await crawlOf(failingAfter(98, { status: 403 }));
  expect([extent.stoppedBy, new Set(Object.values(states))]).toEqual(["turned-away", new Set(["indexable"])]);
  expect(omissions).toMatchObject([
    {
      kind: "unjudged",
      count: 3,
      examples: ["https://a.test/post/97", "https://a.test/post/98", "https://a.test/post/99"],
    },
  ]);
});

test.each([[{ status: 406 }], [{ status: 404 }], [redirect("/", 302)], [page("One moment, please")]])(
  "a firewall that answers every page with %j is known for one, and nothing is held against the site",
  async (refusal) => {
    const { extent, states } = await crawlOf(failingAfter(30, refusal));
    expect([extent.stoppedBy, extent.checked, new Set(Object.values(states))]).toEqual([
      "turned-away",
      30,
      new Set(["indexable"]),
    ]);
  },
);

test("a firewall's page is known though it quotes another id each time", async () => {
  let [asked, id] = [0, 0];
  const refusal = () => ({ ...page(""), body: `<title>Request Rejected</title><p>Your support ID is ${++id * 7919}` });
  const routes = Object.entries(linked(many(100, "/post/"))).map(([path, route]) => [
    path,
    () => (asked++ < 30 ? route : refusal()),
  ]);
  expect((await crawlOf(Object.fromEntries(routes))).extent).toMatchObject({ stoppedBy: "turned-away", checked: 30 });
});

test.each([[{ status: 404 }], [redirect("/")], [page("Sold out")]])(
  "a long run of %j on a site that still answers is the site's own",
  async (route) => {
    expect((await crawlOf(linked(many(30, "/a-", () => route)))).extent).toMatchObject({ checked: 31, complete: true });
  },
);

test("a private page is the site's own answer, even if the last check fails", async () => {
  const { extent, states } = await crawlOf(failingAfter(2, DROP, linked({ "/admin": { status: 401 } })));
  expect([extent.complete, states["/admin"]]).toEqual([true, "http-error"]);
});

test("with no page that worked, errors are an outage and a login is not", async () => {
  const all = (route) => ({ ...listed(many(40, "/post/", () => route)), "/": route });
  expect((await crawlOf(all({ status: 503 }))).extent).toMatchObject({ stoppedBy: "down", checked: 12 });
  expect((await crawlOf(all({ status: 401 }))).extent).toMatchObject({ stoppedBy: null, checked: 41 });
});

test("a home page that gives no answer is unjudged, and no finding", async () => {
  const { outcome, counts, findings } = await auditOf({ "/": DROP });
  expect([outcome, counts, ids(findings).includes("home-not-indexable")]).toEqual([
    "incomplete",
    { judged: 0, setAside: 0, unjudged: 1 },
    false,
  ]);
});

test("an early snapshot, which has no second request, still tells an outage from a whole crawl", async () => {
  const early = ({ lines }) => {
    const kept = lines.filter((line) => !/ #\d+"|"type":"end"/.test(line));
    return { target: fileOf(`${kept.join("")}{"type":"end","records":${kept.length - 1}}\n`) };
  };
  const chain = {
    "/": page("home", ["/0"]),
    ...many(40, "/", (path, n) => page(path, [`/${n + 1}`, ...Object.keys(many(n === 0 ? 400 : 0, "/s/"))])),
  };
  const down = await auditOf({ ...failingAfter(20, DROP, { ...chain, ...many(400, "/s/") }) });
  expect((await auditOf({}, early(down))).stoppedBy).toBe("down");
  expect((await auditOf({}, early(await auditOf(linked(many(20, "/a-", () => ({ status: 500 }))))))).stoppedBy).toBe(
    null,
  );
});

test("a site that answers 500 for a page that worked is down, and so is one that never gave an answer", async () => {
  expect((await crawlOf(failingAfter(30, { status: 500 }))).extent.stoppedBy).toBe("down");
  const silent = { ...listed(many(40, "/post/", () => DROP)), "/": { status: 404 } };
  expect((await crawlOf(silent)).extent.stoppedBy).toBe("down");
});

test("long pages that share a title are not taken for one answer", async () => {
  const article = (path) => ({ ...page(""), body: `<title>News</title><p>${path.padEnd(1000, "x")}` });
  const { requests } = await crawlOf(linked(many(30, "/post/", article)));
  expect(new Set(requests).size).toBe(requests.length);
});
