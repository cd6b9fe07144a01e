// Requests by which a page reports on itself. Nothing that the page shows comes from their answers.

import { unescaped } from "../core/url.ts";

/** Anywhere in the path. */
const TOOLS =
  /analytics|telemetry|beacon|page_?-?views?|vitals|insights|matomo|piwik|plausible|umami|posthog|sentry|mixpanel|amplitude|monorail|\/(?:ingest|cdn-cgi)\//i;
/** As the path's last name. Further up they are as likely to hold data, as in /event/search. */
const ENDPOINT =
  /\/(?:collect|event|track(?:ing|er)?(?:[-_]?(?:event|view|visit)s?)?|metrics?|rum|logs?|logger|hits?|ping|heartbeat|monitoring|envelope|api\/send)(?:\.php|\/)?$/i;
/** WooCommerce fills its cart's icon so, on every page. */
const CART_ICON = "get_refreshed_fragments";

export function isAnalytics({ pathname, searchParams }: URL): boolean {
  const path = unescaped(pathname);
  return TOOLS.test(path) || ENDPOINT.test(path) || searchParams.get("wc-ajax") === CART_ICON;
}
