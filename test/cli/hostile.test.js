import Papa from "papaparse";
import { expect, test } from "vitest";
import { canicrawl } from "../support/command.js";
import { folder, site } from "../support/fixtures.js";
import { hostileSite } from "../support/hostile.js";

const COMMANDS = [
  [["test"], "text json csv"],
  [["lint"], "text json github markdown"],
  [["diff", "empty.txt"], "text json csv github markdown"],
  [["crawlers"], "text json"],
  [["page"], "text json csv"],
  [["sitemap", "check"], "text json"],
  [["audit"], "text json html"],
];

test.each(COMMANDS.flatMap(([args, formats]) => formats.split(" ").map((format) => [args[0], format, args])))(
  "a site's text stays text in %s as %s",
  async (_, format, args) => {
    const { origin } = await site(hostileSite());
    const { code, stdout, stderr } = await canicrawl([...args, origin, "--format", format], {
      cwd: folder({ "empty.txt": "" }),
    });
    expect(code).toBeLessThan(2);
    expect(stdout + stderr).toMatch(/onerror/);
    expect((stdout + stderr).replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
    if (format === "html" || format === "markdown") expect(stdout).not.toMatch(/<img/);
    if (format === "github")
      expect(
        stdout
          .trim()
          .split("\n")
          .filter((line) => !/^::(?:error|warning|notice) /.test(line)),
      ).toEqual([]);
    if (format === "csv")
      expect(
        Papa.parse(stdout)
          .data.flat()
          .filter((cell) => /^[=+\-@]/.test(cell)),
      ).toEqual([]);
  },
);
