import { Resolver as SystemResolver } from "node:dns/promises";
import ipaddr from "ipaddr.js";
import type { Resolver } from "../core/fetcher.ts";

const TIMEOUT_MS = 2000;

function orNone(error: NodeJS.ErrnoException): string[] {
  if (error.code === "ENOTFOUND" || error.code === "ENODATA") return [];
  throw error;
}

function pointerName(address: string): string {
  const bytes = Buffer.from(ipaddr.parse(address).toByteArray());
  return bytes.length === 4
    ? `${bytes.reverse().join(".")}.in-addr.arpa`
    : `${[...bytes.toString("hex")].reverse().join(".")}.ip6.arpa`;
}

/** Asks this machine's DNS servers, or the `servers` given. */
export function createResolver(servers?: string[]): Resolver {
  const resolver = new SystemResolver({ timeout: TIMEOUT_MS, tries: 2 });
  if (servers) resolver.setServers(servers);
  return {
    // Node's `reverse` is not used, because it also reports "not found" when the server does not answer.
    names: (address) => resolver.resolvePtr(pointerName(address)).catch(orNone),
    addresses: (name, family) => (family === 6 ? resolver.resolve6(name) : resolver.resolve4(name)).catch(orNone),
  };
}
