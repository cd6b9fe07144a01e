import { Command } from "commander";
import { PURPOSES } from "../../crawlers/crawler.ts";
import { withExamples } from "./options.ts";
import { addRuleCommands } from "./rule-commands.ts";
import { addSiteCommands } from "./site-commands.ts";

export function createProgram(version: string): Command {
  const program = new Command("canicrawl")
    .description("May this crawler fetch this URL? Answers as Google does, and proves what an edit changes.")
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: () => {} });
  addRuleCommands(program);
  addSiteCommands(program);
  withExamples(
    program,
    "example.com/shop/shoes",
    "diff example.com public/robots.txt",
    "page example.com/pricing",
    "serve",
  );
  return program.addHelpText(
    "after",
    `\nPurposes: ${Object.keys(PURPOSES).join(", ")}\nExit codes: 0 nothing found, 1 a finding, 2 the job could not be done`,
  );
}
