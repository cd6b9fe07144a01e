import { expect, test } from "vitest";
import { isOutage } from "../../src/compare/outage.ts";
import { crawlOf, listed, many } from "../support/memory.js";
import { page, redirect } from "../support/site.js";

const toInstaller = (path) => redirect(`/install?from=${path}`, 302);
const siteWith = (home, failing, sound, make) => ({
  ...listed({ ...many(failing, "/p", make), ...many(sound, "/q") }),
  "/": home,
  "*": (path) => (path.startsWith("/install") ? page("Install") : { status: 404 }),
});

test.each([
  ["four in five fail", { status: 502 }, 4, 1, () => ({ status: 502 }), true],
  ["three in four fail", { status: 502 }, 3, 1, () => ({ status: 502 }), false],
  ["the home page works", page("home"), 5, 0, () => ({ status: 502 }), false],
  ["four in five go to an installer", toInstaller("/"), 4, 1, toInstaller, true],
  ["three in four go there", toInstaller("/"), 3, 1, toInstaller, false],
  ["only one other goes there", toInstaller("/"), 1, 0, toInstaller, false],
  ["the others go elsewhere for now", toInstaller("/"), 5, 1, () => redirect("/q0", 302), false],
  ["they go there for good", toInstaller("/"), 5, 0, () => redirect("/install"), false],
])("whether it is an outage where %s", async (_, home, failing, sound, make, expected) => {
  expect(isOutage(await crawlOf(siteWith(home, failing, sound, make)))).toBe(expected);
});
