import { Agent, type Dispatcher, EnvHttpProxyAgent, Pool } from "undici";
import { CanicrawlError } from "../core/errors.ts";
import { FETCH_LIMITS } from "../core/limits.ts";
import type { Guard } from "./guard.ts";

/** undici's timeouts are off, because `Deadline` enforces the time limit. */
const LIMITS = { maxHeaderSize: FETCH_LIMITS.headerBytes, headersTimeout: 0, bodyTimeout: 0 };

/** Reads a proxy variable as curl does: the lower-case name first, and http if there is no scheme. */
function proxyFrom(name: string): string {
  const value = (process.env[name] ?? process.env[name.toUpperCase()] ?? "").trim();
  const url = value.includes("://") ? value : `http://${value}`;
  if (value === "" || /^(?:https?|socks5?):$/.test(URL.parse(url)?.protocol ?? "")) return value && url;
  // The message omits the value, which may hold a password.
  throw new CanicrawlError("invalid-input", `${name.toUpperCase()} is not an http, https or socks5 address.`);
}

export function createDispatcher({ lookup }: Guard, timeoutMs: number, useProxy: boolean): Dispatcher {
  const settings = {
    connect: { lookup, timeout: timeoutMs, autoSelectFamily: true },
    // Given as options, the limits would not reach the pool that carries http requests to a proxy.
    factory: (origin: string | URL, options: object) => new Pool(origin, { ...options, ...LIMITS }),
  };
  if (!useProxy) return new Agent(settings);
  const proxies = { httpProxy: proxyFrom("http_proxy"), httpsProxy: proxyFrom("https_proxy") };
  return new EnvHttpProxyAgent({ ...settings, ...proxies, proxyTunnel: false });
}
