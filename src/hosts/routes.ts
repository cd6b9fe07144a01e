// The routes of a Worker, which say which URLs of a domain reach it. Cloudflare sends the others to the zone's own server.

import type { RulePlace } from "../core/hosts.ts";

export interface Route extends RulePlace {
  /** A * at its start stands for anything. */
  hostname: string;
  /** A * at its end stands for anything, a query included. */
  path: string;
}

/** None where the file says nothing of this host, whose routes may then be in the dashboard. */
export function routesFor(routes: readonly Route[], { hostname }: URL): Route[] {
  return routes.filter((route) =>
    route.hostname.startsWith("*") ? hostname.endsWith(route.hostname.slice(1)) : hostname === route.hostname,
  );
}

export function covers({ path }: Route, pathAndQuery: string): boolean {
  return path.endsWith("*") ? pathAndQuery.startsWith(path.slice(0, -1)) : pathAndQuery === path;
}
