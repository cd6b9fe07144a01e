// Fetches a site's robots.txt, for a front end that does the rest itself.

import * as z from "zod/mini";
import { single } from "../core/outcome.ts";
import type { RobotsFacts } from "../site/robots-facts.ts";
import { cannotFetch, type SourceInfo } from "../site/source.ts";
import { text } from "./input.ts";
import { defineJob } from "./job.ts";
import { openRobots } from "./sources.ts";

export const robotsJob = defineJob({
  input: z.object({ url: text }),
  async run({ url }, env): Promise<SourceInfo & { facts: RobotsFacts }> {
    const { source, facts } = await openRobots(url, env);
    return { ...source, facts };
  },
  assess: ({ name, facts }) => single(facts.kind === "failed" && cannotFetch(name, facts).message),
});
