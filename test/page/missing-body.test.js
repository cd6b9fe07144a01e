import { expect, test } from "vitest";
import { auditOf, linked, many, SITE } from "../support/memory.js";
import { page } from "../support/site.js";

const ARTICLE = `<p>${"They want sun, and a hard cut in spring. ".repeat(20)}</p>`;
const COMMENTS = "<h3>Leave a reply</h3><p>Your address stays private.</p><form><textarea></textarea></form>";
const DATE = '<time datetime="2026-05-01">1 May 2026</time>';
const BLOCK_TITLE = '<h1 class="wp-block-post-title">Roses</h1>';
const MENU = '<nav><a href="/?a">Shop</a><a href="/?b">News</a><a href="/?c">Help</a></nav>';
const LOGIN = '<h1>Log in</h1><form><input name="user"><input type="password" name="word"></form>';
const PROTECTED = '<h1>Protected: Roses</h1><form><input name="post_password" type="password"></form>';

const JPEG = { headers: { "content-type": "image/jpeg" }, body: "JFIF" };

const themed = (content, bodyClass = "") => ({
  headers: { "content-type": "text/html" },
  body: `<!doctype html><title>Roses – Garden</title><body class="${bodyClass}"><a href="/">Garden</a>${content}<footer>Made by hand</footer></body>`,
});

async function doubtsAt(path, route, options) {
  const { pages, snapshot } = await auditOf({ "/": page("home", [path]), [path]: route, "/rose.jpg": JPEG }, options);
  expect((await auditOf({}, { target: snapshot })).pages).toEqual(pages);
  return pages.find(({ url }) => url === SITE + path).findings.flatMap(({ id, uncertain }) => (uncertain ? id : []));
}

test.each([
  [`<h1>Roses</h1><div class="entry-content">\n</div><!-- .entry-content -->${COMMENTS}`, ""],
  ['<h1>Roses</h1><section class="gh-canvas gh-content"><!-- none --><p></p></section>', ""],
  [`<main>${BLOCK_TITLE}${DATE}${COMMENTS}</main>`, "post-template-default single single-post"],
  [`<main><h1>Roses</h1><p>${DATE}</p><a href="/tags/red/">red</a></main>`, ""],
  [`<article><header><h1>Roses</h1>${DATE} · 0 min · Ann</header><footer>Share</footer></article>`, ""],
  ['<h1>Roses</h1><div class="entry-content"><div class="row">[row][gallery id="3"][/row]</div></div>', ""],
  [`<h1>Roses</h1><div class="entry-content"><template><div>${ARTICLE}</div></template></div>`, ""],
  [`<article><h1>Roses</h1></article><section><h2>Related</h2><a href="/">Tulips</a>${ARTICLE}</section>`, ""],
  [`<main><h1>Roses</h1><div class="post-content"></div><aside><h2>Related</h2>${ARTICLE}</aside></main>`, ""],
  [`<main><h1>Roses</h1>${DATE}<aside><h2>Related</h2><img src="/tulip.jpg">${ARTICLE}</aside></main>`, ""],
  [`<main><h1>Roses</h1><div class="content"></div><section class="related">${ARTICLE}</section></main>`, ""],
  [`<main><h1>Roses</h1><h2>Read next</h2><a href="/">Tulips</a>${ARTICLE}</main>`, ""],
  ['<main><h1>Roses</h1><iframe src="/embed/roses.html"></iframe></main>', ""],
  [`<main><h1>Roses</h1><p>By Ann Smith, 1 May 2026. 0 min read.</p><h2>Read next</h2>${ARTICLE}</main>`, ""],
  [`${MENU}<main><h1>Roses</h1><p>Posted on 3 February 2026 by Ann in Flowers.</p></main>`, ""],
  [`<article><h1>Roses</h1><p>Posted by <a href="/">Ann</a></p></article>`, ""],
  [`${MENU}<main><h1>Roses</h1></main>`, ""],
  [`${MENU}<div role="main"><div><h1>Roses</h1></div></div><p>Next</p>`, ""],
  [`${MENU}<div class="col-md-9" role="main">\n</div><p>${"Roses by the sea. ".repeat(4)}</p>`, ""],
  [
    `${MENU}<main id="main"> </main><aside><h2>Recent</h2><a href="/">Roses</a>${ARTICLE}</aside><script>1</script>`,
    "",
  ],
  [`${MENU}<main><h1>Roses</h1><div id="app">Loading...</div></main><script>1</script>`, ""],
  [`${MENU}<main><h1>Roses</h1><p>Wird geladen …</p></main>`, ""],
  [`${MENU}<main><h1>Roses</h1><p>Please enable JavaScript to view this page.</p></main>`, ""],
  ['<nav><a href="/?a">Posts</a></nav><main><h1>Roses</h1><?php echo $post->content; ?></main>', ""],
  ['<nav><a href="/?a">Posts</a></nav><main><h1>Roses</h1></main>', ""],
  [`${MENU}<div id="content"><h1>Roses</h1><div></div></div>`, ""],
  [`<main><h1>Roses</h1><h2>Next post</h2><a href="/">Tulips</a>${ARTICLE}</main>`, ""],
])("%s has lost its body", async (content, bodyClass) => {
  expect(await doubtsAt("/roses", themed(content, bodyClass))).toEqual(["empty-page"]);
});

test.each([
  ['<h1>Roses</h1><div class="entry-content"><p>Red.</p></div>', ""],
  ['<h1>Roses</h1><div class="entry-content"><img src="/rose.jpg"></div>', ""],
  [`<h1>Roses</h1><div class="entry-content"></div>${ARTICLE}`, ""],
  ['<h1>Roses</h1><div class="post-content"></div><div class="post-content">Red.</div>', ""],
  ['<h1>Roses</h1><p>Red.</p><div class="post-content-ad"></div>', ""],
  [`<main>${BLOCK_TITLE}<div class="entry-content wp-block-post-content">Red.</div></main>`, "single single-post"],
  [`<main>${BLOCK_TITLE}</main>`, "page"],
  [`<main><h1>Roses</h1>${DATE}<p>Red.</p></main>`, ""],
  [`<main><h1>Roses</h1>${DATE}<img src="/rose.jpg"></main>`, ""],
  [`<main><h1>Roses</h1><ul><li>${DATE}<a href="/">One</a><li>${DATE}<a href="/">Two</a></ul></main>`, ""],
  [`<main><h1>Roses</h1><ul><li>${DATE}<a href="/">The only one</a></ul></main>`, ""],
  ["<main><h1>Roses</h1></main>", ""],
  [`${MENU}<main><h1>Roses</h1><p>Loading a van with roses takes two.</p></main>`, ""],
  [`${MENU}<div role="main"><div><h1>Roses</h1></div><p>Red.</p></div>`, ""],
  [`${MENU}<div role="main"><img src="/rose.jpg"></div><p>Roses</p>`, ""],
  [`${MENU}<div id="content"></div><h1>Roses</h1><p>Red.</p>`, ""],
  [`${MENU}<div role="main"></div><h1>Roses</h1>${ARTICLE}`, ""],
  [`${MENU}<main><h1>Roses</h1><p>By June they are all in flower.</p></main>`, ""],
  [`${MENU}<main><h1>Roses</h1><p>Posted on 3 February 2026 by Ann.</p><p>They are red.</p></main>`, ""],
  [`${MENU}<main><h1>Roses</h1><p>By Ann</p><p>They are red.</p></main>`, ""],
  [`${MENU}<main><h1>Roses</h1></main>${ARTICLE}`, ""],
  ['<main><h1>Roses</h1><p>Red.</p><h2>Related posts</h2><a href="/">Tulips</a></main>', ""],
  [`<main><h1>Roses</h1><h2>Related species</h2>${ARTICLE}</main>`, ""],
  ['<main><h1>Roses</h1><iframe src="https://video.test/roses"></iframe></main>', ""],
  ['<article><h1><a href="/">Roses</a></h1></article>', ""],
  [`<article><h1>Roses</h1></article>${ARTICLE}`, ""],
  [`<article><h1>Roses</h1>${DATE}</article>${ARTICLE}`, ""],
  ['<article><h1>Roses</h1><ul><li><a href="/">Red</a><li><a href="/">White</a></ul></article>', ""],
  ['<h1>Roses</h1><div class="entry-content"><div></div><p>Red.</p></div>', ""],
  ["<main><h1>Roses</h1><p>Red.</p><p>You must be logged in to post a comment.</p></main>", ""],
])("%s has a body, or claims none", async (content, bodyClass) => {
  expect(await doubtsAt("/roses", themed(content, bodyClass))).toEqual([]);
});

test.each([
  ["<h2>Nothing Found</h2><p>It seems we can’t find what you’re looking for.</p>", "", true],
  ["<p>No products were found matching your selection.</p>", "", true],
  ["<div></div>", "archive category", true],
  ["<p>No results are lost by pruning.</p>", "", false],
  ['<h2><a href="/">Nothing found</a></h2>', "archive category", false],
  ["<p>All that grows in soil.</p>", "archive category", false],
])("a list with %s has no entries (%#)", async (content, bodyClass, isEmpty) => {
  const route = themed(`<main><h1>Category: Soil</h1>${content}</main>`, bodyClass);
  expect(await doubtsAt("/category/soil/", route)).toEqual(isEmpty ? ["empty-page"] : []);
});

test.each([
  ["/roses", themed(PROTECTED + ARTICLE, "single single-post"), true],
  ["/roses", themed(PROTECTED, "page page-id-2"), true],
  ["/roses", themed(LOGIN), true],
  [
    "/roses",
    themed('<h1>Roses</h1><div class="entry-content">This content is restricted to site members.</div>'),
    true,
  ],
  ["/roses", themed('<main><h1>Roses</h1><p>Please <a href="/">log in</a> to read this article.</p></main>'), true],
  ["/roses", themed("<h1>Are you over 18?</h1><p>Please confirm your age.</p><form><button>Yes</button></form>"), true],
  ["/roses", themed("<h1>Roses</h1><p>Accept cookies to continue.</p>"), true],
  ["/roses", themed(`<h1>Roses</h1>${ARTICLE}<div>Are you over 18?</div>`), false],
  ["/news", themed(PROTECTED, "blog"), false],
  ["/login", themed(LOGIN), false],
  ["/how-to-join-a-user-group", themed(LOGIN), true],
  ["/users/sign_in", themed(LOGIN), false],
  ["/anmelden", themed(LOGIN.replace("Log in", "Anmelden")), false],
  ["/roses", themed(`<h1>Roses</h1>${ARTICLE}${LOGIN}`), false],
  ["/roses", themed('<form><input type="password"></form><h1>Roses</h1><p>Red.</p>'), false],
  ["/roses", themed('<h1>Roses</h1><p>Red.</p><aside><form><input type="password"></form></aside>'), false],
])("%s is behind a gate (%#)", async (path, route, isClosed) => {
  expect(await doubtsAt(path, route)).toEqual(isClosed ? ["gated-page"] : []);
});

test.each([
  [PROTECTED, ARTICLE, ["gated-page"]],
  [BLOCK_TITLE, "", ["empty-page"]],
  [BLOCK_TITLE, ARTICLE, []],
  [BLOCK_TITLE, '<img src="/rose.jpg">', []],
  ['<article><h1>Roses</h1><iframe src="https://video.test/"></iframe></article>', "", []],
  ["<main><h1>Roses</h1>#</main>", "<p>Please log in to read this article.</p>", ["gated-page"]],
])(
  "a render, which keeps no class and no frame, hides no missing body and makes none (%#)",
  async (content, added, expected) => {
    const served = themed(content.includes("#") ? content : `${content}#`, "single single-post");
    const drawn = served.body.replace("#", added).replace(/ class="[^"]*"|<iframe.*<\/iframe>/g, "");
    const route = { ...served, body: served.body.replace("#", ""), drawn };
    expect(await doubtsAt("/roses", route, { render: true })).toEqual(expected);
  },
);

test.each([
  ["Sorry, no posts matched your criteria.", ["empty-page"]],
  ["This article could not be found.", ["empty-page"]],
  ["Error establishing a database connection", ["empty-page"]],
  ["Sorry, this article is no longer available.", ["empty-page"]],
  ["Dieser Beitrag ist nicht mehr verfügbar.", ["empty-page"]],
  ["Error: could not load content. Please try again later.", ["empty-page"]],
  ["This listing has expired and is no longer available.", ["empty-page"]],
  ["We are having trouble. The feed is temporarily unavailable.", ["empty-page"]],
  ["Der Inhalt konnte nicht geladen werden.", ["empty-page"]],
  ["Dieser Inhalt ist nur für Mitglieder sichtbar.", ["gated-page"]],
  ["Cet article est réservé aux abonnés.", ["gated-page"]],
  ["Sorry, but you do not have permission to view this content.", ["gated-page"]],
  ["You are unauthorized to view this page.", ["gated-page"]],
  ["Subscribe today to keep reading this story.", ["gated-page"]],
  ["Sorry, this entry is only available in Deutsch.", ["empty-page"]],
  ["Error: connect ECONNREFUSED 127.0.0.1:5432", ["empty-page"]],
  ["TypeError: Cannot read properties of undefined", ["empty-page"]],
  ["{{ .Content }}", ["empty-page"]],
  ["If a cutting fails, try again in spring.", []],
  ["Error establishing a Redis connection", ["empty-page"]],
  ["Array", ["empty-page"]],
  ["{{ guide.intro }}</p><p>{{ guide.body }}", ["empty-page"]],
  ["{% block body %}{% endblock %}", ["empty-page"]],
  ["undefined</p><p>NaN</p><p>undefined", ["empty-page"]],
  ["translation missing: en.guides.water.body", ["empty-page"]],
  ["guides.water.intro</p><p>guides.water.body", ["empty-page"]],
  ["???guides.water.body???", ["empty-page"]],
  ["www.garden.test", []],
  ["Please sign in to continue reading.", ["gated-page"]],
  ["Log in or register to read more.", ["gated-page"]],
  ["Sign up to unlock the story.", ["gated-page"]],
  ["Red roses. Log in to see prices.", []],
  ["Write {{ name }} to print a name.", []],
  ["To read the rest of Roses, become a supporter.", ["gated-page"]],
  ["[object Object]", ["empty-page"]],
  ["Nothing found in the garden beats a rose.", []],
  ["Request failed with status code 500", ["empty-page"]],
  ["Unexpected token '&lt;', \"&lt;!doctype \"... is not valid JSON", ["empty-page"]],
  ["Failed to fetch", ["empty-page"]],
  ["Cannot read properties of undefined (reading 'body')", ["empty-page"]],
  ["post.tags.map is not a function", ["empty-page"]],
  ["Liquid error (sections/post line 12): Could not find asset", ["empty-page"]],
  ["GraphQL error: Cannot query field body", ["empty-page"]],
  ["A common error: planting too deep.", []],
  ["Pruning is not a function of age.", []],
  ['<div class="alert alert-danger">Tietokantayhteys katkesi</div>', ["empty-page"]],
  ['<div class="alert alert-danger">Mind the thorns.</div>They are red.', []],
  ["Die angeforderte Seite wurde nicht gefunden.", ["empty-page"]],
  ["Diese Seite gibt es leider nicht mehr. Vielleicht hilft die Suche.", ["empty-page"]],
  ["Die gesuchte Seite konnte leider nicht gefunden werden.", ["empty-page"]],
  ["La page demandée est introuvable.", ["empty-page"]],
  ["Désolé, cette page n'existe pas.", ["empty-page"]],
  ["No se ha encontrado la página solicitada.", ["empty-page"]],
  ["Lo sentimos, la página que buscas no existe.", ["empty-page"]],
  ["La pagina richiesta non è stata trovata.", ["empty-page"]],
  ["A página que você procura não foi encontrada.", ["empty-page"]],
  ["Deze pagina bestaat niet meer.", ["empty-page"]],
  ["Die blaue Rose wurde nicht gefunden.", []],
  ["Connecting to server…", ["empty-page"]],
  ["Connecting rods", []],
  ["Please enable JavaScript and cookies to continue.", ["empty-page"]],
  ["Too many requests. Please slow down.", ["empty-page"]],
  ["Your browser is not supported. Please upgrade to Chrome.", ["empty-page"]],
  ["Your session has expired. Please log in again.", ["gated-page"]],
  ["Please allow location access to see this page.", ["gated-page"]],
  ["Sorry, this article does not exist any more. Please use the search.", ["empty-page"]],
  ["The page you are looking for does not exist or has been moved.", ["empty-page"]],
  ["La page que vous recherchez n'existe pas ou a été déplacée.", ["empty-page"]],
  ["Dieser Artikel existiert leider nicht mehr.", ["empty-page"]],
  [
    "You have an error in your SQL syntax; check the manual for the right syntax to use near '' at line 1",
    ["empty-page"],
  ],
  ["Table 'wp.wp_recipes' doesn't exist", ["empty-page"]],
  ["Object reference not set to an instance of an object.", ["empty-page"]],
  ["Something went wrong on our end. We have been notified. Please try again in a few minutes.", ["empty-page"]],
  ["The link you followed may be broken, or the page may have been removed.", ["empty-page"]],
  ["There is currently no text in this page. You can search for its title.", ["empty-page"]],
  ["Access denied for user 'shop'@'localhost'", ["empty-page"]],
  ["Beim Laden der Daten ist ein Fehler aufgetreten.", ["empty-page"]],
  ["Une erreur est survenue lors de la connexion au serveur.", ["empty-page"]],
  ["Returns an error if the file does not exist.", []],
  ["Write to us when a link is broken.", []],
  ["We mend broken chairs and missing tiles.", []],
  ["This page lists our opening hours.", []],
])("a post among long teasers whose body is %j", async (text, doubts) => {
  const body = `<h1>Roses</h1><div class="entry-content"><p>${text}</p></div><footer></footer><aside>${ARTICLE.repeat(3)}</aside>`;
  expect(await doubtsAt("/roses", themed(body))).toEqual(doubts);
});

test.each([
  ["Loading...", ["empty-page"]],
  ["Roses want sun.", []],
])("a notice of loading that scripts leave as %j", async (text, doubts) => {
  const served = themed(`${MENU}<h1>Roses</h1><div class="entry-content">Loading...</div><script>1</script>`);
  const drawn = served.body.replace("Loading...", text).replace(/ class="[^"]*"/g, "");
  expect(await doubtsAt("/roses", { ...served, drawn }, { render: true })).toEqual(doubts);
});

test("a crawl renders each page that is still loading, beyond its sample too", async () => {
  const loading = (path) => {
    const served = themed(`${MENU}<main><h1>${path}</h1><p>Loading...</p></main><script>1</script>`);
    return { ...served, drawn: served.body.replace("Loading...", `All about ${path}`) };
  };
  const { renders } = await auditOf(linked(many(12, "/p", loading)));
  expect(renders.filter((path) => path.startsWith("/p"))).toHaveLength(12);
});

test("a template whose main element has only its labels is in doubt, also once its scripts have run", async () => {
  const route = themed(
    `${MENU}<p>${"A garden by the sea. ".repeat(5)}</p><main>Posted in by Tags:</main><script>1</script>`,
  );
  expect(await doubtsAt("/roses", route, { render: true })).toEqual(["empty-page"]);
});

test("a short article on a missing file, with its own canonical, is in doubt and no soft 404", async () => {
  const text =
    "The path that you gave does not exist. Check its spelling and the working directory. Relative paths start at the root of the project.";
  const body = `<title>File not found</title><link rel="canonical" href="${SITE}/nf">${MENU}<h1>File not found</h1><p>${text}</p>`;
  expect(await doubtsAt("/nf", { ...themed(""), body })).toEqual(["error-title"]);
});

test("a WordPress theme's part for no results is a list with no entries, on the home page too", async () => {
  const none = '<section class="no-results not-found"><h1>Ei tuloksia</h1><form><input></form></section>';
  const { pages } = await auditOf({ "/": themed(`<h1>Garden</h1><main>${none}</main>`, "home blog") });
  expect(pages[0].findings.find(({ uncertain }) => uncertain)).toMatchObject({ id: "empty-page", cause: "no-entries" });
});

test("a list of titles, each with a footer, is no application shell", async () => {
  const entry = (name) => `<article><header><h2><a href="/">${name}</a></h2></header><footer>May</footer></article>`;
  const route = themed(
    `${MENU}<p>A garden by the sea, and what grows in it</p><main>${entry("Roses")}${entry("Tulips")}</main><script>1</script>`,
  );
  expect(await doubtsAt("/page/2/", route, { render: false })).toEqual([]);
});

test.each([
  ["Coming soon", "This page is under construction.", ["empty-page"]],
  ["This job has expired", "See our other openings.", ["empty-page"]],
  ["Gardener", "This listing is no longer accepting applications.", ["empty-page"]],
  ["Oops!", "It looks like nothing was found at this location. Maybe try a search?", ["empty-page"]],
  ["Invalid post ID", "No such record.", ["empty-page"]],
  ["Coming soon", "Tulips in April, and roses in June.", []],
])("a page headed %j that only says %j", async (heading, text, doubts) => {
  expect(await doubtsAt("/roses", themed(`${MENU}<main><h1>${heading}</h1><p>${text}</p></main>`))).toEqual(doubts);
});

test.each([
  `<!--${ARTICLE}-->`,
  '<!-- <img src="/a.png"><h2>Soon</h2> -->',
  '<script type="application/ld+json">{"@type":"Article"}</script>',
  "<style>h1 { color: red }</style>",
])("%j is no body", async (unseen) => {
  const post = (text) => themed(`${MENU}<main><article><h1>Roses</h1><p>By Ann</p>${unseen}${text}</article></main>`);
  expect(await doubtsAt("/roses", post(""), { render: false })).toEqual(["empty-page"]);
  expect(await doubtsAt("/roses", post("<p>They are red.</p>"), { render: false })).toEqual([]);
});

test("a comment's opening in a script hides nothing", async () => {
  const route = themed(`${MENU}<main><h1>Roses</h1><script>open = "<!--"</script><p>They are red.</p></main><!-- -->`);
  expect(await doubtsAt("/roses", route, { render: false })).toEqual([]);
});

const SEARCH = '<form role="search"><label>Search for <input name="s"></label><button>Go</button></form>';
const PASSWORD = '<form><input name="user"><input type="password" name="word"><button>Enter</button></form>';

test.each([
  [`<p>The requested page could not be found.</p>${SEARCH}`, ["empty-page"]],
  [`<div class="entry-content"><p>Sorry, this product is no longer available.</p>${SEARCH}</div>`, ["empty-page"]],
  [`<article></article>${SEARCH}`, ["empty-page"]],
  [`<article><p>This content is for members only.</p>${PASSWORD}</article>`, ["gated-page"]],
  [`<p>You must be logged in to view this content.</p>${PASSWORD}`, ["gated-page"]],
  [`<p>This content is password protected.</p>${PASSWORD}`, ["gated-page"]],
  [SEARCH, []],
  [`<article><p>They are red.</p></article>${SEARCH}`, []],
  ["<p>Tell us of an error on this page.</p><form><textarea></textarea></form>", []],
])("a small form hides no notice: %j", async (body, doubts) => {
  expect(await doubtsAt("/roses", themed(`${MENU}<main><h1>Roses</h1>${body}</main>`))).toEqual(doubts);
});

const FRAMES = "\n    at render (/srv/app/views/post.js:12:5)".repeat(12);

test.each([
  ["Roses", `<pre>TypeError: Cannot read properties of undefined${FRAMES}</pre>`, ["empty-page"]],
  [
    "Roses",
    `<pre>RuntimeException: Gone in a.php:1 Stack trace:${"\n#0 /srv/a.php(3): get()".repeat(20)}</pre>`,
    ["empty-page"],
  ],
  [
    "Roses",
    `<p>Traceback (most recent call last):${'\nFile "/srv/a.py", line 1, in get'.repeat(12)}</p>`,
    ["empty-page"],
  ],
  ["Roses", `<pre>TypeError: Cannot read properties of undefined${FRAMES}</pre><p>Mend it so.</p>`, []],
  ["How to mend a database error", "<p>Restart it. The error on line 3 then goes.</p>", []],
  ["Error", "<p>The query failed.</p>", ["empty-page"]],
])("a page headed %j, with an error as its body (%#)", async (heading, body, doubts) => {
  expect(await doubtsAt("/roses", themed(`${MENU}<main><h1>${heading}</h1>${body}</main>`))).toEqual(doubts);
});

test.each([
  [`<main><h1>Roses</h1><button onclick="load()">Read the article</button><div id="text"></div></main>`, true],
  [`<h1>Roses</h1><div class="entry-content"><p><button>Weiterlesen</button></p></div>`, true],
  [`<main><h1>Roses</h1><button>Share</button>${ARTICLE}</main>`, false],
  [`<main><h1>Roses</h1><canvas></canvas><button>Start</button></main>`, false],
  [`<main><h1>Roses</h1><input name="stems"><button>Count</button></main>`, false],
])("a crawler does not click the button that is a page's whole body (%#)", async (content, isInDoubt) => {
  expect(await doubtsAt("/roses", themed(content))).toEqual(isInDoubt ? ["empty-page"] : []);
});

test.each([
  [`<article><h1>Roses</h1>${DATE}<form><input type="password"></form></article>`, "", ["gated-page"]],
  ['<main><h1>Roses</h1><form><input type="password"></form></main>', "single single-post", ["gated-page"]],
  ['<main><h1>Roses</h1><form><input type="password"></form></main>', "page", []],
])("a post that is only a login form is gated, whatever its URL (%#)", async (content, bodyClass, doubts) => {
  expect(await doubtsAt("/roses", themed(content, bodyClass))).toEqual(doubts);
});

const PHOTO = '<main><h1>Roses</h1><figure><img src="/rose.jpg" alt=""></figure></main>';

test.each([
  [PHOTO, { status: 404 }, true],
  [PHOTO, { status: 500 }, true],
  [PHOTO, page("home"), true],
  [PHOTO, JPEG, false],
  [PHOTO, { status: 403 }, false],
  [PHOTO.replace("</main>", `${ARTICLE}</main>`), { status: 404 }, false],
  [PHOTO.replace("alt", 'srcset="/other.jpg" alt'), { status: 404 }, false],
])("a page whose body is one image has no content if that fails (%#)", async (content, image, isInDoubt) => {
  const { pages, snapshot } = await auditOf({ ...linked({ "/roses": themed(content) }), "/rose.jpg": image });
  expect((await auditOf({}, { target: snapshot })).pages).toEqual(pages);
  expect(pages.map(({ uncertain }) => uncertain)).toEqual([false, isInDoubt]);
});

test.each([
  "cURL error 28: Operation timed out after 5001 milliseconds with 0 bytes received",
  "Error 1040: Too many connections",
  '{"errors":[{"message":"Invalid access token","extensions":{"code":"UNAUTHENTICATED"}}],"data":null}',
  "{&quot;code&quot;:&quot;rest_no_route&quot;,&quot;message&quot;:&quot;No route&quot;,&quot;data&quot;:{&quot;status&quot;:404}}",
  '<?xml version="1.0"?><Error><Code>AccessDenied</Code><Message>Access Denied</Message></Error>',
  "<p>Unfortunately, our website is currently unavailable in most European countries. We are looking at options that support our full range of digital offerings to the EU market, and hope to be back with you.</p>",
  `<template x-if="ready"><div><h2>Pruning</h2><template>More</template>${ARTICLE}</div></template>`,
])("%s is no body", async (body) => {
  expect(await doubtsAt("/roses", themed(`${MENU}<main><h1>Roses</h1><article>${body}</article></main>`))).toEqual([
    "empty-page",
  ]);
});

test.each([
  '<pre>{"errors":[{"message":"Invalid access token"}]}</pre>',
  `<div><template shadowrootmode="open">${ARTICLE}</template></div>`,
  `<template><p>A row</p></template>${ARTICLE}<template><p>Another</p></template>`,
])("%s is a body", async (body) => {
  const route = themed(`${MENU}<main><h1>Roses</h1><article>${body}</article></main>`);
  expect(await doubtsAt("/roses", route, { render: false })).not.toContain("empty-page");
});

const HELP =
  "<p>Try a search, or go back to the home page and browse our latest posts. Write to us if you need help.</p>";

test.each([
  ['<main><iframe src="/embed/roses"></iframe></main>', true],
  ["<main><p>This content could not be loaded.</p></main>", true],
  ["<main><h2>Sorry</h2><p>This content could not be loaded.</p></main>", true],
  [`<main><h1>Sorry</h1><p>We could not find the article that you were looking for.</p>${HELP.repeat(3)}</main>`, true],
  [`<main><h1>Roses</h1><p>Our summer bouquet is no longer available.</p>${HELP.repeat(3)}</main>`, false],
  ["<main><h2>Roses</h2><p>Red, white and yellow, from June.</p></main>", false],
])("a notice counts with no h1, and with a paragraph of help after it (%#)", async (content, isInDoubt) => {
  expect(await doubtsAt("/roses", themed(MENU + content))).toEqual(isInDoubt ? ["empty-page"] : []);
});

test.each([
  ["<h2>Page not found</h2><p>Maybe try a search?</p>", ["empty-page"]],
  ["<h3>Oops! That page can’t be found.</h3><p>Try the menu.</p>", ["empty-page"]],
  ["<h2>This job is no longer available</h2><p>It was filled in May. See our other openings.</p>", ["empty-page"]],
  ["<div><h2>Something went wrong</h2></div><p>Please come again in a few minutes.</p>", ["empty-page"]],
  ["<h2>Page not found</h2><p>That is a 404.</p><h2>Gone</h2><p>That is a 410.</p>", []],
  ["<h2>Colours</h2><p>Red, white and yellow.</p>", []],
  ["<p>We and our partners use cookies.</p><form><button>Accept all</button></form>", ["gated-page"]],
  ['<h2>Datenschutz</h2><p>Wir verwenden Cookies.</p><button type="button">Alle akzeptieren</button>', ["gated-page"]],
  [`<p>We use cookies.</p><button>Accept all</button>${ARTICLE}`, []],
])("a body may start with a subheading: %s", async (body, doubts) => {
  expect(await doubtsAt("/roses", themed(`${MENU}<main><h1>Roses</h1>${body}</main>`))).toEqual(doubts);
});

test.each([
  [4, "note"],
  [5, "warning"],
])("in a crawl, %i posts with no body are a %s", async (length, severity) => {
  const post = (path) =>
    themed(`<h1>${path}</h1><div class="entry-content"></div><p>${path} ${ARTICLE.slice(3, 200)}</p>`);
  const { findings } = await auditOf(linked(many(length, "/posts/", post)));
  expect(findings.find(({ id }) => id === "empty-page")).toMatchObject({ severity, count: length });
});

test.each([
  ["<h1>Verify you are human</h1><p>This keeps automated traffic out.</p><form><input></form>", ["gated-page"]],
  ["<h1>Roses</h1><p>Please complete the security check to continue.</p>", ["gated-page"]],
  ["<h1>Roses</h1><p>You have made too many requests. Wait a few minutes before you try again.</p>", ["empty-page"]],
  ["<h1>Roses</h1><p>Sorry, something went wrong while we were loading this article.</p>", ["empty-page"]],
  ["<h1>Roses</h1><p>My first cuttings failed. Next spring I will try again.</p>", []],
])("a check for humans and a request to try again are no body: %s", async (content, doubts) => {
  expect(await doubtsAt("/roses", themed(`${MENU}<main>${content}</main>`))).toEqual(doubts);
});

test.each([
  ["No content available.", "empty-page"],
  ["Nothing here yet.", "empty-page"],
  ["Content coming soon.", "empty-page"],
  ["Your content goes here.", "empty-page"],
  ["This listing has ended.", "empty-page"],
  ["This position has been filled.", "empty-page"],
  ['This page has moved to <a href="/">a new address</a>.', "empty-page"],
  ["Template part has been deleted or is unavailable: page-body", "empty-page"],
  ['</p><div class="entry-content"><p>No products were found.</p></div><p><a href="/">Shop</a>', "empty-page"],
  ["This account has been suspended. Please contact your hosting provider.", "empty-page"],
  ["The post you requested has been unpublished by its author.", "empty-page"],
  ["We are performing scheduled maintenance.", "empty-page"],
  ["We are having technical difficulties. Please check back soon.", "empty-page"],
  ["There was an error processing your request.", "empty-page"],
  ["Your IP address has been blocked.", "empty-page"],
  ["connect ETIMEDOUT 10.0.0.4:5432", "empty-page"],
  ["403 Forbidden", "empty-page"],
  ["View [posts.show] not found.", "empty-page"],
  ["Ce contenu est temporairement indisponible.", "empty-page"],
  ["This site requires JavaScript. Please enable it in your browser settings.", "empty-page"],
  ["Please log in to continue.", "gated-page"],
  ["This story is for subscribers only.", "gated-page"],
  ["You have reached your limit of free articles this month.", "gated-page"],
  ["Please disable your ad blocker to continue reading.", "gated-page"],
  ["Checking your browser before accessing the site.", "gated-page"],
  ["Version 2.1 fixes an error in the database migration.", undefined],
  ["Members only pay half price on Tuesdays.", undefined],
  ["Nothing beats a good cup of tea.", undefined],
  ["The course requires JavaScript skills.", undefined],
  ["Our new range is coming soon to the Leeds shop.", undefined],
])("the whole body %j is in doubt as %s", async (text, id) => {
  expect(await doubtsAt("/roses", themed(`${MENU}<main><h1>Roses</h1><p>${text}</p></main>`))).toEqual(id ? [id] : []);
});

test.each([
  ['<h2>404</h2><h3>Page not found</h3><p>It might have been removed.</p><a href="/">Back to home</a>', true],
  ["<h2>404 Not Found</h2>", true],
  ["<h2>500</h2><p>Internal Server Error</p>", true],
  ["<h2>Under maintenance</h2><p>We will be back soon.</p>", true],
  ["<p>Loading...</p>", true],
  ["<h1>Roses</h1>", true],
  ["<h2>Roses</h2><h3>Colours</h3><p>Red, white and yellow.</p>", false],
  [
    ["Error reporting", "The merge API", "Options for the command line", "Tracing of roses and of their stems"]
      .map((text) => `<a href="/?a">${text}</a>`)
      .join(" "),
    false,
  ],
  ["<h2>500</h2><p>That is how many roses we sold in June.</p>", false],
])("%s counts alike in every kind of main element", async (content, isInDoubt) => {
  const menu = MENU.replace("<nav>", '<div class="navbar">').replace("</nav>", "</div>");
  for (const main of [
    `<main>${content}</main>`,
    `<div role="main">${content}</div>`,
    `<div id="content">${content}</div>`,
  ])
    expect(await doubtsAt("/roses", themed(menu + main)), main).toEqual(isInDoubt ? ["empty-page"] : []);
});

test.each([
  ["<h1>Roses</h1><p>This content could not be loaded.</p>", ["empty-page"]],
  ["<table><tr><td><h1>Roses</h1><h2>Page not found</h2></td></tr></table>", ["empty-page"]],
  ["<div><h1>Roses</h1><p>This story is for subscribers only.</p></div>", ["gated-page"]],
  ["<h1>Roses</h1><p>Red, white and yellow.</p>", []],
  [`<h1>Roses</h1><p>The white one is no longer available.</p><nav><a href="/">Up</a></nav>${ARTICLE}`, []],
  [`<h1>Roses</h1>${ARTICLE}<div id="content"><p>No data available</p></div>`, []],
])("with no main element around the heading: %s", async (content, doubts) => {
  expect(await doubtsAt("/roses", themed(MENU + content))).toEqual(doubts);
});

const TRACE = "<pre><code>Traceback (most recent call last):\n  File x.py, line 2</code></pre>";

test.each([
  ["Sorry, we couldn’t find that", "<p>The link may be out of date.</p>", "soft-404"],
  ["Hier ist nichts", "<p>Möglicherweise hilft eine Suche.</p>", "soft-404"],
  ["Macro Rendering Error", `<p>In g3.md</p><p>The name 'version' is unset</p>${TRACE}<p>End</p>`, "empty-page"],
  ["Roses", "<p>Unresolved directive in g3.adoc - include::body.adoc[]</p>", "empty-page"],
  ["Roses", '<p>--8&lt;-- "snippets/roses.md"</p>', "empty-page"],
  ["Roses", "<p>::: garden.roses</p>", "empty-page"],
  ["Roses", "<p>We can’t seem to find the page you’re looking for.</p>", "empty-page"],
  ["Oops!", '<p>We looked everywhere. Head back <a href="/">home</a>.</p>', "empty-page"],
  ["Hoppla", "<p>Da ist uns etwas abhandengekommen.</p>", "empty-page"],
  ["Oops, I pruned it again", "<p>It grew back.</p>"],
  ["undefined", "<p>undefined</p><p>Posted on Invalid Date by [object Object]</p>", "empty-page"],
  ["Roses", "<p>shop.product.title</p>", "empty-page"],
  ["undefined", "<p>A variable that has no value is undefined, and a sum with it is NaN.</p>"],
  ["FAQ", "<p>Could not connect: Too many connections</p>", "empty-page"],
  ["Wartungsarbeiten", "<p>Wir sind bald wieder für Sie da.</p>", "empty-page"],
  ["Hoppsan! Sidan kunde inte hittas.", "<p>Prova en sökning.</p>", "soft-404"],
  ["Sayfa bulunamadı", "<p>Arama yapın.</p>", "soft-404"],
  ["お探しのページは見つかりませんでした", "<p>URLをご確認ください。</p>", "soft-404"],
  ["Страница не найдена", "<p>Поищите другую.</p>", "soft-404"],
  ["Katten kunde inte hittas", "<p>Hon är grå.</p>"],
  ["Troubleshooting", "<h2>Page not found</h2><p>Clear your cache, and open the dashboard from the menu.</p>"],
  ["Roses", "<p>You may see:</p><pre>Warning: Undefined key in a.php on line 12</pre><p>Check it with isset.</p>"],
])("a page headed %j with the body %j", async (heading, body, id) => {
  expect((await doubtsAt("/g3", themed(`${MENU}<main><h1>${heading}</h1>${body}</main>`)))[0]).toBe(id);
});

const SIDEBAR = `<aside>${"<p>Our shop is open on weekdays.</p>".repeat(30)}</aside>`;
const BIO = '<div class="author-box"><div><h3>About the author</h3></div><p>Ann gardens on clay.</p></div>';
const WALL = '<form><label>Password</label><input type="password"></form>';
const post = (body) => `<article><h1>Roses</h1><div class="entry-content">${body}</div></article>${SIDEBAR}`;

test.each([
  [post(`<p>They want sun, and…</p><p>The rest is for our friends.</p>${WALL}`), "single-post", ["gated-page"]],
  [post(`${ARTICLE}${WALL}`), "single-post", []],
  [post("<p>They want sun.</p>") + WALL, "single-post", []],
  [`<main><h1>Roses</h1><p>This page is password protected.</p>${WALL}</main>`, "", ["gated-page"]],
  [`<main><h1>Tulips</h1><div hidden>${"Um9zZXM+".repeat(250)}</div>${WALL}</main>`, "", ["gated-page"]],
  [post(BIO), "single-post", ["empty-page"]],
  [post(`${BIO}<p>They want sun.</p>`), "single-post", []],
  [post(BIO), "page", []],
  [post('<iframe src="/gone.html"></iframe>'), "single-post", ["empty-page"]],
  [post('<iframe src="https://video.test/roses"></iframe>'), "single-post", []],
  [post("<p>Estimated reading time: 3 minutes</p><p>Post Views: <b>592</b></p>"), "single-post", ["empty-page"]],
  [post("<p>Last updated on March 13, 2026 by admin</p>"), "single-post", ["empty-page"]],
  [post('<p>The post <a href="/">Roses</a> appeared first on Garden.</p>'), "single-post", ["empty-page"]],
  [post("<p>Cite this article as: Ann, “Roses,” in Garden, 2026.</p>"), "single-post", ["empty-page"]],
  [post("<p>Reading time: 1 minute</p><p>They want sun.</p>"), "single-post", []],
  [post("<p>Last updated in May, this list has my three best roses: Ann, Bea and Peace.</p>"), "single-post", []],
  [post('<p>“Roses” is for Gold folk. <a href="/wp-login.php?to=a">This way</a>.</p>'), "single-post", ["gated-page"]],
  [post("<p>To view “Roses” you must purchase a Gold Membership.</p>"), "", ["gated-page"]],
  [post("<p>To view the pump's logs you need to log in as root.</p>"), "", []],
])("a login form or an added box is no body, whatever else the page has (%#)", async (content, bodyClass, ids) => {
  expect(await doubtsAt("/roses/", themed(content, bodyClass))).toEqual(ids);
});
