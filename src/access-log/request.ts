/** One request, with the fields that the log records. */
export interface LoggedRequest {
  method: string;
  /** The path and query, as they were sent. */
  path: string;
  /** The site that was asked, as `host`, `host:port` or a whole origin. */
  site: string | null;
  status: number | null;
  bytes: number;
  /** Left unparsed, since most jobs never need it. */
  time: string;
  address: string | null;
  /** Null where the log records none, and "" where the client sent none. */
  agent: string | null;
}

/** Why a line gives no request. `not-a-page` parsed but is not for a page, like a probe for an open proxy. */
export type SkipReason = "unreadable" | "not-a-page";

export const SKIP_MESSAGES: Record<SkipReason, string> = {
  unreadable: "it is not a line of this log's format",
  "not-a-page": "it holds no request for a page of this site",
};

/** Reads one line of one format. Null for a line that holds no entry, such as a comment. */
export type LineReader = (line: string) => LoggedRequest | SkipReason | null;

const REQUEST_LINE = /^([A-Z]+) (.+?)(?: HTTP\/[\d.]+)?$/;

/** The method and target of `GET /a HTTP/1.1`. */
export function splitRequestLine(text: string): [method: string, target: string] | null {
  const parts = REQUEST_LINE.exec(text);
  return parts && [parts[1] as string, parts[2] as string];
}

export function numberOrNull(text: unknown): number | null {
  return Number(text) || null;
}

/** An address without the port that load balancers add. */
export function withoutPort(address: string): string {
  return /^(?:\[(.*)\]|([\d.]+)):\d+$/.exec(address)?.slice(1).join("") ?? address;
}
