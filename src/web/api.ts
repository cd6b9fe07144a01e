// The server fetches what a browser may not. Nothing that is pasted or opened is ever sent to it.

import { numberedLines } from "../core/decode.ts";
import type { Progress } from "../core/fetcher.ts";
import { chunksOfStream } from "../core/streams.ts";
import type { RobotsFacts } from "../site/robots-facts.ts";

const KEY = "canicrawl-key";

/** Moves the server's key out of the address bar, where it would be copied along with a link. */
export function takeKey(): void {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const key = fragment.get("key");
  if (key === null) return;
  sessionStorage.setItem(KEY, key);
  fragment.delete("key");
  history.replaceState(null, "", fragment.size > 0 ? `#${fragment}` : location.pathname);
}

export interface Call {
  signal: AbortSignal;
  progress: Progress;
}

async function post(job: string, body: object, accept: string, signal: AbortSignal): Promise<Response> {
  const key = sessionStorage.getItem(KEY);
  const headers = {
    "Content-Type": "application/json",
    Accept: accept,
    ...(key && { Authorization: `Bearer ${key}` }),
  };
  const response = await fetch(`api/${job}`, { method: "POST", headers, body: JSON.stringify(body), signal }).catch(
    () => {
      throw new Error("The canicrawl server does not answer. Is it still running?");
    },
  );
  if (response.ok) return response;
  const refusal: { error?: string } = await response.json().catch(() => ({}));
  throw new Error(refusal.error ?? `The canicrawl server answered ${response.status}.`);
}

export async function fetchLiveRules(url: string, { signal }: Call): Promise<RobotsFacts> {
  const { base64, facts } = await (await post("robots", { url }, "application/json", signal)).json();
  return { ...facts, bytes: atob(base64) };
}

export async function runJob<T>(
  job: "page" | "sitemap" | "audit" | "site-sitemap" | "redirects",
  body: object,
  { signal, progress }: Call,
  onFacts?: (line: string) => void,
): Promise<T> {
  const { body: stream } = await post(job, body, "application/x-ndjson", signal);
  for await (const lines of stream ? numberedLines(chunksOfStream(stream), { overlong: "keep" }) : []) {
    for (const { text } of lines) {
      const message: { progress?: string; facts?: string; error?: string; result?: T } = JSON.parse(text);
      if (message.error) throw new Error(message.error);
      if (message.result) return message.result;
      if (message.facts) onFacts?.(message.facts);
      if (message.progress) progress(message.progress);
    }
  }
  throw new Error("The connection to the canicrawl server was lost.");
}

/** Without the key, the server applies its limits for visitors. */
export function hasKey(): boolean {
  return sessionStorage.getItem(KEY) !== null;
}
