import { patternLines, shown } from "../helpers.ts";
import type { LintRule } from "../rule.ts";

const TELLING =
  /\/(?:\.env|\.git|\.svn|\.htpasswd|\.ssh|(?:[a-z]{1,12}[_-])?(?:backups?|secrets?)|secret[_-](?:admin|keys?|login|panel|files?|area|stuff|pages?)\w{0,20}|confidential|credentials|dumps?|api[_-]?keys?(?!\.pub))(?:\.\w{1,8})?(?:[/$]|$)|[\w-]\.(?:sql|bak|key|env)(?:\.gz|\.zip)?\$?$|\/passwords?\.(?:txt|xlsx?|csv)/i;

export const secretPath: LintRule = {
  id: "secret-path",
  severity: "warning",
  explanation:
    "A robots.txt is public, and attackers read it first. A rule that names a backup, a dump or a key file shows them where to look, and protects nothing.",
  bad: "User-agent: *\nDisallow: /backup/customers.sql\n",
  good: "User-agent: *\nDisallow: /admin/\n",
  *check(context) {
    for (const line of patternLines(context)) {
      if (line.kind !== "disallow" || !TELLING.test(line.value)) continue;
      yield {
        line: line.number,
        message: `${shown(line)} tells every reader where something private may be. Google will not fetch it, but can list the URL, and anyone else can open it.`,
        fix: "Put it behind a password or take it off the server, then remove the line.",
      };
    }
  },
};
