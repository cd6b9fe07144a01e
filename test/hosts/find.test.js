import { expect, test } from "vitest";
import { answersTo, BUILD, pagesAt, serve } from "../support/hosts.js";
import { SITE } from "../support/memory.js";

const publishing = (folder) => ({ "../netlify.toml": `[build]\npublish = "${folder}"` });
const VERCEL = { "../vercel.json": "{}" };
const RULES = { _redirects: "/x /a 301" };

test.each([
  [{}, {}, undefined],
  [publishing("dist"), {}, ["netlify"]],
  [publishing("public"), {}, ["netlify"]],
  [publishing("apps/shop/dist"), {}, undefined],
  [{ "vercel.json": "{}" }, {}, ["vercel"]],
  [{ "../wrangler.toml": 'pages_build_output_dir = "dist"' }, {}, ["cloudflare-pages"]],
  [{ "../wrangler.toml": 'main = "api.js"' }, {}, undefined],
  [{ "_routes.json": "{}" }, {}, ["cloudflare-pages"]],
  [{ CNAME: "a.test" }, {}, ["github-pages"]],
  [RULES, {}, ["netlify", "cloudflare-pages"]],
  [RULES, { seen: "netlify" }, ["netlify"]],
  [VERCEL, { seen: "netlify" }, ["vercel"]],
  [{ ...VERCEL, ...publishing("dist") }, {}, ["netlify"]],
  [{ ...VERCEL, "../netlify.toml": "" }, {}, ["netlify", "vercel"]],
  [{ ...VERCEL, "../netlify.toml": "" }, { seen: "vercel" }, ["vercel"]],
  [{ "../vercel.json": "broken" }, { named: "single-page" }, ["single-page"]],
])("%j and %j is on %j", async (files, choice, names) => {
  expect((await serve({ ...BUILD, ...files }, choice)).report()?.candidates).toEqual(names);
});

test("a history fallback serves routes, but no missing file", async () => {
  const wanted = { "/users/j.doe": "200 index.html", "/robots.txt": "404", "/app.js": "404", "/b": "301 /b/" };
  expect(await answersTo(wanted, {}, { named: "single-page" })).toEqual(wanted);
});

test.each([
  ["/x /a 301", "/x", "301 /a", false],
  ["/x /a 301", "/a.html", "200 a.html", false],
  ["/x /a 200", "/x", "200 a.html", false],
  ["/x /a", "/x", "302 /a", true],
  ["/x /a 301", "/x/", "404", true],
  ["/x /a 301!", "/x", "404", true],
  ["/b/ /a 301", "/b/", "301 /a", true],
  ["/x /gone 301\n/gone /a 301!", "/x", "301 /gone", false],
  ["/x https://b.test/ 200", "/x", "a proxy", true],
  ["/* /index.html 200", "/x", "404", true],
])("with only %j, %s gets %s, and hosts differ: %s", async (_redirects, path, wanted, isInDoubt) => {
  const { ask, answer } = await serve({ ...BUILD, _redirects });
  expect([ask(path), "doubt" in answer(path)]).toEqual([wanted, isInDoubt]);
});

test("with only rule files, an app's routes work on both hosts, and a header of either counts", async () => {
  const _headers = `${SITE}/b/*\n  X-Robots-Tag: noindex`;
  const { answer, ask, problems } = await serve({
    ...pagesAt("index.html", "b/index.html"),
    _redirects: "/* /index.html 200",
    _headers,
  });
  expect([ask("/x"), answer("/x").doubt, problems()]).toEqual(["200 index.html", undefined, []]);
  expect(answer("/b/").doubt).toBe(
    "Netlify answers 200 and Cloudflare Pages answers 200 with x-robots-tag: noindex. The worse answer was taken",
  );
});

test.each(["/x /a 301", "/proj/x /proj/a 301", "/x /proj/a 301"])(
  "under a base path, %j applies",
  async (_redirects) => {
    const wanted = {
      "/proj/x": "301 /proj/a",
      "/proj": "301 /proj/",
      "/proj/b": "301 /proj/b/",
      "/proj/a": "200 a.html",
      "/proj/proj/a": "404",
    };
    expect(await answersTo(wanted, { _redirects }, { named: "netlify" }, `${SITE}/proj/`)).toEqual(wanted);
  },
);

const PUBLISHED = { ...BUILD, "../wrangler.toml": 'name = "a"\npages_build_output_dir = "dist"' };

test.each([
  [{}, {}, ["base-path 2"]],
  [{}, { seen: "github-pages" }, ["not-deployed 2"]],
  [{ _redirects: "/proj/* /:splat 200" }, {}, []],
])("a build with %j and %j that is published at the top has %j under a base path", async (files, choice, wanted) => {
  const { problems, ask } = await serve({ ...PUBLISHED, ...files }, choice, `${SITE}/proj/`);
  expect([problems(), ask("/proj/b/")]).toEqual([wanted, "200 b/index.html"]);
  expect((await serve(PUBLISHED, choice)).problems()).toEqual([]);
});

test("under a base path, a target may have it where the rule's own path has not", async () => {
  const _redirects = "/x /proj/a 301\n/y/* /proj/b/:splat 301\n/z /proj/gone 301";
  const { problems } = await serve({ ...BUILD, _redirects }, { named: "netlify" }, `${SITE}/proj/`);
  expect(problems()).toEqual(["missing-target 3", "base-path"]);
});

test.each([
  [{ ".htaccess": "Options -Indexes FollowSymLinks" }, undefined, ["line 1 of dist/.htaccess"]],
  [{ ".htaccess": "RewriteEngine On\nRewriteRule ^a$ /b [R]" }, undefined, ["line 1 of dist/.htaccess"]],
  [{ ".htaccess": "# Redirect /a /b\n" }, undefined, []],
  [{ "../firebase.json": '{\n"key": "X-Robots-Tag", "value": "noindex"}' }, undefined, ["firebase.json"]],
  [{ "../nginx.conf": "add_header X-Robots-Tag noindex;" }, "single-page", ["line 1 of nginx.conf"]],
  [{ "../nginx.conf": "try_files $uri $uri/ /index.html;" }, "single-page", []],
  [{ ".htaccess": "Redirect /a /b" }, "netlify", []],
])("another server's rules in %j, with the host %s, leave %j unseen", async (files, named, unseen) => {
  expect((await serve({ ...BUILD, ...files }, { named })).report()?.unseen ?? []).toEqual(unseen);
});

test("a configuration that the build copied in is not sure to be read", async () => {
  const inBuild = { ...BUILD, "vercel.json": "{}" };
  expect((await serve(inBuild)).problems()).toEqual([]);
  expect((await serve({ ...inBuild, "../public/vercel.json": "{}" })).problems()).toEqual(["not-deployed 1"]);
});

test.each([
  ["allow 10.0.0.0/8; deny all;", true],
  ["location /b/ { deny all; }", true],
  ["location ^~ /b { return 403; }", true],
  ["location ~* \\.(txt|xml|md)$ { deny all; }", true],
  ["if ($http_user_agent ~* bot) { return 403; }", true],
  ['add_header X-Robots-Tag "none" always;', true],
  ['location = /robots.txt { return 200 "User-agent: *"; }', true],
  ["location = /robots.txt { alias /srv/closed.txt; }", true],
  ["rewrite ^/(.*)/$ /$1 permanent;", true],
  ['location / { auth_basic "Staging"; }', true],
  ["location /app/ { add_header X-Robots-Tag noindex; }", true],
  ["location / { try_files $uri $uri.html =404; }", true],
  ["location / { try_files $uri /index.html; }", true],
  ["types { application/wasm wasm; }", true],
  ["location /b/ { alias /srv/old/; }", true],
  ["location /b/ { internal; }", true],
  ["index index.php;", true],
  ["location / { root /srv; } location ~* \\.html$ { add_header Cache-Control no-cache; }", true],
  ["root /srv; location ~* \\.(js|css)$ { root /other; }", true],
  ["error_page 404 /index.html;", true],
  ["index 404.html index.html;", true],
  ["location / { try_files $uri $uri/ /404.html; }", true],
  ["location / { try_files /404.html $uri $uri/ =404; }", true],
  ["root /srv/shop/build;", true],
  ["root /srv/shop/dist;", false],
  ["location / { root /srv; } location ~* \\.(css|js)$ { expires 1y; }", true],
  ["root /srv; location /b/ { root /srv/b; }", true],
  ["location / { root /srv; } location = /50x.html { root /srv; }", false],
  ["include snippets/staging.conf;", true],
  ["listen 80; root /srv; index index.html; gzip on; include mime.types; error_page 404 /404.html;", false],
  ["location / { try_files $uri $uri/ /index.html; } location /api/ { proxy_pass http://app; }", false],
  ['location ~* \\.(js|css)$ { try_files $uri =404; expires 1y; add_header Cache-Control "public"; }', false],
  ["location ~ /\\. { deny all; }", false],
  ["location ~ \\.(bak|sql)$ { return 404; }", false],
  ["location = /health { return 200; }", false],
  ["return 301 https://$host$request_uri;", false],
  ["auth_basic off; add_header X-Frame-Options none; # deny all;", false],
])("nginx's %s may keep crawlers out: %s", async (text, isUnseen) => {
  const { report } = await serve({ ...BUILD, "../nginx.conf": `server {\n${text}\n}` }, { named: "single-page" });
  expect(report().unseen).toEqual(isUnseen ? ["line 2 of nginx.conf"] : []);
});

test.each([
  ["../nginx/site.conf", "deny all;"],
  ["../docker/nginx.conf", "deny all;"],
  ["../nginx.prod.conf", "deny all;"],
  ["../conf.d/default.conf", "deny all;"],
  ["../default.conf.template", "deny all;"],
  [".htaccess", 'Header set X-Robots-Tag "none"'],
  ["../infra/nginx/site.conf", "deny all;"],
  ["../nginx/sites-available/shop", "deny all;"],
  ["../apache/site.conf", "Require all denied"],
  ["../docker/site.conf", "server { deny all; }"],
  ["../etc/nginx/conf.d/default.conf", "deny all;"],
  ["../config/nginx.conf.erb", "deny all;"],
  ["../nginx.conf", "http { server { root /srv; } }"],
  ["../Caddyfile", "redir /b/* /gone"],
])("%s is looked through", async (path, text) => {
  expect((await serve({ ...BUILD, [path]: text })).report().unseen).toHaveLength(1);
});

test("another program's .conf is not taken for nginx's", async () => {
  expect((await serve({ ...BUILD, "../docker/redis.conf": "port 6379\n" })).report()).toBeUndefined();
});

test("with rule files alone, a page with capitals is in doubt, since Netlify would send it to lower case", async () => {
  const { answer } = await serve({ ...BUILD, "Guide/index.html": BUILD["a.html"], _redirects: "/x /a 301" });
  expect([answer("/Guide/").doubt, answer("/b/").doubt]).toEqual([expect.stringMatching(/lower case/), undefined]);
});

test("an nginx that adds no .html is not the plain server that a folder is taken for", async () => {
  const unseenWith = async (tried) =>
    (await serve({ ...BUILD, "../nginx.conf": `try_files ${tried} =404;` })).report()?.unseen;
  expect([await unseenWith("$uri $uri/"), await unseenWith("$uri $uri.html $uri/")]).toEqual([
    ["line 1 of nginx.conf"],
    [],
  ]);
});

test.each([
  [{ "../nginx.conf": "root /srv;" }, /^nginx.conf suggests nginx/],
  [{ "../.git": "", "../.github/workflows/a.yml": "uses: actions/deploy-pages@v4" }, /a.yml suggests GitHub Pages/],
])("rule files beside %j may not be read", async (files, message) => {
  const { problems } = (await serve({ ...BUILD, ...files, _redirects: "/x /a 301" })).report();
  expect(problems).toMatchObject([{ cause: "not-deployed", message: expect.stringMatching(message) }]);
});

test("a project that is linked to Vercel is served as there", async () => {
  expect((await serve({ ...BUILD, "../.vercel/project.json": "{}" })).ask("/a")).toBe("404");
});

test.each([
  [{ named: "vercel" }, "proj", ["base-path"]],
  [{ named: "vercel" }, "dist", []],
  [{ named: "github-pages" }, "proj", []],
  [{ seen: "netlify" }, "proj", []],
])("with %j and no setting, the folder dist under /%s/ has %j", async (choice, base, wanted) => {
  expect((await serve(BUILD, choice, `${SITE}/${base}/`)).problems()).toEqual(wanted);
});

test.each([
  [{ "b/_redirects": "/x /a" }, "netlify", ["dropped 1"]],
  [{ "../wrangler.toml": 'pages_build_output_dir = "dist"\n[[redirects]]\nfrom = "/x"' }, undefined, ["dropped 2"]],
])("the rules in %j are not where their host reads them", async (files, named, wanted) => {
  expect((await serve({ ...BUILD, ...files }, { named })).problems()).toEqual(wanted);
});

test.each([
  ["location / { try_files $uri $uri.html $uri/ =404; }", []],
  ["location / { try_files $uri $uri.html $uri/ =404; }\nlocation /guide/ { expires 1h; }", ["line 3 of nginx.conf"]],
  [
    "location /b/ { try_files $uri $uri.html $uri/ =404; }\nlocation / { try_files $uri $uri/ =404; }",
    ["line 3 of nginx.conf"],
  ],
  ["location / { try_files $uri $uri/ $uri.html =404; }", ["line 2 of nginx.conf"]],
])("each page that needs .html added must get it from its own location in %j", async (text, unseen) => {
  const files = { ...BUILD, "guide.html": "", "guide/api.html": "", "../nginx.conf": `server {\n${text}\n}` };
  expect((await serve(files)).report()?.unseen ?? []).toEqual(unseen);
});

test.each([
  [{}, ["dropped 1"]],
  [{ _redirects: "/x /a 301" }, []],
])("after a move to Cloudflare with %j, the redirects in netlify.toml give %j", async (files, wanted) => {
  const toml = { "../netlify.toml": '[[redirects]]\nfrom = "/x"\nto = "/a"\nstatus = 301' };
  expect((await serve({ ...BUILD, ...toml, ...files }, { named: "cloudflare-pages" })).problems()).toEqual(wanted);
});

test.each([
  ["try_files $uri $uri/ /index.html;", "200 index.html", []],
  ["try_files $uri $uri.html $uri/ /index.html;", "404", ["line 1 of nginx.conf"]],
  ["try_files $uri $uri.html $uri/ =404; error_page 404 =200 /index.html;", "404", ["line 1 of nginx.conf"]],
])("nginx's %s is applied or named", async (text, answer, unseen) => {
  const { ask, report } = await serve({ ...BUILD, "../nginx.conf": `server { location / { ${text} } }` });
  expect([ask("/nothing"), report().unseen]).toEqual([answer, unseen]);
});

test("under a base path, nginx's file is not taken on trust", async () => {
  const files = { ...pagesAt("index.html"), "../nginx.conf": "server { root /srv; }" };
  const unseenAt = async (path) => (await serve(files, {}, SITE + path)).report().unseen;
  expect([await unseenAt("/"), await unseenAt("/proj/")]).toEqual([[], ["nginx.conf"]]);
});

const REDIRECTING = { "../netlify.toml": '[[redirects]]\nfrom = "/x"\nto = "/a"' };

test.each([
  [{ ...REDIRECTING, CNAME: "a.test" }, {}, ["not-deployed 1"]],
  [{ ...REDIRECTING, CNAME: "a.test" }, { seen: "netlify" }, []],
  [{ ...REDIRECTING, CNAME: "a.test" }, { named: "github-pages" }, ["dropped 1"]],
  [{ "../netlify.toml": "", CNAME: "a.test" }, {}, []],
  [{ _redirects: "/x /a 301", "../.vercel/project.json": "{}" }, {}, ["not-deployed 1"]],
])("signs of two hosts in %j, with %j, give %j", async (files, choice, wanted) => {
  expect((await serve({ ...BUILD, ...files }, choice)).problems()).toEqual(wanted);
});
