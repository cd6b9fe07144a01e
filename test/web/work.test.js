// Work is kept, and rules know their site.

import { parseRobots } from "canicrawl";
import { expect } from "vitest";
import { downloadOf, enter, goTo, press, rulesIn, sees, setRules, typeAtEnd, useBrowser } from "../support/browser.js";
import { site, star } from "../support/fixtures.js";
import { html } from "../support/site.js";

const { browserTest, open } = useBrowser();
const URL_FIELD = "URL to test";
const holds = (page, text, label) => expect.poll(() => rulesIn(page, label)).toBe(text);
const siteWith = (robots) => site({ "/robots.txt": robots, "/": html() });

async function fetchRules(page, { origin }, path = "/a") {
  await enter(page, URL_FIELD, origin + path);
  await sees(page, new RegExp(`for ${origin}`));
}

async function linkOf(page) {
  await press(page, "Copy share link");
  return new URL(await page.getByLabel("Share link").inputValue()).hash;
}

browserTest("an edit to a shared link outlives two reloads and Back", async () => {
  const { page } = await open({
    fragment: "#v=1&url=%2Fa&crawler=GPTBot&rules=Cy1OLdJNTE_NK7FS0OJyySxOzMnJL7dS0E_kAgA",
  });
  await sees(page, /From a shared link/);
  await typeAtEnd(page, "Allow: /a");
  await goTo(page, "Compare");
  await page.reload();
  await page.reload();
  await page.goBack();
  await sees(page, /Allowed for GPTBot \(line 3\)/);
});

browserTest("a reload keeps the fetched file, the replaced draft, the crawler, the form and a result", async () => {
  const [{ page, calls }, a] = [await open(), await siteWith(star("Disallow: /a"))];
  await setRules(page, star("Disallow: /mine"));
  await fetchRules(page, a, "/");
  await press(page, "GPTBot");
  await goTo(page, "Generate");
  await page.getByLabel("Paths to block").fill("/private/");
  await goTo(page, "Page");
  await press(page, "Check page");
  await sees(page, /Can be indexed/);
  await page.reload();
  await sees(page, /Can be indexed[\s\S]*GPTBot/);
  await goTo(page, "Generate");
  await sees(page, /Disallow: \/private\//);
  await goTo(page, "Compare");
  await holds(page, star("Disallow: /a"), "Before");
  await press(page, "Bring them back");
  await holds(page, star("Disallow: /mine"), "After");
  expect(calls.length).toBe(2);
});

browserTest("Ctrl+Z undoes a fix and not the URL, also after a change of view", async () => {
  const { page } = await open();
  await setRules(page, star("Disallow: shop/"));
  await page.getByLabel(URL_FIELD).pressSequentially("/x");
  const url = await page.getByLabel(URL_FIELD).inputValue();
  await press(page, "Apply fix to line 2");
  await holds(page, star("Disallow: /shop/"));
  await page.keyboard.press("ControlOrMeta+z");
  await holds(page, star("Disallow: shop/"));
  await goTo(page, "Audit");
  await goTo(page, "Test");
  await press(page, "Redo");
  await holds(page, star("Disallow: /shop/"));
  expect(await page.getByLabel(URL_FIELD).inputValue()).toBe(url);
});

browserTest("one site's rules never judge another's URL: not after Undo, an edit or a share", async () => {
  const [{ page }, a, b] = [await open(), await siteWith(star("Disallow: /a")), await siteWith({ status: 503 })];
  const onlyA = new RegExp(`These rules cover ${a.origin} only`);
  await fetchRules(page, a);
  await fetchRules(page, b);
  await page.getByRole("textbox", { name: "robots.txt" }).press("ControlOrMeta+z");
  await sees(page, onlyA);
  await typeAtEnd(page, "# edited");
  await sees(page, onlyA);
  await sees((await open({ fragment: await linkOf(page) })).page, onlyA);
  await page.getByText("Test a list of URLs").click();
  await page.getByLabel("URLs", { exact: true }).fill(`${b.origin}/a\n${b.origin}/b\n${a.origin}/a`);
  await sees(page, /1 of 1 URL is blocked for Googlebot.\s+2 rows were not judged/);
  await setRules(page, star("Disallow: /b"));
  await sees(page, /Allowed for Googlebot[\s\S]*Your text/);
});

browserTest("a shared 404 says so, and Generate starts it from a template", async () => {
  const { page } = await open();
  await fetchRules(page, await siteWith({ status: 404 }));
  await sees((await open({ fragment: await linkOf(page) })).page, /the site answered 404/);
  await goTo(page, "Generate");
  await sees(page, /the site answered 404[\s\S]*User-agent: \*/);
});

browserTest.each([star("#".repeat(600_000)), Buffer.from("\ufeffUser-agent: *\r\nDisallow: /\r\n", "utf16le")])(
  "text pasted over a file keeps none of its traits (%#)",
  async (robots) => {
    const { page } = await open();
    await fetchRules(page, await siteWith(robots));
    await setRules(page, star("Disallow: /new"));
    expect((await downloadOf(page, "Download")).toString()).toBe(star("Disallow: /new"));
  },
);

browserTest("After follows a second Fetch before, and a row shows its lines and opens in Test", async () => {
  const [{ page }, bad, good] = [await open(), await siteWith({ status: 500 }), await siteWith(star("Disallow: /a"))];
  await goTo(page, "Compare");
  await enter(page, "Site before", bad.origin);
  await sees(page, /rules are unknown/);
  await enter(page, "Site before", good.origin);
  await sees(page, /Equivalent/);
  await typeAtEnd(page, "Allow: /a/b", "After");
  await page.getByRole("cell", { name: "/a/b", exact: true }).click();
  await expect.poll(() => page.locator(".deciding-line").allInnerTexts()).toEqual(["Disallow: /a", "Allow: /a/b"]);
  await press(page, "Open in Test");
  await sees(page, /Allowed for Googlebot \(line 3\)/);
});

browserTest("Generate keeps choices through a fetch and a half-typed field, and owns up to a template", async () => {
  const held = [];
  const [{ page }, slow] = [await open(), await siteWith((_, response) => held.push(response))];
  await goTo(page, "Generate");
  await enter(page, "Site to start from", slow.origin);
  await expect.poll(() => held.length).toBe(1);
  await page.getByLabel("Paths to block").fill("/own");
  held[0].end(star("Disallow: /own"));
  await sees(page, /Nothing to change/);
  await page.getByLabel("Sitemaps").fill("htt");
  await sees(page, /last result without that[\s\S]*Disallow: \/own/);
  await page.getByLabel("Sitemaps").fill("");
  await page.getByLabel("Paths to block").fill("");
  await page.getByLabel("Start from", { exact: true }).selectOption("allow-all");
  await sees(page, /none of its rules is kept[\s\S]*\/own\s+✗ Blocked/);
  await press(page, "Compare this");
  await sees(page, /1 newly allowed/);
});

browserTest("the builder adds a long paste to what was typed, asks what is unclear, and shows every row", async () => {
  const { page } = await open();
  await goTo(page, "Sitemap");
  await page.getByText("Build a sitemap from a list").click();
  const field = page.getByLabel("URLs to list");
  await field.fill("https://a.test/one\nhttps://a.test/two\n");
  const more = Array.from({ length: 5030 }, (_, n) => `https://a.test/pasted/${n % 5000}\n`).join("");
  await page.evaluate((text) => navigator.clipboard.writeText(text), more);
  await field.press("ControlOrMeta+v");
  await sees(page, /Using the pasted text/);
  await page.reload();
  await press(page, "Build sitemap");
  await page.getByText("Show 10 more").click();
  await sees(page, /5,002 URLs[\s\S]*5032\s+https:\/\/a.test\/pasted\/29/);
  await field.fill("URL,Last modified\nhttps://a.test/,01/02/2024");
  await press(page, "Build sitemap");
  await page.getByRole("group", { name: /Dates/ }).getByRole("button").first().click();
  await sees(page, /<lastmod>2024-0/);
});

browserTest("a list's filter finds what its URLs mean, and the rows of crawlers are one tab stop", async () => {
  const { page } = await open();
  await page.getByText("Test a list of URLs").click();
  await page.getByLabel("URLs", { exact: true }).fill("/café\n/tea");
  await page.getByLabel("Filter by text").fill("café");
  await sees(page, /1 to 1 of 1/);
  expect(await page.locator(".crawlers button:not([tabindex='-1'])").allInnerTexts()).toEqual(["Googlebot"]);
  await page.getByRole("button", { name: "Googlebot", exact: true }).press("ArrowDown");
  await sees(page, new RegExp(`Why, for ${await page.locator(".crawlers button").nth(1).innerText()}`));
});

browserTest.each([1, 2].map((n) => n + Number(process.env.FUZZ_SEED ?? 0)))(
  "random steps lose no edit, and the verdict is the library's (seed %i)",
  async (seed) => {
    const random = (below) => {
      seed = (seed * 48_271) % 2_147_483_647;
      return seed % below;
    };
    const files = [star("Disallow: /a"), star("Disallow: /", "Allow: /b")];
    const [{ page }, sites] = [await open(), await Promise.all(files.map(siteWith))];
    await page.getByLabel(URL_FIELD).fill("/a");
    const texts = [await rulesIn(page)];
    const now = () => texts.at(-1);
    const steps = [
      async function fetch(n = random(2)) {
        await enter(page, URL_FIELD, sites[n].origin);
        await sees(page, new RegExp(`Live file\\s+for ${sites[n].origin}`));
        await page.getByRole("button", { name: "Cancel" }).waitFor({ state: "detached" });
        texts.push(files[n]);
      },
      async function edit(line = `Disallow: /${"abc"[random(3)]}${random(1000)}\n`) {
        await page.evaluate((text) => navigator.clipboard.writeText(text), line);
        await typeAtEnd(page, "");
        await page.keyboard.press("ControlOrMeta+v");
        texts.push(now() + line);
      },
      async function fix() {
        await setRules(page, star("Dissallow: /b/"));
        await press(page, "Apply fix to line 2");
        texts.push(star("Dissallow: /b/"), star("Disallow: /b/"));
      },
      async function undo() {
        await page.getByRole("textbox", { name: "robots.txt" }).press("ControlOrMeta+z");
        if (texts.length > 1) texts.pop();
      },
      async function share() {
        await page.evaluate((hash) => location.assign(hash), await linkOf(page));
        await page.waitForURL(/#test$/);
        texts.push(now());
      },
      () => goTo(page, ["Compare", "Generate", "Page"][random(3)]).then(() => page.goBack()),
      () => page.reload(),
    ];
    for (let turn = 0; turn < 20; turn++) {
      await steps[random(steps.length)]();
      await holds(page, now());
      const [path, crawler] = [["/a", "/b/", "/c"][random(3)], ["Googlebot", "GPTBot"][random(2)]];
      await page.getByLabel(URL_FIELD).fill(path);
      await press(page, crawler);
      const { allowed, line } = parseRobots(now()).for(crawler).check(path);
      await sees(
        page,
        `${allowed ? "Allowed" : "Blocked"} for ${crawler} (${line ? `line ${line}` : "no rule matches"})`,
      );
    }
  },
);

browserTest("undo in a box goes back through a file and the text that it replaced, and redo goes forward", async () => {
  const { page } = await open();
  await goTo(page, "Sitemap");
  await page.getByText("Build a sitemap from a list").click();
  const drawer = page.locator("details", { hasText: "Build a sitemap from a list" });
  const box = drawer.getByLabel("URLs to list");
  const pressInBox = async (keys, value) => {
    await box.press(`ControlOrMeta+${keys}`);
    await expect.poll(() => box.inputValue()).toBe(value);
  };
  const file = { name: "urls.txt", mimeType: "text/plain", buffer: Buffer.from("/c") };
  await box.fill("/a\n/b");
  await drawer.getByLabel("Choose a file").setInputFiles(file);
  await sees(page, /Using urls.txt/);
  await box.pressSequentially("xyz");
  await pressInBox("z", "");
  await sees(page, /Using urls.txt/);
  await pressInBox("z", "/a\n/b");
  await pressInBox("Shift+z", "");
  await page.reload();
  await sees(page, /Using urls.txt/);
  await pressInBox("z", "/a\n/b");
});
