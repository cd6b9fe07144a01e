import { toText } from "../../robots/bytes.ts";
import { howToRemove, patternLines, shown } from "../helpers.ts";
import type { LintRule } from "../rule.ts";

const SECRET_FILE =
  /\/\.(?:env|git|svn|htpasswd|ssh)(?:\.\w{1,8})?(?:[/$*]|$)|[\w-]\.(?:sql|bak|key|env)(?:\.gz|\.zip)?\$?$|\/passwords?\.(?:txt|xlsx?|csv)/i;
const SECRET_NAME = /^(?:(?:[a-z]{1,12} )?(?:backups?|secrets?)|confidential|credentials|dumps?|api ?keys?)$/;
/** A segment must match both patterns of a pair: secret-admin-panel and db_backup_2024 do, secret-santa does not. */
const SECRET_PAIRS = [
  [/\b(?:secrets?|hidden)\b/, /\b(?:admin|keys?|login|panel|files?|area|stuff|pages?|folder|dashboard|portal|console)/],
  [/\b(?:backups?|dumps?)\b/, /\b(?:db|database|sql|mysql|old|\d+)\b/],
];

function looksSecret(pattern: string): boolean {
  const names = pattern
    .split("/")
    .map((segment) => segment.replace(/(?!\.pub)\.\w{1,8}\$?$|\$$/, "").replace(/[_-]+/g, " "));
  return (
    SECRET_FILE.test(pattern) ||
    names.some((name) => SECRET_NAME.test(name) || SECRET_PAIRS.some((pair) => pair.every((kind) => kind.test(name))))
  );
}

export const secretPath: LintRule = {
  id: "secret-path",
  severity: "warning",
  explanation:
    "A robots.txt is public, and attackers read it first. A rule that names a backup, a dump or a key file shows them where to look, and protects nothing.",
  bad: "User-agent: *\nDisallow: /backup/customers.sql\n",
  good: "User-agent: *\nDisallow: /admin/\n",
  *check(context) {
    for (const line of patternLines(context)) {
      if (line.kind !== "disallow" || !looksSecret(toText(line.value).toLowerCase())) continue;
      yield {
        line: line.number,
        message: `${shown(line)} tells every reader where something private may be. Google will not fetch it, but can list the URL, and anyone else can open it.`,
        fix: `Put it behind a password or take it off the server, then ${howToRemove(context.file, line)}.`,
      };
    }
  },
};
