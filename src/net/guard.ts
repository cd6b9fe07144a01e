import dns, { type LookupAddress } from "node:dns";
import { isIP, type LookupFunction } from "node:net";
import { promisify } from "node:util";
import { CanicrawlError } from "../core/errors.ts";
import { isLocalhost } from "../core/site.ts";
import { isPublicAddress } from "./address.ts";

export type Resolver = (hostname: string) => Promise<LookupAddress[]>;

export interface GuardOptions {
  /** True for every host, or the host names that may be private. */
  allowPrivate?: boolean | readonly string[];
  /** Tells the user how to allow a refused host. */
  refusalHint?: string;
  /** Replaces the system's name look-up. */
  resolve?: Resolver;
}

export interface Guard {
  /** Refuses what can be told without a look-up: IP addresses, which skip it, and localhost. */
  checkUrl(url: URL): void;
  /** For the socket, so that the addresses checked are the addresses connected to. */
  lookup: LookupFunction;
}

export function createGuard(options: GuardOptions): Guard {
  const { allowPrivate = false, refusalHint, resolve = (name) => promisify(dns.lookup)(name, { all: true }) } = options;
  const refusal = (hostname: string): CanicrawlError =>
    new CanicrawlError(
      "private-address",
      `${hostname} is a private address, so it was not contacted${refusalHint ? ` (${refusalHint})` : ""}`,
    );
  const isExempt = (hostname: string): boolean =>
    typeof allowPrivate === "boolean" ? allowPrivate : allowPrivate.includes(hostname);

  return {
    checkUrl({ hostname }) {
      const address = hostname.replace(/^\[|\]$/g, "");
      const isPrivate = isIP(address) ? !isPublicAddress(address) : isLocalhost(hostname);
      if (isPrivate && !isExempt(hostname)) throw refusal(hostname);
    },
    lookup(hostname, { all }, done) {
      resolve(hostname).then(
        (addresses) => {
          const [first] = addresses;
          if (!first) done(Object.assign(new Error("no address"), { code: "ENOTFOUND" }), []);
          else if (!isExempt(hostname) && !addresses.every(({ address }) => isPublicAddress(address)))
            done(refusal(hostname), []);
          else if (all) done(null, addresses);
          else done(null, first.address, first.family);
        },
        (error) => done(error, []),
      );
    },
  };
}
