// One running browser. It has no network, and leaves no process and no file behind.

import { type ChildProcess, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { type AddressInfo, createServer, type Server } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import type { Channel } from "./channel.ts";
import { within } from "./within.ts";

const START_MS = 30_000;
const EXIT_MS = 2000;
const KEPT_LOG_CHARS = 16_384;
const IS_WINDOWS = process.platform === "win32";

const FEATURES_OFF = [
  ...["MediaRouter", "OptimizationHints", "Translate"],
  // These would request URLs other than the page's own.
  ...["HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "Prerender2"],
  // Each page has a context of its own, so a spare process is never used.
  "SpareRendererForSitePerProcess",
  // In a process of its own, a sandboxed srcdoc frame starts before its requests can be intercepted.
  "IsolateSandboxedIframes",
];

const SWITCHES = [
  "--headless",
  "--remote-debugging-pipe",
  "--no-startup-window",
  // A new profile, with nothing of the user's and no services of its own.
  "--no-first-run",
  "--password-store=basic",
  "--use-mock-keychain",
  "--disable-extensions",
  "--disable-component-extensions-with-background-pages",
  "--disable-component-update",
  "--disable-background-networking",
  "--disable-sync",
  "--disable-breakpad",
  "--disable-field-trial-config",
  `--disable-features=${FEATURES_OFF.join()}`,
  "--disable-dev-shm-usage",
  "--mute-audio",
  // Background tabs run unthrottled, like the foreground tab.
  "--disable-background-timer-throttling",
  "--disable-backgrounding-occluded-windows",
  "--disable-renderer-backgrounding",
  "--disable-ipc-flooding-protection",
  // These match Google's renderer.
  "--deny-permission-prompts",
  "--disable-gpu",
  "--disable-3d-apis",
  "--lang=en-US",
  // The encoding of a page that declares none, the same as when we parse the served HTML.
  "--blink-settings=defaultTextEncodingName=UTF-8",
  // The loader refuses mixed content, since only it knows a preview's real scheme.
  "--allow-running-insecure-content",
];

/** Blocks any request that escapes interception: the proxy drops every connection, and no name resolves. */
function isolation(port: number): string[] {
  return [
    `--proxy-server=http://127.0.0.1:${port}`,
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
  ];
}

/**
 * The browser exits when its pipe closes, however this process ends. A wrapping shell then removes the profile
 * folder, so that nothing is left even if this process is killed.
 */
function withCleanUp(command: string[], folder: string): string[] {
  return IS_WINDOWS ? command : ["/bin/sh", "-c", '"$@"; /bin/rm -rf -- "$0"', folder, ...command];
}

/** Workers take their language and time zone from the process. */
function environmentIn(folder: string): NodeJS.ProcessEnv {
  const files = { TMPDIR: ".", XDG_CONFIG_HOME: folder, XDG_CACHE_HOME: folder };
  return { ...process.env, ...files, TZ: "UTC", LANGUAGE: "en_US", LC_ALL: "C.UTF-8" };
}

export class BrowserProcess extends EventEmitter implements Channel {
  /** The start of what it wrote to standard error. */
  log = "";
  readonly #child: ChildProcess;
  readonly #folder: string;
  readonly #blockingProxy: Server;
  readonly #exited: Promise<unknown>;

  /** Starts the browser. If that fails, returns its standard error instead. */
  static async start(path: string, { hasSandbox }: { hasSandbox: boolean }): Promise<BrowserProcess | string> {
    const folder = await mkdtemp(join(tmpdir(), "canicrawl-browser-"));
    const blockingProxy = createServer((socket) => socket.destroy()).unref();
    await once(blockingProxy.listen(0, "127.0.0.1"), "listening");
    const own = [`--user-data-dir=${folder}`, ...isolation((blockingProxy.address() as AddressInfo).port)];
    const browser = new BrowserProcess(
      [path, ...SWITCHES, ...own, ...(hasSandbox ? [] : ["--no-sandbox"])],
      folder,
      blockingProxy,
    );
    browser.postMessage(JSON.stringify({ id: 0, method: "Browser.getVersion" }));
    const answered = Promise.race([once(browser, "message"), browser.#exited.then(() => undefined)]);
    if (await within(START_MS, answered)) return browser;
    await browser.close();
    return browser.log;
  }

  private constructor(command: string[], folder: string, blockingProxy: Server) {
    super();
    const [program = "", ...args] = withCleanUp(command, folder);
    this.#folder = folder;
    this.#blockingProxy = blockingProxy;
    // In its own process group, the browser misses the terminal's Ctrl+C and can be killed with its children.
    this.#child = spawn(program, args, {
      cwd: folder,
      env: environmentIn(folder),
      detached: !IS_WINDOWS,
      stdio: ["ignore", "ignore", "pipe", "pipe", "pipe"],
    });
    // Child processes inherit standard error, so "close" fires only once they have exited too.
    this.#exited = once(this.#child, "close").catch((error) => {
      this.log += error.message;
    });
    this.#child.stderr?.setEncoding("utf8").on("data", (text) => {
      this.log = (this.log + text).slice(0, KEPT_LOG_CHARS);
    });
    for (const stream of this.#child.stdio) stream?.on("error", () => {});
    this.#read(this.#child.stdio[4] as Readable);
  }

  /** Each message ends with a null character. */
  #read(pipe: Readable): void {
    let start = "";
    pipe.setEncoding("utf8").on("data", (text: string) => {
      const parts = text.split("\0");
      parts[0] = start + parts[0];
      start = parts.pop() ?? "";
      for (const message of parts) this.emit("message", message);
    });
    pipe.on("close", () => this.emit("close"));
  }

  postMessage(message: string): void {
    (this.#child.stdio[3] as Writable).write(`${message}\0`);
  }

  #kill(): void {
    const { pid } = this.#child;
    try {
      if (pid) process.kill(IS_WINDOWS ? pid : -pid, "SIGKILL");
    } catch {
      // It has ended already.
    }
  }

  async close(): Promise<void> {
    this.#child.stdio[3]?.destroy();
    if (!(await within(EXIT_MS, this.#exited))) {
      this.#kill();
      await within(EXIT_MS, this.#exited);
    }
    this.#blockingProxy.close();
    await rm(this.#folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
