// The user's own browser, started by the first page that needs it.

import PQueue from "p-queue";
import { messageOf } from "../core/errors.ts";
import { RENDER_LIMITS } from "../core/limits.ts";
import { clip } from "../core/text.ts";
import type { Browser } from "../site/browser.ts";
import type { Channel } from "./channel.ts";
import { Session } from "./devtools.ts";
import { drawPage } from "./draw.ts";
import type { Launch } from "./launch.ts";

function notStarted(error: unknown): string {
  return `The browser did not start: ${clip(messageOf(error), 200)}.`;
}

export class InstalledBrowser implements Browser {
  readonly #launch: Launch;
  readonly #queue = new PQueue({ concurrency: RENDER_LIMITS.pagesAtOnce });
  #started: Promise<{ channel: Channel; session: Session } | string> | undefined;

  constructor(launch: Launch) {
    this.#launch = launch;
  }

  async #start(isAskedFor: boolean): Promise<{ channel: Channel; session: Session } | string> {
    const channel = await this.#launch(isAskedFor);
    if (typeof channel === "string") return channel;
    const session = Session.connect(channel);
    // A shared worker belongs to no single page, so only the browser's session is notified of it.
    const filter = [{ type: "shared_worker" }];
    session
      .send("Target.setAutoAttach", { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter })
      .catch(() => {});
    return { channel, session };
  }

  async draw(...[url, loader, options]: Parameters<Browser["draw"]>): ReturnType<Browser["draw"]> {
    this.#started ??= this.#start(options.isAskedFor).catch(notStarted);
    const started = await this.#started;
    if (typeof started === "string") return started;
    return this.#queue.add(() => drawPage(started.session, url, loader, options));
  }

  /** Also stops a late `draw` call from a cancelled crawl from starting another browser. */
  async close(): Promise<void> {
    this.#started ??= Promise.resolve("The check ended.");
    const started = await this.#started;
    if (typeof started !== "string") await started.channel.close();
  }
}
