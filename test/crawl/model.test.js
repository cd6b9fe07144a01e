// Whole sites over loopback, held against a model that knows each page's true state.

import fc from "fast-check";
import { expect, test } from "vitest";
import { auditJob } from "../../src/jobs/audit/job.ts";
import { runJob } from "../../src/jobs/job.ts";
import { siteSitemapJob } from "../../src/jobs/sitemap/from-site.ts";
import { runOnNetwork } from "../../src/node/run.ts";
import { fileOf, folderOf, pathIn, statesByPath } from "../support/memory.js";
import { startSite } from "../support/site.js";
import { buildSite, delivered, deliveries, filesOf, sitePlans } from "../support/site-model.js";

const RUNS = { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 3) };

/** Serves a generated site, and runs `job` on it. */
async function onSite(plan, delivery, job, input = {}) {
  const [model, server] = [buildSite(plan), await startSite()];
  const { routes, hit, stop } = delivered(model, delivery, server.origin);
  Object.assign(server.routes, routes);
  const [target, lines] = [server.origin + model.base, []];
  const options = { client: { typed: [target], allowPrivate: true }, stop, rows() {} };
  const result = await runOnNetwork(job, { target, record: (line) => lines.push(line), ...input }, options)
    .catch((error) => ({ error }))
    .finally(server.close);
  return { model, hit, result, origin: server.origin, snapshot: fileOf(lines.join("")) };
}

/** A page that answered with an error is in that state, and a copy is known for one only beside its original. */
function statesAllowed({ path, state, kind, original }, seen, hit, { fault }) {
  const failed = hit.has(path) && fault === "fails" ? ["http-error"] : [];
  const alone = kind === "copy" && seen[original.path] !== "indexable" ? ["indexable", "duplicate"] : [];
  return [state, "unknown", ...failed, ...alone];
}

test("every state is right or unknown, the counts add up, and a tick means that nothing is wrong", async () => {
  const marks = new Set();
  const property = fc.asyncProperty(sitePlans(), deliveries, async (plan, delivery) => {
    const { model, hit, result } = await onSite(plan, delivery, auditJob);
    const seen = statesByPath(result.pages);
    for (const [path, state] of Object.entries(seen)) {
      const page = model.pages.find((each) => each.path === path);
      expect(statesAllowed(page, seen, hit, delivery), path).toContain(state);
    }
    const { judged, setAside, unjudged } = result.counts;
    const others = result.omissions.filter(({ unit }) => unit !== "URL").reduce((sum, { count }) => sum + count, 0);
    expect(judged + setAside + unjudged - others).toBe(result.known);
    expect(judged).toBe(Object.values(seen).filter((state) => state !== "unknown").length);

    const isSound = model.faults.length + hit.size === 0;
    expect(result.mark === "✓", `${model.faults} ${[...hit]} ${result.findings.map(({ id }) => id)}`).toBe(isSound);
    if (result.complete && hit.size === 0 && plan.robots !== "fails")
      expect(seen).toEqual(Object.fromEntries(model.pages.map(({ path, state }) => [path, state])));
    if (unjudged > 0) expect(result.outcome).not.toBe("clean");
    marks.add(result.mark);
  });
  await fc.assert(property, RUNS);
  expect(marks.size).toBe(3);
});

test("a snapshot gives what the live crawl gave, whatever went wrong in it", async () => {
  const property = fc.asyncProperty(
    sitePlans(),
    deliveries,
    fc.constantFrom(500, 8),
    async (plan, delivery, maxPages) => {
      const { result: live, snapshot } = await onSite(plan, delivery, auditJob, { maxPages });
      const saved = await runJob(auditJob, { target: snapshot });
      // Requests that were under way at a cancellation may have ended before the snapshot did.
      if (live.stoppedBy === "user")
        return expect([saved.stoppedBy, saved.outcome === "clean"]).toEqual(["user", false]) && undefined;
      const brief = ({ pages, findings, counts, mark, stoppedBy }) => ({ pages, findings, counts, mark, stoppedBy });
      expect(brief(saved)).toEqual(brief(live));
    },
  );
  await fc.assert(property, RUNS);
});

test("a folder gives each page the state that it has live", async () => {
  const property = fc.asyncProperty(sitePlans({ forFolder: true }), async (plan) => {
    const { model, result: live, origin } = await onSite({ ...plan, base: "/" }, { fault: "none" }, auditJob);
    const built = await runJob(auditJob, { target: folderOf(filesOf(model, origin)), as: origin });
    const brief = ({ pages, counts, mark }) => [statesByPath(pages), counts, mark];
    expect(brief(built)).toEqual(brief(live));
  });
  await fc.assert(property, RUNS);
});

test("a sitemap from a crawl lists exactly the pages that can be indexed, or is not written", async () => {
  const written = [];
  const property = fc.asyncProperty(sitePlans(), deliveries, async (plan, delivery) => {
    let xml;
    const save = (_, bytes) => (xml = Buffer.from(bytes).toString());
    const { model, hit, result } = await onSite(plan, delivery, siteSitemapJob, { save });
    written.push(xml !== undefined);
    if (result.error) {
      expect([xml, result.error.name]).toEqual([undefined, "CanicrawlError"]);
      expect(model.faults.length + hit.size, result.error.message).toBeGreaterThan(0);
    } else
      expect(
        xml
          .match(/(?<=<loc>)[^<]*/g)
          .map(pathIn)
          .sort(),
      ).toEqual(model.pages.flatMap(({ path, state }) => (state === "indexable" ? path : [])).sort());
  });
  await fc.assert(property, RUNS);
  expect(new Set(written).size).toBe(2);
});
