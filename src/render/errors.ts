// The errors of a page's own scripts. Those of its frames are left out.

import type { Protocol } from "devtools-protocol";
import { uniqueBy } from "../core/collections.ts";
import { RENDER_LIMITS } from "../core/limits.ts";
import { clip } from "../core/text.ts";
import { httpUrl } from "../core/url.ts";
import type { ScriptError } from "../page/facts.ts";
import { recordedUrl } from "../site/browser.ts";
import type { Session } from "./devtools.ts";
import { UNSUPPORTED } from "./in-page.ts";

type Value = Protocol.Runtime.RemoteObject;

/** Only the first line, since an error's description continues with its stack trace. */
function textOf({ description, value }: Value): string {
  return String(description ?? value).split("\n", 1)[0] ?? "";
}

function toError(message: string, source: string | undefined): ScriptError {
  const url = httpUrl(source ?? "");
  return { message: clip(message, 200), ...(url && { url: recordedUrl(url) }) };
}

export class ScriptErrors {
  /** By id, since a rejected promise may yet be handled. */
  readonly #thrown = new Map<number, ScriptError>();
  readonly #logged: ScriptError[] = [];
  readonly #ownContexts = new Set<number | undefined>();

  watch(session: Session, mainFrame: string): Promise<unknown> {
    session.on("Runtime.executionContextCreated", ({ context }) => {
      if (context.auxData?.frameId === mainFrame) this.#ownContexts.add(context.id);
    });
    session.on("Runtime.exceptionThrown", ({ exceptionDetails }) => this.#onException(exceptionDetails));
    session.on("Runtime.exceptionRevoked", ({ exceptionId }) => this.#thrown.delete(exceptionId));
    session.on("Runtime.consoleAPICalled", ({ type, args, executionContextId, stackTrace }) => {
      const error = args.find(({ subtype }) => subtype === "error");
      if (type === "error" && this.#ownContexts.has(executionContextId) && error?.className !== UNSUPPORTED)
        this.#log(
          error ? "error" : "text",
          error ? textOf(error) : args.map(textOf).join(" "),
          stackTrace?.callFrames[0]?.url,
        );
    });
    // The browser logs here when it refuses to run a script, as for a wrong MIME type or integrity hash.
    session.on("Log.entryAdded", ({ entry: { level, source, text, url } }) => {
      if (level === "error" && (source === "security" || source === "javascript")) this.#log("error", text, url);
    });
    return Promise.all([session.send("Runtime.enable"), session.send("Log.enable")]);
  }

  #onException(details: Protocol.Runtime.ExceptionDetails): void {
    const { exceptionId, executionContextId, exception, text, url, stackTrace } = details;
    const isOwn = executionContextId === undefined || this.#ownContexts.has(executionContextId);
    if (isOwn && exception?.className !== UNSUPPORTED && this.#thrown.size < RENDER_LIMITS.errors)
      this.#thrown.set(
        exceptionId,
        toError(exception ? textOf(exception) : text, url || stackTrace?.callFrames[0]?.url),
      );
  }

  #log(logged: ScriptError["logged"], message: string, source: string | undefined): void {
    if (this.#logged.length < RENDER_LIMITS.errors) this.#logged.push({ ...toError(message, source), logged });
  }

  /** Uncaught errors first, then logged errors, then plain console text. */
  get all(): ScriptError[] {
    const logged = this.#logged.toSorted((a, b) => Number(a.logged === "text") - Number(b.logged === "text"));
    return uniqueBy([...this.#thrown.values(), ...logged], ({ message }) => message);
  }
}
