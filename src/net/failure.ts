import { closeSync, openSync } from "node:fs";
import { devNull } from "node:os";
import { CanicrawlError, messageOf } from "../core/errors.ts";

const NOT_FOUND = /^(?:ENOTFOUND|EAI_)/;
const CLOSED = /^(?:ECONNRESET|EPIPE|UND_ERR_SOCKET|UND_ERR_RES_CONTENT_LENGTH)/;

const CAUSES: [RegExp, string][] = [
  [NOT_FOUND, "the name was not found in DNS"],
  [/^ECONNREFUSED/, "the connection was refused"],
  [/^E(?:HOST|NET)UNREACH|^EADDRNOTAVAIL/, "there is no route to the host"],
  [/TIMEOUT|TIMEDOUT/, "it timed out"],
  [CLOSED, "the connection closed before the answer was complete"],
  [/^UND_ERR_HEADERS_OVERFLOW/, "the response headers are past the size limit"],
  [/^HPE_|^HTTPParserError/, "the answer is not valid HTTP"],
  [/^Z_|^ERR__ERROR|BROTLI/, "the compressed body is damaged or cut short"],
  [/^ERR_SSL|^EPROTO/, "the TLS handshake failed (does the site speak https?)"],
];

const OUT_OF_RESOURCES = /^(?:EMFILE|ENFILE|ENOMEM|ENOBUFS|EBUSY|EAI_MEMORY)$/;

/** When file handles run out, the system's DNS look-up wrongly reports that the name was not found. */
function isOutOfHandles(): boolean {
  try {
    closeSync(openSync(devNull, "r"));
    return false;
  } catch {
    return true;
  }
}

export function isClosedConnection(error: unknown): boolean {
  return CLOSED.test(String((error as { code?: unknown }).code));
}

/** Turns whatever a socket threw into one line for the user. */
export function toFailure(error: unknown): CanicrawlError {
  if (error instanceof CanicrawlError) {
    return error.code === "invalid-input" ? new CanicrawlError("unreachable", error.message) : error;
  }
  const { code, name } = error as { code?: unknown; name?: unknown };
  const label = String(code ?? name);
  if (OUT_OF_RESOURCES.test(label) || (NOT_FOUND.test(label) && isOutOfHandles()))
    return new CanicrawlError("overloaded", "This machine has run out of file handles or memory for connections.");
  const known = CAUSES.find(([pattern]) => pattern.test(label))?.[1];
  const tls = /CERT|SIGNATURE/.test(label) ? `the TLS certificate was not accepted (${messageOf(error)})` : undefined;
  return new CanicrawlError("unreachable", known ?? tls ?? messageOf(error));
}
