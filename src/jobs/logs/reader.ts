// The requests that several logs hold for one site.

import { withoutAddresses } from "../../access-log/mask.ts";
import { openLog } from "../../access-log/open.ts";
import { type LoggedRequest, SKIP_MESSAGES } from "../../access-log/request.ts";
import { hostReader } from "../../access-log/sites.ts";
import { sumOf } from "../../core/collections.ts";
import { Counter } from "../../core/counter.ts";
import { CanicrawlError, ChoiceNeeded, FileError, hasCode } from "../../core/errors.ts";
import { LIST_LIMITS, LOG_LIMITS } from "../../core/limits.ts";
import { OmissionLog } from "../../core/outcome.ts";
import { clip, detached, list } from "../../core/text.ts";
import type { InputFile } from "../../site/input.ts";
import type { LogFile, SkippedLine } from "../../traffic/result.ts";

const NO_AGENT = "it records no User-Agent, so crawlers cannot be told from visitors";

export class LogReader {
  readonly files: LogFile[] = [];
  readonly skippedLines: SkippedLine[] = [];
  skipped = 0;
  readonly omissions = new OmissionLog();
  readonly otherHosts = new Counter(LOG_LIMITS.keys);
  setAside = 0;
  /** The site's host names. If none is given, the commonest host in the first lines is used. */
  readonly hosts: string[];
  readonly #hostOf = hostReader();
  #hasAgents = false;

  constructor(hosts: string[]) {
    this.hosts = hosts;
  }

  #skip(file: string, line: number, text: string, why: string): void {
    this.omissions.add({
      kind: "setAside",
      cause: why,
      count: 1,
      unit: "line",
      reason: `Line ${line} of ${file}: ${why}`,
      isSample: true,
    });
    if (this.skipped++ < LOG_LIMITS.listedSkips)
      this.skippedLines.push({ file, line, text: detached(withoutAddresses(text)), why });
  }

  async *#requestsIn({ name, open }: InputFile): AsyncIterable<LoggedRequest[]> {
    const log = await openLog(open());
    const file: LogFile = { name, format: log?.format.name ?? "empty", requests: 0 };
    this.files.push(file);
    if (!log) return;
    let lacksAgents = false;
    for await (const lines of log.lines) {
      const requests: LoggedRequest[] = [];
      for (const { number, text } of lines) {
        const request = log.format.read(text);
        if (typeof request === "string") this.#skip(name, number, text, SKIP_MESSAGES[request]);
        else if (request?.agent === null) {
          lacksAgents = true;
          this.#skip(name, number, text, "it has no User-Agent");
        } else if (request) requests.push(request);
      }
      file.requests += requests.length;
      this.#hasAgents ||= requests.some(({ agent }) => agent !== "");
      yield requests;
    }
    if (lacksAgents && file.requests === 0) throw new CanicrawlError("invalid-input", NO_AGENT);
  }

  async *#all(files: readonly InputFile[]): AsyncIterable<LoggedRequest[]> {
    for (const file of files) {
      try {
        yield* this.#requestsIn(file);
      } catch (error) {
        if (!hasCode(error, "invalid-input") || error instanceof FileError) throw error;
        throw new CanicrawlError(error.code, `Cannot use ${file.name} as an access log: ${error.message}.`);
      }
    }
  }

  #filterByHost(requests: LoggedRequest[]): LoggedRequest[] {
    return requests.filter(({ site }) => {
      if (site === null) return true;
      const host = this.#hostOf(site) ?? "no host name";
      if (this.hosts.includes(host)) return true;
      this.setAside++;
      this.otherHosts.add(host);
      return false;
    });
  }

  #chooseHost(window: LoggedRequest[]): LoggedRequest[] {
    const seen = new Counter(LOG_LIMITS.keys);
    for (const { site } of window) {
      const host = site && this.#hostOf(site);
      if (host) seen.add(host);
    }
    this.hosts.push(...seen.top(1).map(([host]) => host));
    return this.#filterByHost(window);
  }

  #assertUseful(): void {
    const requests = sumOf(this.files, (file) => file.requests);
    if (requests === 0) throw new CanicrawlError("invalid-input", "The log holds no request.");
    if (!this.#hasAgents) throw new CanicrawlError("invalid-input", `Cannot use the log: ${NO_AGENT}.`);
    if (requests > this.setAside) return;
    const others = list(
      this.otherHosts.top().map(([host]) => clip(host)),
      3,
    );
    throw new ChoiceNeeded(`No line of the log is for ${this.hosts[0]}. Its lines are for ${others}.`, "origin");
  }

  async *requests(files: readonly InputFile[]): AsyncIterable<LoggedRequest[]> {
    const window: LoggedRequest[] = [];
    for await (const batch of this.#all(files)) {
      if (this.hosts.length > 0 || batch.every(({ site }) => site === null)) yield this.#filterByHost(batch);
      else for (const request of batch) window.push(request);
      if (window.length >= LIST_LIMITS.windowRows) yield this.#chooseHost(window.splice(0));
    }
    if (window.length > 0) yield this.#chooseHost(window);
    this.#assertUseful();
  }
}
