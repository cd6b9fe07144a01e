import { expect, test } from "vitest";
import {
  addToTally,
  isToRender,
  NO_RENDERING,
  renderPlan,
  scriptsMatter,
  showsScriptsMatter,
} from "../../src/crawl/render-plan.ts";

const rendered = (...findings) => ({ basis: "rendered", rendering: { ran: true }, findings });
const changed = (cause) => ({ id: "changed-by-script", cause });
const unrendered = (why) => ({ basis: "served", rendering: { ran: false, why }, findings: [] });

test("only --render counts as asking for it", () => {
  expect([true, undefined, false].map((render) => renderPlan(render, "shells"))).toEqual([
    { pages: "all", isAskedFor: true, hasScreenshot: false },
    { pages: "shells", isAskedFor: false, hasScreenshot: false },
    undefined,
  ]);
});

test("for a crawler that runs no scripts, a page is drawn only for its picture", () => {
  const isDrawn = (hasScreenshot) => isToRender({}, { pages: "all", hasScreenshot }, { runsScripts: false });
  expect([isDrawn(true), isDrawn(false)]).toEqual([true, false]);
});

test.each([
  [rendered(changed("canonical")), true],
  [rendered(changed("title")), false],
  [rendered({ id: "head-ended", cause: "canonical" }), false],
  [rendered({ id: "app-shell" }), true],
  [{ basis: "served", findings: [{ id: "app-shell" }] }, false],
])("whether a page shows that the rest must be rendered (%#)", (page, matters) => {
  expect(showsScriptsMatter(page)).toBe(matters);
});

test("the tally counts changes that matter, and keeps the first reason for not rendering", () => {
  const pages = [
    rendered(changed("title"), changed("links")),
    rendered(changed("title")),
    rendered({ id: "missing-h1" }),
    rendered(),
  ];
  const tally = pages.reduce(addToTally, NO_RENDERING);
  const partial = [unrendered(null), unrendered("first"), unrendered("second")].reduce(addToTally, tally);
  expect(partial).toEqual({ rendered: 4, changed: 1, unrendered: 3, why: "first", shells: 0 });
  expect([scriptsMatter(tally), scriptsMatter(partial)]).toEqual([false, true]);
});
