// One page's tab, in a context of its own: a phone with a very tall screen, no stored state and no clicks.

import { RENDER_LIMITS } from "../core/limits.ts";
import { GOOGLEBOT } from "../crawlers/select.ts";
import { userAgentOf } from "../crawlers/user-agent.ts";
import type { Loader, RenderOptions } from "../site/browser.ts";
import { INSTALL_CLOCK } from "./clock.ts";
import type { Session } from "./devtools.ts";
import { ScriptErrors } from "./errors.ts";
import { OPEN_SHADOW_ROOTS, WITHOUT_SOCKETS } from "./in-page.ts";
import { LANGUAGE, Traffic } from "./traffic.ts";

const PHONE = { width: 412, height: 732, screenWidth: 412, screenHeight: 732, deviceScaleFactor: 1, mobile: true };
const SCREENSHOT = { x: 0, y: 0, width: PHONE.width, height: 1500, scale: 1 };

interface Worker {
  session: Session;
  started: Promise<void>;
}

export class Tab {
  readonly traffic: Traffic;
  readonly errors = new ScriptErrors();
  readonly #session: Session;
  readonly #mainFrame: string;
  readonly #options: RenderOptions;
  /** The id of an isolated world, which sees the page's DOM but is out of reach of its scripts. */
  #world: number | undefined;
  readonly #workers: Worker[] = [];

  /** Runs `work` in a new tab, and then discards everything that the page stored. */
  static async use<T>(
    browser: Session,
    url: URL,
    loader: Loader,
    options: RenderOptions,
    work: (tab: Tab) => Promise<T>,
  ): Promise<T> {
    const { browserContextId } = await browser.send("Target.createBrowserContext", {});
    let stopListening: (() => void) | undefined;
    try {
      const [{ targetId }] = await Promise.all([
        browser.send("Target.createTarget", { url: "about:blank", browserContextId }),
        browser.send("Browser.setDownloadBehavior", { behavior: "deny", browserContextId }),
      ]);
      const { sessionId } = await browser.send("Target.attachToTarget", { targetId, flatten: true });
      const tab = new Tab(browser.child(sessionId), targetId, new Traffic(url, targetId, loader), options);
      stopListening = browser.on("Target.attachedToTarget", async ({ targetInfo, sessionId: workerId }) => {
        if (targetInfo.type !== "shared_worker" || targetInfo.browserContextId !== browserContextId) return;
        const worker = browser.child(workerId);
        await Promise.all([
          tab.traffic.watchWorker(worker, targetInfo.url),
          worker.send("Runtime.runIfWaitingForDebugger"),
        ]);
      });
      await tab.#prepare();
      return await work(tab);
    } finally {
      stopListening?.();
      await browser.send("Target.disposeBrowserContext", { browserContextId });
    }
  }

  private constructor(session: Session, mainFrame: string, traffic: Traffic, options: RenderOptions) {
    this.#session = session;
    this.#mainFrame = mainFrame;
    this.traffic = traffic;
    this.#options = options;
  }

  #prepare(): Promise<unknown> {
    const session = this.#session;
    session.on("Runtime.executionContextsCleared", () => {
      this.#world = undefined;
    });
    session.on("Page.javascriptDialogOpening", ({ type }) =>
      session.send("Page.handleJavaScriptDialog", { accept: type === "beforeunload" }),
    );
    return Promise.all([
      this.#prepareFrame(session),
      this.traffic.watchPolicy(session),
      this.errors.watch(session, this.#mainFrame),
      session.send("Emulation.setDeviceMetricsOverride", { ...PHONE, height: RENDER_LIMITS.viewportHeight }),
      session.send("Emulation.setTouchEmulationEnabled", { enabled: true }),
      session.send("Emulation.setFocusEmulationEnabled", { enabled: true }),
      session.send("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value: "light" }] }),
      session.send("Emulation.setLocaleOverride", { locale: LANGUAGE }),
      session.send("Emulation.setTimezoneOverride", { timezoneId: "UTC" }),
    ]);
  }

  /** A cross-site frame has its own process and session, and stays paused until it has been set up too. */
  #prepareFrame(session: Session): Promise<unknown> {
    const userAgent = `${userAgentOf(this.#options.crawler) ?? userAgentOf(GOOGLEBOT)} canicrawl`;
    session.on("Target.attachedToTarget", async ({ sessionId, targetInfo }) => {
      const child = session.child(sessionId);
      if (targetInfo.type === "worker" && session === this.#session)
        this.#workers.push({
          session: child,
          started: new Promise((resolve) => child.on("Inspector.workerScriptLoaded", resolve)),
        });
      await Promise.all([
        targetInfo.type === "iframe" && this.#prepareFrame(child),
        child.send("Runtime.runIfWaitingForDebugger"),
      ]);
    });
    return Promise.all([
      this.traffic.watchFrame(session),
      session.send("Page.enable", {}),
      session.send("Page.addScriptToEvaluateOnNewDocument", {
        source: WITHOUT_SOCKETS + OPEN_SHADOW_ROOTS + INSTALL_CLOCK,
      }),
      session.send("Emulation.setUserAgentOverride", { userAgent, acceptLanguage: LANGUAGE, platform: "Linux armv8l" }),
      session.send("Target.setAutoAttach", { autoAttach: true, waitForDebuggerOnStart: true, flatten: true }),
    ]);
  }

  /** Waits until the page's workers have nothing to do. One that is never done is not waited for again. */
  workersIdle(): Promise<unknown> {
    const untilIdle = async (worker: Worker): Promise<void> => {
      // Evaluating before its script has run can crash the page.
      await worker.started;
      await worker.session.send("Runtime.evaluate", {
        expression: "new Promise((done) => setTimeout(done))",
        awaitPromise: true,
      });
      this.#workers.push(worker);
    };
    return Promise.allSettled(this.#workers.splice(0).map(untilIdle));
  }

  /** Navigates to the URL. Returns the browser's error text if that fails. */
  async open(url: URL): Promise<string | undefined> {
    return (await this.#session.send("Page.navigate", { url: url.href })).errorText;
  }

  /** Undefined if the expression threw or the page reloaded meanwhile. Rejects only if the tab is gone. */
  async evaluate<Value>(
    expression: string,
    where: "beside the page" | "in the page" = "beside the page",
  ): Promise<Value | undefined> {
    const session = this.#session;
    try {
      if (where === "beside the page")
        this.#world ??= (
          await session.send("Page.createIsolatedWorld", { frameId: this.#mainFrame })
        ).executionContextId;
      const contextId = where === "beside the page" ? this.#world : undefined;
      const { result, exceptionDetails } = await session.send("Runtime.evaluate", {
        expression,
        contextId,
        awaitPromise: true,
        returnByValue: true,
      });
      return exceptionDetails ? undefined : result.value;
    } catch (error) {
      if (session.hasEnded) throw error;
      return undefined;
    }
  }

  /** The top of the page, as a PNG in base64. It is laid out for a phone's usual height. */
  async screenshot(): Promise<string> {
    await this.#session.send("Emulation.setDeviceMetricsOverride", PHONE);
    const { cssContentSize } = await this.#session.send("Page.getLayoutMetrics");
    const clip = { ...SCREENSHOT, height: Math.min(SCREENSHOT.height, cssContentSize.height) };
    return (await this.#session.send("Page.captureScreenshot", { clip, captureBeyondViewport: true })).data;
  }
}
