import { crawlers, parseRobots } from "canicrawl";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { star } from "../support/fixtures.js";
import { joined, plainVerdict, rulesOf, toText } from "../support/model.js";

const check = (source, url, crawler = "Googlebot") => parseRobots(source).for(crawler).check(url);
const latin1 = (text) => Buffer.from(text, "latin1");

describe("RFC 9309", () => {
  test.each([
    ["the longest pattern wins", ["Disallow: /a/", "Allow: /a/b"], "/a/b", true, 3],
    ["Allow wins a tie", ["Disallow: /ab", "Allow: /a*"], "/ab", true, 3],
    ["the first of two equal rules is reported", ["Disallow: /a*", "Disallow: /ab"], "/ab", false, 2],
    ["a pattern is a prefix", ["Disallow: /tea"], "/teapot", false, 2],
    ["letter case counts", ["Disallow: /tea"], "/Tea", true, null],
    ["$ anchors at the end", ["Disallow: /*.pdf$"], "/a.pdf?v=2", true, null],
    ["$ elsewhere is a character", ["Disallow: /a$b"], "/a$b", false, 2],
    ["an empty Disallow blocks nothing, but is reported", ["Disallow:"], "/a", true, 2],
    ["a bare ? is part of the URL", ["Disallow: /a?"], "https://example.com/a?", false, 2],
    ["the fragment is not", ["Disallow: /a$"], "/a#b", false, 2],
    ["non-ASCII is escaped on both sides", ["Disallow: /thé"], "/thé", false, 2],
    ["escapes compare in upper case", ["Disallow: /th%c3%a9"], "/th%C3%a9", false, 2],
    ["nothing is decoded", ["Disallow: /%7Ea"], "/~a", true, null],
    ["//a is a path", ["Disallow: //a"], "//a", false, 2],
    ["^ and | stay as typed", ["Disallow: /a^b|c~0$"], "https://EXAMPLE.com/x/../a^b|c~0", false, 2],
  ])("%s", (_, lines, url, allowed, line) => {
    expect(check(star(...lines), url)).toMatchObject({ allowed, line });
  });

  test("a verdict has the rule as written, the reason and the group", () => {
    expect(check(star("  disallow :/é  # why"), "/é")).toEqual({
      allowed: false,
      reason: "rule",
      line: 2,
      rule: "disallow :/é",
      group: "*",
    });
    expect(check(star("Disallow: /b"), "/a")).toEqual({
      allowed: true,
      reason: "no-rule",
      line: null,
      rule: null,
      group: "*",
    });
    expect(check("", "/a")).toMatchObject({ allowed: true, reason: "no-group", group: null });
    expect(check(star("Disallow: /"), "/robots.txt")).toMatchObject({
      allowed: true,
      reason: "robots-txt",
      line: null,
    });
  });

  test("a crawler's groups are merged, and replace the general one", () => {
    const file =
      "User-agent: googlebot\nDisallow: /a\nUser-agent: *\nDisallow: /b\nUser-agent: GOOGLEBOT/2.1\nDisallow: /c";
    expect(["/a", "/b", "/c"].map((path) => check(file, path).allowed)).toEqual([false, true, false]);
  });
});

describe("Google's extras", () => {
  test.each([
    ["a misspelt field", "useragent: *\ndissalow: /a", false],
    ["a missing colon", "User-agent *\nDisallow /a", false],
    ["three words with no colon", "User-agent: *\nDisallow /a /b", true],
    ["CR line ends", "User-agent: *\rDisallow: /a", false],
    ["a byte order mark", "\ufeffUser-agent: *\nDisallow: /a", false],
    ["half a byte order mark", latin1("\xef\xbbUser-agent: *\nDisallow: /a"), false],
    ["UTF-16", Buffer.from(`\ufeff${star("Disallow: /a")}`, "utf16le"), true],
    ["a no-break space", star("Disallow:\u00a0/a"), true],
    ["a NUL", star("Disallow: /a\0b"), false],
    ["a rule above every group", "Disallow: /a\nUser-agent: *", true],
    ["Crawl-delay between two agents", "User-agent: *\nCrawl-delay: 1\n\nUser-agent: b\nDisallow: /a", false],
    ["*bot", "User-agent: *bot\nDisallow: /a", true],
    ["a token that only starts the name", "User-agent: Google\nDisallow: /a", true],
  ])("%s", (_, source, allowed) => {
    expect(check(source, "/a").allowed).toBe(allowed);
  });

  test("an Allow of index.html opens its folder, and nothing else in it", () => {
    const file = star("Disallow: /", "Allow: /d/index.html");
    expect(["/d/", "/d/x"].map((path) => check(file, path).line)).toEqual([3, 2]);
  });

  test("only 512,000 bytes count, even where that cuts a rule", () => {
    const file = `${`${star()}#`.padEnd(512_000 - "\nDisallow: /ab".length, "x")}\nDisallow: /abcd\nDisallow: /z`;
    expect(["/ab", "/z"].map((path) => check(file, path).allowed)).toEqual([false, true]);
  });

  test("a line is cut after 16,663 bytes", () => {
    const kept = "a".repeat(16_663 - "Disallow: /".length);
    expect([kept, kept.slice(1)].map((path) => check(star(`Disallow: /${kept}zzz`), `/${path}`).allowed)).toEqual([
      false,
      true,
    ]);
  });

  test("bytes are never decoded", () => {
    expect(["/th%E9", "/thé"].map((path) => check(latin1(star("Disallow: /th\xe9")), path).allowed)).toEqual([
      false,
      true,
    ]);
  });
});

describe("crawlers", () => {
  const file = ["*", "Googlebot", "MJ12bot", "TeaBot", "Twitterbot", "Yandex", "Screaming Frog SEO Spider"]
    .map((name) => `User-agent: ${name}\nDisallow: /\n`)
    .join("");
  test.each([
    ["Googlebot-Image", "Googlebot"],
    ["applebot", "Googlebot"],
    ["Googlebot Smartphone", "Googlebot"],
    ["googlebot (desktop)", "Googlebot"],
    ["Googlebot Image", "Googlebot"],
    ["YandexImages", "Yandex"],
    ["GoogleOther", "*"],
    ["AdsBot-Google", null],
    ["__usage_ai-training", null],
    ["MJ12bot", "MJ12bot"],
    ["*", "*"],
    ["constructor", "*"],
    ["Screaming Frog SEO Spider/20.1", "Screaming Frog SEO Spider"],
    [
      "Mozilla/5.0 (Linux; Android 6.0.1) AppleWebKit/537.36 Chrome/120.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)",
      "Googlebot",
    ],
    ["Mozilla/5.0 (compatible; TeaBot/1.0; +https://example.com/googlebot)", "TeaBot"],
    ["TeaBot/2 (like Twitterbot)", "TeaBot"],
    [{ tokens: ["Googlebot-Image"] }, "*"],
    [{ tokens: ["nobody", "teabot", "Googlebot"] }, "teabot"],
  ])("%j obeys the group %s", (crawler, group) => {
    expect(check(file, "/a", crawler).group).toBe(group);
  });

  test("the registry has each name once, and a link wherever the operator was the source", () => {
    expect(new Set(crawlers.map(({ name }) => name.toLowerCase())).size).toBe(crawlers.length);
    expect(crawlers.filter(({ evidence, docs }) => evidence === "primary" && !docs?.startsWith("https://"))).toEqual(
      [],
    );
  });

  test("Crawl-delay belongs to the agents just above it", () => {
    const robots = parseRobots(
      "User-agent: a\nUser-agent: b\nCrawl-delay: 1.5\nUser-agent: c\nDisallow:\nCrawl-delay: 7\nUser-agent: d\nCrawl-delay: soon",
    );
    expect(["a", "b", "c", "d", "e"].map((name) => robots.for(name).crawlDelay)).toEqual([1.5, 1.5, 7, null, null]);
  });
});

test.each(["", "page", "example.com/a", "ftp://example.com/", "https://", "https://1.2.3.999/", null])(
  "%j throws a typed error",
  (url) => {
    expect(() => parseRobots("").for("a").allows(url)).toThrow(
      expect.objectContaining({ name: "CanicrawlError", code: "invalid-url" }),
    );
  },
);

test("an ArrayBuffer is refused, not read as an empty file", () => {
  expect(() => parseRobots(new ArrayBuffer(8))).toThrow(/Uint8Array/);
});

describe("properties", () => {
  test("the scan and the index both agree with a plain matcher", () => {
    const parts = ["a", "b", "abc", "bca", "/", "?", "$", "index.html"];
    const paths = fc.array(
      joined(parts, 6).map((path) => `/${path}`),
      { minLength: 20, maxLength: 20 },
    );
    fc.assert(
      fc.property(rulesOf([...parts, "*", "*"], { most: 70 }), paths, (rules, sample) => {
        const bot = parseRobots(toText(rules)).for("a");
        const wanted = sample.map((path) => plainVerdict(rules, path));
        // The index is built during the second round.
        for (let round = 0; round < 3; round++) {
          expect(
            sample.map((path) => ({ allowed: bot.allows(`https://example.com${path}`), line: bot.check(path).line })),
          ).toEqual(wanted);
        }
      }),
    );
  });

  test("a URL is read as WHATWG parses it, fast path or not", () => {
    const origin = fc.tuple(
      fc.constantFrom("", "https://", "http://", "HTTP://", "ftp://"),
      joined(["a", "b.", "xn--", "9", "0x", "-", ".", ":8", "@", "é"], 3),
    );
    const path = joined([..."/.a?#%'\"\\ {`é\t[=&@", "..", "%2e", "%2E", "%c3", "%C3", "/a", "/a"], 7);
    fc.assert(
      fc.property(origin, path, ([scheme, host], rest) => {
        const text = `${scheme && scheme + host}/${rest}`;
        const url = URL.parse(scheme ? text : `http://h${text}`);
        if (!url?.protocol.startsWith("http")) return void expect(() => check("", text)).toThrow(/not an http/);
        const wanted = url.href
          .replace(/^\w+:\/\/[^/]*|#.*/g, "")
          .replace(/%[0-9a-f]{2}/gi, (each) => each.toUpperCase());
        expect(
          parseRobots(star(`Disallow: ${wanted}$`))
            .for("a")
            .allows(text),
        ).toBe(false);
      }),
      { numRuns: 5000 },
    );
  });

  test("any bytes leave a later group in force, and text is judged as its UTF-8", () => {
    const text = joined(
      [
        "User-agent",
        "allow",
        "Disallow",
        ":",
        " ",
        "*",
        "/",
        "é",
        "\n",
        "\n",
        "\r",
        "#",
        "\0",
        "\ufeff",
        "%",
        "$",
        star(),
      ],
      40,
    );
    fc.assert(
      fc.property(text, fc.uint8Array(), (source, noise) => {
        expect(check(source, "/é")).toEqual(check(Buffer.from(source), "/é"));
        const file = Buffer.concat([Buffer.from(source), noise, Buffer.from("\nUser-agent: TeaBot\nDisallow: /é")]);
        expect(check(file, "/é", "TeaBot")).toMatchObject({ allowed: false, rule: "Disallow: /é", group: "TeaBot" });
      }),
    );
  });
});
