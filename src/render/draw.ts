// Opens a page, waits until it has settled, and reads it.

import { setTimeout as sleep } from "node:timers/promises";
import { RENDER_LIMITS } from "../core/limits.ts";
import { UNAVAILABLE_FEATURES } from "../page/facts.ts";
import { fillsPage, type Outline, placeholderOf } from "../page/placeholder.ts";
import type { Loader, RenderOptions, RenderResult } from "../site/browser.ts";
import { postponeTimers, stepClock } from "./clock.ts";
import type { Session } from "./devtools.ts";
import { ASKED_FOR, NEXT_FRAME, READ_PAGE } from "./in-page.ts";
import { Tab } from "./tab.ts";
import { within } from "./within.ts";

interface DomResult {
  html: string;
  location: string;
  outline: Outline;
}

const POLL_MS = 15;
/** A worker that is busy for longer is not waited for again. */
const WORKER_MS = 3000;
/** Time allowed for reading the DOM after the page has timed out. */
const READ_DOM_MS = 3000;
/** Extra real-time waits for work that is neither a request nor a timer, such as an animation or WebAssembly. */
const EXTRA_WAIT = { turns: 10, turnMs: 300 };

async function untilQuiet(tab: Tab): Promise<void> {
  const { traffic } = tab;
  for (let polledAt = performance.now(); !traffic.movedTo; await sleep(POLL_MS)) {
    const sincePolled = performance.now() - polledAt;
    polledAt += sincePolled;
    if (traffic.isHeldBack) await tab.evaluate(postponeTimers(sincePolled), "in the page");
    // Wait for workers and the next frame, since a busy page may be about to send another request.
    else if (!traffic.isLoading) await within(WORKER_MS, tab.workersIdle()).then(() => tab.evaluate(NEXT_FRAME));
    if (traffic.isQuiet) return;
  }
}

/** The clock is never moved while a request is under way, or the page would take that for a time-out. */
async function runClock(tab: Tab, ms: number): Promise<void> {
  const { traffic } = tab;
  for (let left = ms; left > 0 && !traffic.movedTo; ) {
    const { requests } = traffic;
    const moved = await tab.evaluate<number>(stepClock(left), "in the page");
    left -= Math.max(1, Number(moved) || left);
    if (traffic.requests === requests && left > 0) continue;
    const waitedFrom = performance.now();
    await untilQuiet(tab);
    left -= Math.min(performance.now() - waitedFrom, left / 10);
  }
}

function contentOf(dom: DomResult | undefined): Pick<RenderResult, "placeholder" | "mainLength"> {
  return { placeholder: dom && placeholderOf(dom.outline), mainLength: dom?.outline.mainLength };
}

function mayStillRender(dom: DomResult | undefined): boolean {
  const content = contentOf(dom);
  return !dom || (content.placeholder?.kind !== "error" && fillsPage(content, false));
}

async function settle(tab: Tab, url: URL): Promise<DomResult | undefined> {
  const { clockMs, longestClockMs } = RENDER_LIMITS;
  const failure = await tab.open(url);
  if (failure) throw new Error(`it could not open the page (${failure})`);
  await untilQuiet(tab);
  await runClock(tab, clockMs);
  let dom = await tab.evaluate<DomResult>(READ_PAGE);
  const turns = tab.traffic.hasFailures || tab.errors.all.length > 0 ? 1 : EXTRA_WAIT.turns;
  for (let turn = 0; turn < turns && mayStillRender(dom) && !tab.traffic.movedTo; turn++) {
    await sleep(EXTRA_WAIT.turnMs);
    await untilQuiet(tab);
    await runClock(tab, (longestClockMs - clockMs) / turns);
    dom = await tab.evaluate<DomResult>(READ_PAGE);
  }
  return dom;
}

export function drawPage(browser: Session, url: URL, loader: Loader, options: RenderOptions): Promise<RenderResult> {
  return Tab.use(browser, url, loader, options, async (tab) => {
    const settled = await within(RENDER_LIMITS.timeMs, settle(tab, url), () => tab.traffic.isHeldBack);
    const dom = settled ?? (await within(READ_DOM_MS, tab.evaluate<DomResult>(READ_PAGE)));
    const askedFor = dom && (await within(READ_DOM_MS, tab.evaluate(ASKED_FOR, "in the page")));
    const drawn = {
      html: dom?.html ?? null,
      location: dom?.location ?? url.href,
      movedTo: tab.traffic.movedTo,
      rejected: [...tab.traffic.rejected.values()],
      errors: tab.errors.all,
      ...contentOf(dom),
      askedFor: UNAVAILABLE_FEATURES.find((feature) => feature === askedFor),
      timedOut: !settled,
    };
    if (!options.hasScreenshot || !dom) return drawn;
    return { ...drawn, screenshot: await within(READ_DOM_MS * 2, tab.screenshot()).catch(() => undefined) };
  });
}
