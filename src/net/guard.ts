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
  /** Rejects private hosts that need no DNS look-up: IP addresses, which bypass `lookup`, and localhost. */
  checkUrl(url: URL): void;
  /** The socket's DNS look-up, so that the addresses checked are the ones connected to. */
  lookup: LookupFunction;
  /** Whether every connection that was made to this host went to a private address. */
  wasPrivate(url: URL): boolean;
  /** Whether the host is private, and is allowed to be. */
  reachesPrivate(url: URL): Promise<boolean>;
}

/** Caches the last result, since a crawl checks the same host repeatedly. */
let last = { hostname: "", isPrivate: false };

function isPrivateByName(hostname: string): boolean {
  if (hostname === last.hostname) return last.isPrivate;
  const address = hostname.replace(/^\[|\]$/g, "");
  last = { hostname, isPrivate: isIP(address) ? !isPublicAddress(address) : isLocalhost(hostname) };
  return last.isPrivate;
}

function isPublic({ address }: LookupAddress): boolean {
  return isPublicAddress(address);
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
  /** A name that once resolved to a public address stays public, which defeats DNS rebinding. */
  const privateNames = new Map<string, boolean>();

  return {
    checkUrl({ hostname }) {
      if (isPrivateByName(hostname) && !isExempt(hostname)) throw refusal(hostname);
    },
    lookup(hostname, { all }, done) {
      resolve(hostname).then(
        (addresses) => {
          const [first] = addresses;
          if (!first) return done(Object.assign(new Error("no address"), { code: "ENOTFOUND" }), []);
          if (isExempt(hostname))
            privateNames.set(hostname, privateNames.get(hostname) !== false && !addresses.some(isPublic));
          else if (!addresses.every(isPublic)) return done(refusal(hostname), []);
          return all ? done(null, addresses) : done(null, first.address, first.family);
        },
        (error) => done(error, []),
      );
    },
    wasPrivate: ({ hostname }) => isPrivateByName(hostname) || privateNames.get(hostname) === true,
    async reachesPrivate({ hostname }) {
      if (!isExempt(hostname)) return false;
      return isPrivateByName(hostname) || !(await resolve(hostname).catch(() => [])).every(isPublic);
    },
  };
}
