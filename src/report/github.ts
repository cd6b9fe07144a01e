// GitHub Actions' workflow commands, which show as annotations on a pull request.

import type { Severity } from "../core/finding.ts";
import { printable } from "../core/text.ts";

export interface Annotation {
  severity: Severity;
  /** Null where the rules came from a site. */
  file: string | null;
  line: number | null;
  title: string;
  message: string;
}

const COMMANDS: Record<Severity, string> = { error: "error", warning: "warning", note: "notice" };

function escapeData(text: string): string {
  return printable(text).replaceAll("%", "%25");
}

function escapeProperty(text: string): string {
  return escapeData(text).replaceAll(":", "%3A").replaceAll(",", "%2C");
}

export function toGithub(annotations: readonly Annotation[]): string {
  const commands = annotations.map(({ severity, file, line, title, message }) => {
    const properties = [
      file && `file=${escapeProperty(file)}`,
      file && line && `line=${line}`,
      `title=${escapeProperty(title)}`,
    ];
    return `::${COMMANDS[severity]} ${properties.filter(Boolean).join(",")}::${escapeData(message)}\n`;
  });
  return commands.join("");
}
