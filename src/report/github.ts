// GitHub Actions' workflow commands, which show as annotations on a pull request.

import { SEVERITIES, type Severity } from "../core/finding.ts";
import { count, printable } from "../core/text.ts";
import type { Block } from "./blocks.ts";

export interface Annotation {
  severity: Severity;
  /** Null where the rules came from a site. */
  file: string | null;
  line: number | null;
  title: string;
  message: string;
}

/** GitHub shows at most this many annotations of each severity in one step. */
const SHOWN_BY_GITHUB = 10;
const COMMANDS: Record<Severity, string> = { error: "error", warning: "warning", note: "notice" };

function escapeData(text: string): string {
  return printable(text).replaceAll("%", "%25");
}

function escapeProperty(text: string): string {
  return escapeData(text).replaceAll(":", "%3A").replaceAll(",", "%2C");
}

/** The worst first. Where a severity has more than GitHub shows, its last annotation counts the rest. */
function shown(annotations: readonly Annotation[]): Annotation[] {
  return SEVERITIES.flatMap((severity) => {
    const all = annotations.filter((each) => each.severity === severity);
    if (all.length <= SHOWN_BY_GITHUB) return all;
    const first = all.slice(0, SHOWN_BY_GITHUB - 1);
    const more = count(all.length - first.length, `more ${severity}`);
    const message = `${more}: GitHub shows only ${SHOWN_BY_GITHUB}. The other formats list them.`;
    return [...first, { severity, file: null, line: null, title: more, message }];
  });
}

export function toGithub(annotations: readonly Annotation[]): string {
  const commands = shown(annotations).map(({ severity, file, line, title, message }) => {
    const properties = [
      file && `file=${escapeProperty(file)}`,
      file && line && `line=${line}`,
      `title=${escapeProperty(title)}`,
    ];
    return `::${COMMANDS[severity]} ${properties.filter(Boolean).join(",")}::${escapeData(message)}\n`;
  });
  return commands.join("");
}

/** Annotations from the headlines, for a result that has no file or line to point at. */
export function headlineAnnotations(blocks: readonly Block[]): Annotation[] {
  return blocks.flatMap((block): Annotation[] =>
    block.kind === "headline" && (block.tone === "bad" || block.tone === "warn")
      ? [
          {
            severity: block.tone === "bad" ? "error" : "warning",
            file: null,
            line: null,
            title: "canicrawl",
            message: block.text,
          },
        ]
      : [],
  );
}
