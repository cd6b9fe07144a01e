import { foreignFormat } from "../../robots/foreign.ts";
import { isRuleLine } from "../../robots/lines.ts";
import type { LintRule } from "../rule.ts";

export const notRobotsTxt: LintRule = {
  id: "not-robots-txt",
  severity: "error",
  explanation:
    "The file is HTML, RTF or some other format. Google parses it anyway and keeps only lines that happen to look like rules, so usually nothing is blocked. A site that answers every URL with its home page does this.",
  bad: "<!doctype html>\n<title>Shop</title>\n",
  good: "User-agent: *\nDisallow: /cart/\n",
  *check({ file }) {
    const format = foreignFormat(file);
    if (!format || format === "UTF-16") return;
    const outcome = file.lines.some(isRuleLine)
      ? "Google keeps only the lines that look like rules, with any markup on them."
      : "Google finds no rules in it, so nothing is blocked.";
    yield {
      line: 1,
      message: `This is ${format === "binary" ? "binary data" : format}, not a robots.txt. ${outcome}`,
      fix: "Serve a plain text file at /robots.txt.",
      voidsFile: true,
    };
  },
};
