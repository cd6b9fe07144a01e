import { chromium } from "playwright-core";
import { findBrowsers } from "../../dist/lib/render/find.js";

export function launchChromium() {
  // No name resolves, so the browser can reach loopback addresses only.
  const args = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  return chromium.launch({ executablePath: findBrowsers()[0], args });
}
