import fc from "fast-check";
import { expect, test } from "vitest";
import { readRules, ruleFormatOf } from "../../../src/hosts/map/read.ts";

function read(text, name = "standard input") {
  const format = ruleFormatOf(name, text);
  return [
    format,
    ...readRules(format, { name, text }).map(({ line, from, to, kind }) => `${line} ${kind ?? `${from} ${to}`}`),
  ];
}

test("Apache's rules are read by its grammar", () => {
  const text = String.raw`<IfModule mod_rewrite.c>
	RewriteEngine On
	RewriteBase /shop
	RewriteRule ^never/there$ /new [R=301,L]
	RewriteRule "^old page\.html/?$" new [NC,redirect=permanent]
	RewriteRule ^(kept)/x$ https://%{HTTP_HOST}/$1/y? [R]
	RewriteRule ^blog/(.*)$ /news/$1 [R=301]
	RewriteRule ^inside$ /index.php [L]
	RewriteCond %{QUERY_STRING} id=1
	RewriteRule ^p$ /one [R=301]
	RewriteRule ^/?after$ \
	  /two [R=301]
</IfModule>
ErrorDocument 404 /404.html
Redirect	301	"/a b"	/c # why
redirect gone /d
RedirectMatch permanent ^/e\.php$ /f
RedirectMatch 301 /g$ /h
<If "true">
Redirect /i /j
</If>
Redirect 301 /k`;
  expect(read(text)).toEqual([
    "Apache",
    "4 /shop/never/there /new",
    "5 /shop/old%20page.html /shop/new",
    "6 /shop/kept/x /kept/y",
    "7 setAside",
    "8 setAside",
    "10 setAside",
    "11 /shop/after /two",
    "15 /a%20b /c",
    "16 setAside",
    "17 /e.php /f",
    "18 setAside",
    "20 setAside",
    "22 unjudged",
  ]);
});

test("nginx's rules are read by its grammar", () => {
  const text = String.raw`map $http_upgrade $connection { default upgrade; /x /y; }
map $request_uri $new {
  default "";
  ~^/old/?$ /new; # why
  "/a b"	'/c'; /d /e$is_args$args;
  ~*^/f\.html(\?.*)?$ /g;
  ~^/blog/(?<rest>.*)$ /news/$rest;
}
server {
  if ($new) { return 301 $new; }
  rewrite ^/h$ /i permanent;
  rewrite ^/j$ /index.php last;
  location = /k { return 301 $scheme://$host/l; }
  location /m/ { if ($arg_id) { return 302 /n; } }
  return 301 https://b.test$request_uri;
}`;
  expect(read(text)).toEqual([
    "nginx",
    "4 /old /new",
    "5 /a%20b /c",
    "5 /d /e",
    "6 /f.html /g",
    "7 setAside",
    "11 /h /i",
    "12 setAside",
    "13 /k /l",
    "14 setAside",
    "15 setAside",
  ]);
  expect(read("/a /b;\r\n/c /d")).toEqual(["nginx", "1 /a /b", "2 unjudged"]);
});

test.each([
  [
    "/a /b 301! # why\n/c /d 200\n/e id=:id /f 301\n/g/* /h 301\n/i /j 302 Language=de\n/k",
    ["_redirects", "1 /a /b", "2 setAside", "3 setAside", "4 setAside", "5 setAside", "6 unjudged"],
  ],
  [
    '[[redirects]]\nfrom = "/a"\nto = "/b"\n[[redirects]]\nfrom = "/c"\nto = "/d"\nstatus = 200',
    ["netlify.toml", "1 /a /b", "4 setAside"],
  ],
  [
    '{"redirects": [\n{"source": "/a{/}?", "destination": "/b"},\n{"source": "/c/:d", "destination": "/e"}],\n"routes": [{"src": "/f", "status": 301, "headers": {"Location": "/g"}}],\n"rewrites": [{"source": "/h", "destination": "/i"}]}',
    ["vercel.json", "2 /a /b", "3 setAside", "4 /f /g", "5 setAside"],
  ],
])("a host's rules are read by its grammar (%#)", (text, wanted) => {
  expect(read(text)).toEqual(wanted);
});

test.each([
  "/a,/b,301",
  "/a;/b;",
  "/a\t/b\t200",
  "/a -> /b",
  "Redirect from\tRedirect to\n/a\t/b",
  "/old page;/new page;",
])("%j is a list", (text) => {
  expect(ruleFormatOf("map.txt", text)).toBeUndefined();
});

test("any text is read as rules that each have a line", () => {
  const word = fc.constantFrom(
    ...String.raw`RewriteRule Redirect 301 rewrite return map $uri { } ; " ' \ ^/a$ ~^(/b [R] # /c`.split(" "),
    "\n",
  );
  fc.assert(
    fc.property(
      fc.constantFrom("Apache", "nginx", "_redirects"),
      fc.array(word, { maxLength: 30 }),
      (format, words) => {
        const text = words.join(" ");
        for (const { line } of readRules(format, { name: "rules", text }))
          expect(text.split("\n")[line - 1].trim()).not.toBe("");
      },
    ),
  );
});

test("a rule that no visitor meets as a redirect is set aside", () => {
  const nginx = `map $uri $inner { /a /b; }
map $uri $unused { /c /d; }
server { rewrite ^ $inner last; location = /e { internal; return 301 /f; } }`;
  expect(read(nginx)).toEqual(["nginx", "1 setAside", "2 setAside", "3 setAside"]);
  const apache = "<IfModule !mod_rewrite.c>\n<IfModule a.c>\n</IfModule>\nRedirect /a /b\n</IfModule>\nRedirect /c /d";
  expect(read(apache)).toEqual(["Apache", "4 setAside", "6 /c /d"]);
});

test("a file that nginx includes is set aside, unless it is one of nginx's own", () => {
  const text = "server {\ninclude mime.types;\ninclude /etc/nginx/moved.conf;\nlocation = /a { return 301 /b; }\n}";
  expect(read(text)).toEqual(["nginx", "3 setAside", "4 /a /b"]);
});

test("a rewrite of everything in a location is for that location's URL", () => {
  expect(
    read("server {\nlocation = /a { rewrite ^ /b permanent; }\nlocation /c/ { rewrite ^ /b permanent; }\n}"),
  ).toEqual(["nginx", "2 /a /b", "3 /c/ /b"]);
});

test("a rule that matches the decoded path is asked for with its % and its last ? encoded", () => {
  const apache = "RewriteRule ^50%-off$ /a [R=301]\nRedirectMatch 301 ^/what\\?$ /a\nRedirect 301 /100% /a";
  const nginx =
    "location = /50%-off { return 301 /a; }\nlocation = /what? { return 301 /a; }\nrewrite ^/100%$ /a permanent;";
  for (const text of [apache, nginx])
    expect(read(text).slice(1)).toEqual(["1 /50%25-off /a", "2 /what%3F /a", "3 /100%25 /a"]);
});

test("an nginx redirect whose target lacks its scheme or slash is not passed over", () => {
  const text =
    "location = /a { return 301 www.b.test/; }\nrewrite ^/b$ about permanent;\nmap $uri $new {\n/c about/;\n/d 1;\n}";
  expect(read(text).slice(1)).toEqual(["1 unjudged", "2 unjudged", "4 unjudged", "5 setAside"]);
});

test("a target may have a backslash before any character", () => {
  const text = String.raw`RewriteRule ^a$ "https\:\/\/b\.test\/x\/" [R=301]
RewriteRule ^b$ "\/y\/" [R=301]`;
  expect(read(text).slice(1)).toEqual(["1 /a https://b.test/x/", "2 /b /y/"]);
});

test.each([
  ["/blog$new", "/one/", "/blog/one/"],
  [`$\{new}/`, "/one", "/one/"],
  ["https://$host/blog/$new/$is_args$args", "one", "/blog/one/"],
  ["$new", "/one", "/one"],
])("a map's value takes its place in the target %s", (target, value, wanted) => {
  const text = `map $uri $new { /a ${value}; }\nserver { if ($new) { return 301 ${target}; } }`;
  expect(read(text)).toEqual(["nginx", `1 /a ${wanted}`]);
});

test.each([
  ["RewriteRule ^a$ /b [R=301, L]", "1 unjudged"],
  ["map $uri $new { default /about/; }", "1 setAside"],
  ["RewriteRule ^a$ /b [L,301]", "1 unjudged"],
  ["RewriteRule ^page.php?id=3$ /b [R=301]", "1 /page.php?id=3 /b"],
  ["location /team/ { rewrite ^(.*)$ /b$1 permanent; }", "1 setAside"],
])("%s is read as %s", (text, rule) => {
  expect(read(text).slice(1)).toEqual([rule]);
});
