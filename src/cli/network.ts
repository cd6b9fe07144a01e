// The network of one run of the command.

import { unique } from "../core/collections.ts";
import { CanicrawlError } from "../core/errors.ts";
import type { Network } from "../core/fetcher.ts";
import { credentialedOrigins, toTypedTarget } from "../core/site.ts";
import { list } from "../core/text.ts";
import { isAbsoluteUrl } from "../core/url.ts";
import type { Client, ClientOptions } from "../net/client.ts";
import { isFile } from "./files.ts";

export interface NetworkFlags {
  timeout?: number;
  rate?: number;
  userAgent?: string;
  allowPrivate?: boolean;
  header?: [name: string, value: string][];
  origin?: string;
  /** As it was typed, with any password. */
  typedOrigin?: string;
  render?: boolean;
  robots?: string;
  urls?: string;
}

function headersFor(typed: string[], { header = [], origin }: NetworkFlags): ClientOptions["headers"] {
  if (header.length === 0) return undefined;
  const [only, ...others] = origin ? [origin] : typed;
  if (!only || others.length > 0) {
    const given = only ? `several were given: ${list(typed, 3)}` : "none was given";
    throw new CanicrawlError(
      "invalid-input",
      `--header goes to one origin only, and ${given}. Choose it with --origin.`,
    );
  }
  return { origin: only, values: Object.fromEntries(header) };
}

/** `typed` are the command's arguments. Only hosts named in them or in the flags may be private. */
export function networkFor(flags: NetworkFlags, typed: readonly (string | undefined)[]): Network {
  const listUrl = flags.urls && isAbsoluteUrl(flags.urls) ? flags.urls : undefined;
  const sites = [...typed, flags.robots, listUrl, flags.typedOrigin].flatMap((text) =>
    text && !isFile(text) ? text : [],
  );
  const origins = unique(sites.flatMap((text) => toTypedTarget(text.trim())?.origin ?? []));
  const options: ClientOptions = {
    timeout: flags.timeout,
    rate: flags.rate,
    userAgent: flags.userAgent,
    allowPrivate: flags.allowPrivate || origins.map((origin) => new URL(origin).hostname),
    refusalHint: "--allow-private permits it",
    headers: headersFor(origins, flags),
    typed: sites,
    proxy: true,
  };
  let client: Client | undefined;
  // The HTTP client is loaded by the first request, so that work on files starts fast.
  const loaded = async (): Promise<Client> => {
    const { createClient } = await import("../net/client.ts");
    client ??= createClient(options);
    return client;
  };
  return {
    fetcher: async (...request) => (client ?? (await loaded())).fetcher(...request),
    reachesPrivate: async (url) => (await loaded()).reachesPrivate(url),
    isPacing: () => client?.isPacing() ?? false,
    credentialedOrigins: credentialedOrigins(options),
  };
}
