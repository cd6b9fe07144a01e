import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { Hono } from "hono";
import { compress } from "hono/compress";
import { etag } from "hono/etag";

const TYPES: Record<string, string> = {
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
};

/** Nothing inline runs, and nothing is loaded from another host. The nonce is for the editor's styles. */
export function contentPolicy(nonce?: string): string {
  const styles = nonce ? `'self' 'nonce-${nonce}'` : "'self'";
  return `default-src 'none'; script-src 'self'; style-src ${styles}; img-src 'self' data:; connect-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'`;
}

/** The built page, read once. No request ever names a path on disk. */
export function createAssets(folder: string): Hono {
  const assets = new Hono();
  const page = readFileSync(join(folder, "index.html"), "utf8");
  assets.get("/", (context) => {
    const nonce = randomBytes(16).toString("base64");
    return context.html(page.replaceAll("%NONCE%", nonce), 200, { "Content-Security-Policy": contentPolicy(nonce) });
  });
  for (const name of readdirSync(folder)) {
    const type = TYPES[extname(name)];
    if (!type) continue;
    const bytes = readFileSync(join(folder, name));
    assets.get(`/${name}`, compress(), etag(), (context) =>
      context.body(bytes, 200, { "Content-Type": type, "Cache-Control": "no-cache" }),
    );
  }
  return assets;
}
