import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { CanicrawlError, messageOf } from "../core/errors.ts";
import { SERVER_LIMITS } from "../core/limits.ts";
import { isLoopback, isOwnHost } from "./access.ts";
import { type ApiOptions, createApi } from "./api.ts";
import { contentPolicy, createAssets } from "./assets.ts";
import { Refusal, toRefusal } from "./refusal.ts";
import { JobRunner, type RunnerOptions } from "./runner.ts";

export interface ServeOptions extends RunnerOptions, Omit<ApiOptions, "key" | "local"> {
  port: number;
  host: string;
  /** The folder of the built page. */
  assets: string;
}

export interface RunningServer {
  /** The URL to open. On loopback it has the access key in its fragment, which browsers never send. */
  link: string;
  /** Takes no more requests, lets running jobs finish for a moment, then cancels the rest. */
  stop(): Promise<void>;
}

function createApp(runner: JobRunner, assets: string, options: ApiOptions): Hono {
  const app = new Hono();
  app.use(async (context, next) => {
    context.header("Content-Security-Policy", contentPolicy());
    context.header("Referrer-Policy", "no-referrer");
    context.header("X-Content-Type-Options", "nosniff");
    context.header("Cross-Origin-Opener-Policy", "same-origin");
    context.header("Cache-Control", "no-store");
    if (!isOwnHost(context.req.header("host"), options))
      throw new Refusal(403, "This server does not answer to that host name. Behind a proxy, set --public-url.");
    await next();
  });
  app.on("GET", ["/health", "/healthz"], (context) => context.json({ status: "ok", jobs: runner.running }));
  app.route("/api", createApi(runner, options));
  app.route("/", createAssets(assets));
  app.notFound((context) => context.json({ error: "There is nothing at this address." }, 404));
  app.onError((error, context) => {
    const { status, message, retryAfter } = toRefusal(error);
    if (retryAfter) context.header("Retry-After", String(retryAfter));
    return context.json({ error: message }, status);
  });
  return app;
}

async function listen(server: Server, { port, host }: ServeOptions): Promise<number> {
  try {
    await once(server.listen(port, host), "listening");
    return (server.address() as AddressInfo).port;
  } catch (error) {
    const inUse = (error as NodeJS.ErrnoException).code === "EADDRINUSE";
    const message = inUse
      ? `Port ${port} is already in use. Choose another with --port.`
      : `Cannot listen on ${host}, port ${port}: ${messageOf(error)}`;
    throw new CanicrawlError("invalid-input", message);
  }
}

export async function startServer(options: ServeOptions): Promise<RunningServer> {
  const local = isLoopback(options.host);
  const key = local ? randomBytes(24).toString("base64url") : null;
  const runner = new JobRunner(options);
  const app = createApp(runner, options.assets, { ...options, local, key });
  const timeouts = {
    headersTimeout: SERVER_LIMITS.requestMs,
    requestTimeout: SERVER_LIMITS.requestMs,
    connectionsCheckingInterval: 1000,
  };
  const server = createServer(timeouts, getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  const port = await listen(server, options);

  return {
    link: `http://${isIPv6(options.host) ? `[${options.host}]` : options.host}:${port}/${key ? `#key=${key}` : ""}`,
    async stop() {
      const closed = new Promise((resolve) => server.close(resolve));
      const sweep = setInterval(() => server.closeIdleConnections(), 50);
      await Promise.race([closed, sleep(SERVER_LIMITS.graceMs, undefined, { ref: false })]);
      runner.cancelAll();
      await Promise.race([closed, sleep(250, undefined, { ref: false })]);
      clearInterval(sweep);
      server.closeAllConnections();
      await runner.close();
    },
  };
}
