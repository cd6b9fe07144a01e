// Who is asking, and whether they may.

import { timingSafeEqual } from "node:crypto";
import ipaddr from "ipaddr.js";
import { isLocalhost } from "../core/site.ts";

export function isLoopback(host: string): boolean {
  const address = host.replace(/^\[|\]$/g, "");
  return isLocalhost(address) || (ipaddr.isValid(address) && ipaddr.process(address).range() === "loopback");
}

export interface Exposure {
  /** Listening on loopback only. */
  local: boolean;
  /** The origin that visitors use, behind a proxy. */
  publicUrl?: string;
}

/** Guards against DNS rebinding: a site can point its name at 127.0.0.1, but cannot change the Host header. */
export function isOwnHost(host: string | undefined, { local, publicUrl }: Exposure): boolean {
  const url = URL.parse(`http://${host ?? ""}`);
  if (!url) return false;
  return (
    !local || isLoopback(url.hostname) || (publicUrl !== undefined && url.hostname === new URL(publicUrl).hostname)
  );
}

/** Browsers send Origin with every POST. Other clients need not. */
export function isOwnOrigin(origin: string | undefined, host: string | undefined, { publicUrl }: Exposure): boolean {
  return origin === undefined || origin === publicUrl || URL.parse(origin)?.host === host?.toLowerCase();
}

export function holdsKey(authorization: string | undefined, key: string | null): boolean {
  if (!key || !authorization) return false;
  const [given, wanted] = [Buffer.from(authorization), Buffer.from(`Bearer ${key}`)];
  return given.length === wanted.length && timingSafeEqual(given, wanted);
}

/**
 * The client's id for rate limits. Each trusted proxy appends one X-Forwarded-For entry, and earlier entries can
 * be forged. IPv6 addresses are grouped by /64, since one client controls a whole block.
 */
export function clientOf(peer: string, forwardedFor: string | undefined, trustedProxies: number): string {
  const forwarded = trustedProxies > 0 ? forwardedFor?.split(",").at(-trustedProxies)?.trim() : undefined;
  const address = forwarded && ipaddr.isValid(forwarded) ? forwarded : peer;
  if (!ipaddr.isValid(address)) return address;
  return ipaddr.process(address).toByteArray().slice(0, 8).join(".");
}
