import { httpUrl } from "../../core/url.ts";
import { toText } from "../../robots/bytes.ts";
import type { LintRule } from "../rule.ts";

export const otherHostSitemap: LintRule = {
  id: "other-host-sitemap",
  severity: "note",
  explanation:
    "The sitemap is on another host than the file. Google allows that, but it is often left over from staging or a move. For a local file with no `--origin`, the first sitemap's host is taken as the site's.",
  bad: "Sitemap: https://example.com/sitemap.xml\nSitemap: https://staging.example.com/news.xml\n",
  good: "Sitemap: https://example.com/sitemap.xml\n",
  *check({ file, origin }) {
    let home = httpUrl(origin ?? "")?.host;
    for (const line of file.lines) {
      const host = line.kind === "sitemap" ? httpUrl(toText(line.value))?.host : undefined;
      home ??= host;
      if (!host || host === home) continue;
      yield {
        line: line.number,
        message: `This sitemap is on ${host}, not ${home}. Google accepts it if it lists this site's URLs.`,
        fix: "Check that the host is not left over from staging or a move.",
      };
    }
  },
};
