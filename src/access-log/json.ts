// One JSON object a line: Caddy, Traefik, Cloudflare, and nginx under whatever names its owner chose.

import { type LineReader, numberOrNull, splitRequestLine, withoutPort } from "./request.ts";

/** The JSON keys that each field may be logged under, the likeliest first. */
const NAMES = {
  /** The path including its query. */
  target: "ClientRequestURI RequestPath request_uri requestUri",
  requestLine: "request request_line",
  path: "uri path url ClientRequestPath",
  query: "args query_string query",
  method: "method request_method RequestMethod ClientRequestMethod",
  host: "host http_host ClientRequestHost RequestHost vhost server_name",
  scheme: "scheme RequestScheme ClientRequestScheme",
  status: "status EdgeResponseStatus DownstreamStatus status_code response_status",
  bytes: "size body_bytes_sent bytes_sent EdgeResponseBytes DownstreamContentSize bytes length",
  time: "ts time_iso8601 time_local EdgeStartTimestamp StartUTC time timestamp @timestamp date msec",
  address: "client_ip ClientIP ClientHost remote_addr remote_ip ip",
  agent: "http_user_agent user_agent ClientRequestUserAgent request_User-Agent User-Agent userAgent agent ua",
};

const LOOKUP = Object.fromEntries(Object.entries(NAMES).map(([fact, names]) => [fact, names.split(" ")]));

type Entry = Record<string, unknown>;

function isObject(value: unknown): value is Entry {
  return typeof value === "object" && value !== null;
}

function parsed(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return null;
  }
}

export const readJson: LineReader = (line) => {
  const entry = parsed(line);
  if (!isObject(entry)) return "unreadable";
  // Caddy nests the request, and its headers as lists.
  const request = isObject(entry.request) ? entry.request : null;
  const headers = isObject(request?.headers) ? request.headers : null;
  const fact = (name: keyof typeof NAMES): string | undefined => {
    for (const key of LOOKUP[name] ?? []) {
      const value = request?.[key] ?? entry[key] ?? headers?.[key];
      const first: unknown = Array.isArray(value) ? value[0] : value;
      if (typeof first === "string" || typeof first === "number") return first === "-" ? "" : String(first);
    }
    return undefined;
  };

  const [method, inLine] = splitRequestLine(fact("requestLine") ?? "") ?? [];
  const [bare, query] = [fact("path"), fact("query")];
  const path = fact("target") ?? inLine ?? (bare && query && !bare.includes("?") ? `${bare}?${query}` : bare);
  if (path === undefined) return "unreadable";
  if (!path.startsWith("/")) return "not-a-page";
  const [host, scheme, address] = [fact("host"), fact("scheme"), fact("address")];
  return {
    method: fact("method") ?? method ?? "GET",
    path,
    site: host && host !== "_" ? (scheme ? `${scheme}://${host}` : host) : null,
    status: numberOrNull(fact("status")),
    bytes: Number(fact("bytes")) || 0,
    time: fact("time") ?? "",
    address: address ? withoutPort(address) : null,
    agent: fact("agent") ?? (headers ? "" : null),
  };
};
