import { CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { CanicrawlError, messageOf } from "../core/errors.ts";
import { capitalise } from "../core/text.ts";
import { EXIT, failWith } from "./exit.ts";
import { createProgram } from "./usage/program.ts";

// A reader such as `head` has had enough.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  process.exit(error.code === "EPIPE" ? EXIT.clean : failWith(`Cannot write the result: ${error.message}`));
});

function report(error: unknown): number {
  if (!(error instanceof CommanderError))
    return failWith(error instanceof CanicrawlError ? error.message : `Unexpected failure: ${messageOf(error)}`);
  if (error.exitCode === 0) return EXIT.clean;
  // For a missing subcommand, the help has been printed.
  return error.code === "commander.help"
    ? EXIT.failed
    : failWith(capitalise(error.message.replace(/^error: /, "").replaceAll("\n", " ")));
}

async function main(): Promise<void> {
  await createProgram(manifest.version)
    .parseAsync()
    .catch((error) => {
      process.exitCode = report(error);
    });
  // Idle connections and look-ups that were given up on must not keep the process.
  process.stdout.write("", () => process.stderr.write("", () => process.exit()));
}

void main();
