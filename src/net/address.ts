import ipaddr from "ipaddr.js";

const GLOBAL_UNICAST = ipaddr.IPv6.parseCIDR("2000::/3");

/** Whether an IP address is reachable from the public internet. False for an invalid address. */
export function isPublicAddress(address: string): boolean {
  if (!ipaddr.isValid(address)) return false;
  const parsed = ipaddr.parse(address);
  if (parsed instanceof ipaddr.IPv4) return parsed.range() === "unicast";
  // On an IPv6-only network, DNS64 answers with the IPv4 address under this prefix.
  if (parsed.range() === "rfc6052") return isPublicAddress(parsed.toByteArray().slice(12).join("."));
  // The forms that embed an IPv4 address are outside 2000::/3, and the library calls some of them unicast.
  return parsed.match(GLOBAL_UNICAST) && parsed.range() === "unicast";
}
