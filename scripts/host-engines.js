// Compares our hosts and rule readers with the real engines, on seeded random rules. It needs Debian's nginx and apache2,
// and in the folder that it is given: npm install wrangler@4.86.0 miniflare@4.20260426.0

import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { request as send } from "undici";
import { canicrawlJson, ENV } from "../test/support/command.js";
import { headersFile, PAGES, redirectsFile, request } from "../test/support/random-rules.js";
import { startSite } from "../test/support/site.js";
import { answerOf, SITE } from "./conformance/hosts.js";
import { runSuites } from "./conformance/suites.js";

const [engines, seed = 1] = [resolve(process.argv[2]), Number(process.argv[3]) || undefined];
const { Miniflare } = createRequire(join(engines, "index.js"))("miniflare");
const sample = (arbitrary, numRuns, offset = 0) => fc.sample(arbitrary, { seed: seed + offset, numRuns });

async function withFiles(files, work) {
  const cwd = mkdtempSync(join(tmpdir(), "canicrawl-engines-"));
  chmodSync(cwd, 0o755);
  for (const [path, text] of Object.entries({ ...files, ".git/HEAD": "" })) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
  return work(cwd).finally(() => rmSync(cwd, { recursive: true }));
}

/** Runs a server on a free port for as long as `work` takes. */
async function withServer(commandFor, cwd, work) {
  const { port, origin, close } = await startSite();
  await close();
  const [command, ...args] = commandFor(port);
  const env = {
    ...ENV,
    WRANGLER_SEND_METRICS: "false",
    WRANGLER_HIDE_BANNER: "true",
    CLOUDFLARE_CF_FETCH_ENABLED: "false",
  };
  const child = spawn(command, args, { cwd, env, stdio: "ignore", detached: true });
  const exited = once(child, "exit");
  while (
    !(await send(origin).then(
      ({ body }) => body.dump().then(() => true),
      () => false,
    ))
  ) {
    if (child.exitCode !== null) throw new Error(`${command} did not start.`);
    await sleep(100);
  }
  return work(origin).finally(() => process.kill(-child.pid) && exited);
}

/** In the form of `answerOf`. */
function theirAnswer(status, headers, text, path) {
  const location =
    headers.get("location") && new URL(headers.get("location"), SITE + path).href.replace(SITE, "").replace(/#.*/, "");
  const isPage = status === 200;
  return [
    status,
    location ?? null,
    isPage ? /<title>(.*)</.exec(text)[1] : null,
    (isPage && headers.get("x-robots-tag")) || null,
  ];
}

async function askWorkers(cwd, assetConfig, paths) {
  const assets = { directory: join(cwd, "dist"), assetConfig, routerConfig: { has_user_worker: false } };
  const engine = new Miniflare({ cf: false, modules: true, script: "export default {}", assets });
  const answers = [];
  for (const path of paths) {
    const response = await engine.dispatchFetch(SITE + path, { redirect: "manual" });
    answers.push(theirAnswer(response.status, response.headers, await response.text(), path));
  }
  await engine.dispose();
  return answers;
}

function askPages(cwd, _, paths) {
  const wrangler = join(engines, "node_modules/.bin/wrangler");
  const command = (port) => [
    wrangler,
    "pages",
    "dev",
    "dist",
    "--ip",
    "127.0.0.1",
    "--port",
    port,
    "--compatibility-date",
    "2026-04-01",
  ];
  return withServer(command, cwd, async (origin) => {
    const answers = [];
    for (const path of paths) {
      const { statusCode, headers, body } = await send(origin + path, { headers: { host: "example.com" } });
      answers.push(theirAnswer(statusCode, new Headers(headers), await body.text(), path));
    }
    return answers;
  });
}

async function* cloudflare(host, ask, sites) {
  const site = fc.record({
    redirects: redirectsFile(["", "301", "308", "200", "200", "301!", "410"]),
    headers: headersFile,
    errorPage: fc.constantFrom("404.html", "b/404.html", "other.html"),
    html_handling: fc.constantFrom("auto-trailing-slash", "force-trailing-slash", "drop-trailing-slash", "none"),
    not_found_handling: fc.constantFrom("none", "404-page", "single-page-application"),
  });
  for (const [at, { redirects, headers, errorPage, ...assets }] of sample(site, sites).entries()) {
    const paths = [...new Set(sample(request, 150, at))];
    const files = {
      ...Object.fromEntries(
        [...PAGES, errorPage].map((page) => [`dist/${page}`, `<meta charset=utf-8><title>${page}</title>${page}`]),
      ),
      "dist/_redirects": redirects,
      "dist/_headers": headers,
      ...(host === "cloudflare-workers" && {
        "wrangler.json": JSON.stringify({ assets: { directory: "dist", ...assets } }),
      }),
      "probes.txt": paths.map((path) => SITE + path).join("\n"),
    };
    const [{ pages }, theirs] = await withFiles(files, (cwd) =>
      Promise.all([
        canicrawlJson(["audit", "dist", "--as", SITE, "--hosted-on", host, "--urls", "probes.txt"], { cwd }),
        ask(cwd, assets, paths),
      ]),
    );
    for (const [index, path] of paths.entries()) {
      // wrangler's own server fails on a path that goes through a file.
      if (theirs[index][0] === 502) continue;
      const page = pages.find(({ url }) => url === SITE + path);
      // A chain that is given up has no second URL to compare.
      const ours = answerOf(page).with(1, page.hops.length > 1 ? answerOf(page)[1] : theirs[index][1]);
      yield [`${JSON.stringify({ redirects, headers, errorPage, ...assets })} ${path}`, ours, theirs[index]];
    }
  }
}

const SERVERS = {
  nginx: {
    name: "rules.conf",
    /** Each makes a rule from an old path, its escaped form and a target. */
    entries: [
      (old, _, to) => `"${old}" ${to};`,
      (_, old, to) => `"~^${old}/?$"\t'${to}'; # why`,
      (_, old, to) => `"~*^(${old})$" ${to}$is_args$args;`,
    ],
    directives: [
      (_, old, to) => `rewrite "^${old}$" ${to}? permanent;`,
      (old, _, to) => `location = "${old}" { return 301 ${to}; }`,
    ],
    write: (entries, directives, port, cwd) =>
      `daemon off; master_process off; pid pid; events {} http { access_log off; map_hash_bucket_size 128; ${["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((each) => `${each}_temp_path ${each};`).join(" ")}\nmap $uri $new {\n${entries}\n}\nserver { listen 127.0.0.1:${port}; root ${cwd}; default_type text/html;\nif ($new) { return 301 $new; }\n${directives}\n} }`,
    command: (cwd) => ["nginx", "-p", cwd, "-c", "rules.conf", "-e", "error.log"],
  },
  Apache: {
    name: ".htaccess",
    entries: [
      (old, _, to) => `Redirect\t301\t"${old}"\t${to}`,
      (_, old, to) => `RedirectMatch permanent "^${old}/?$" "${to}"`,
    ],
    directives: [
      (_, old, to) => `RewriteRule "^${old.slice(1)}$" ${to} [R=301,L]`,
      (_, old, to) => `RewriteRule "^/?(${old.slice(1)})/?$" \\\n  ${to.slice(1)} [NC,redirect=permanent,L]`,
    ],
    write: (entries, directives) =>
      `${entries}\n<IfModule mod_rewrite.c>\nRewriteEngine On\nRewriteBase /\n${directives}\n</IfModule>`,
    command(cwd, port) {
      const modules = ["mpm_prefork", "authz_core", "alias", "rewrite"].map(
        (each) => `LoadModule ${each}_module /usr/lib/apache2/modules/mod_${each}.so`,
      );
      const settings = [
        `Listen 127.0.0.1:${port}`,
        "ServerName localhost",
        "KeepAlive Off",
        "PidFile pid",
        "ErrorLog error.log",
        `DocumentRoot ${cwd}`,
        `<Directory ${cwd}>`,
        "AllowOverride All",
        "</Directory>",
      ];
      writeFileSync(join(cwd, "httpd.conf"), [...modules, ...settings].join("\n"));
      return ["apache2", "-X", "-d", cwd, "-f", "httpd.conf"];
    },
  },
};

/** Every rule that we read must be right on the server that runs it. */
async function* server({ name, entries, directives, write, command }) {
  const word = fc.constantFrom("old", "a.html", "a b", "a+b", "(x)", "café", "A-1", "x;y");
  const rules = sample(
    fc.tuple(fc.array(word, { minLength: 1, maxLength: 3 }), fc.nat(), fc.constantFrom("/new", "/new?a=1")),
    300,
  );
  const makers = [...entries, ...directives];
  const written = rules.map(([words, choice, to], at) => {
    const [old, make] = [`/${at}-/${words.join("/")}`, makers[choice % makers.length]];
    return { isEntry: entries.includes(make), text: make(old, old.replace(/[.+()]/g, "\\$&"), to) };
  });
  const [first, second] = [true, false].map((kind) =>
    written.flatMap(({ isEntry, text }) => (isEntry === kind ? text : [])).join("\n"),
  );
  const { results } = await withFiles({ new: "<title>New</title>New" }, (cwd) =>
    withServer(
      (port) => {
        writeFileSync(join(cwd, name), write(first, second, port, cwd));
        return command(cwd, port);
      },
      cwd,
      (origin) => canicrawlJson(["redirects", name, "--origin", origin], { cwd }),
    ),
  );
  yield ["rules read", results.length, rules.length];
  for (const { from, outcome } of results) yield [from, outcome, "right"];
}

const SUITES = {
  "Cloudflare Workers": () => cloudflare("cloudflare-workers", askWorkers, 40),
  "Cloudflare Pages": () => cloudflare("cloudflare-pages", askPages, 12),
  nginx: () => server(SERVERS.nginx),
  Apache: () => server(SERVERS.Apache),
};

await runSuites(SUITES);
