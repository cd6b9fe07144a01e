// Detects analytics and telemetry requests, whose responses never affect what the page shows.

import { unescaped } from "../core/url.ts";

/** Analytics products and terms, matched anywhere in the path. */
const TOOLS =
  /analytics|telemetry|beacon|page_?-?views?|vitals|insights|matomo|piwik|plausible|umami|posthog|sentry|mixpanel|amplitude|monorail|\/(?:ingest|cdn-cgi)\//i;
/** Matched only as the last path segment. Earlier ones may well serve data, as in /event/search. */
const ENDPOINT =
  /\/(?:collect|event|track(?:ing|er)?(?:[-_]?(?:event|view|visit)s?)?|metrics?|rum|logs?|logger|hits?|ping|heartbeat|monitoring|envelope|api\/send)(?:\.php|\/)?$/i;
/** The request with which WooCommerce updates its cart icon on every page. */
const CART_ICON = "get_refreshed_fragments";

export function isAnalytics({ pathname, searchParams }: URL): boolean {
  const path = unescaped(pathname);
  return TOOLS.test(path) || ENDPOINT.test(path) || searchParams.get("wc-ajax") === CART_ICON;
}
