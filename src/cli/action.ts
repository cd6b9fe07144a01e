// When run from action.yml, a result is also written as a job summary and annotations, in any output format.

import { appendFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import type { Block } from "../report/blocks.ts";
import { type Annotation, headlineAnnotations, toGithub } from "../report/github.ts";
import { toMarkdown } from "../report/markdown.ts";
import { repositoryPath } from "./files.ts";

const folder = process.env.CANICRAWL_ACTION_REPORT;

export const isInAction = Boolean(folder);

/** GitHub takes paths from the top of the repository, wherever the command runs. */
function inRepository(source: string): string | null {
  const [path, top] = [repositoryPath(source), process.env.GITHUB_WORKSPACE];
  return path && top ? relative(top, path).replaceAll(sep, "/") : path;
}

export function annotationText(
  blocks: readonly Block[],
  annotations: readonly Annotation[] = headlineAnnotations(blocks),
): string {
  return toGithub(annotations.map((each) => ({ ...each, file: each.file && inRepository(each.file) })));
}

export function tellAction(blocks: readonly Block[], annotations?: readonly Annotation[]): void {
  if (!folder) return;
  appendFileSync(join(folder, "summary.md"), toMarkdown(blocks));
  appendFileSync(join(folder, "annotations"), annotationText(blocks, annotations));
}
