import type { Block } from "../report/blocks.ts";
import { type Annotation, toGithub } from "../report/github.ts";
import { toMarkdown } from "../report/markdown.ts";
import { printJson } from "./json.ts";
import { print, write } from "./output.ts";

/** The formats of the commands that gate a pull request. */
export type GateFormat = "text" | "json" | "github" | "markdown";

export interface Forms {
  json: object;
  blocks: Block[];
  annotations?: Annotation[];
}

export function printFormatted(format: GateFormat, { json, blocks, annotations = [] }: Forms): Promise<void> {
  if (format === "json") return printJson(json);
  if (format === "github") return write(toGithub(annotations));
  return format === "markdown" ? write(toMarkdown(blocks)) : print(blocks);
}
