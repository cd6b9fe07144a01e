import type * as z from "zod/mini";
import { type Chunks, chunksOfStream } from "../../core/streams.ts";
import type { listSource } from "../../jobs/input.ts";
import type { InputFile } from "../../site/input.ts";
import type { ListInput } from "../model/workspace.ts";

export type SentList = Omit<ListInput, "given"> & { given: File };

async function* chunksOfFile(file: File): Chunks {
  let size = 0;
  try {
    for await (const chunk of chunksOfStream(file.stream())) {
      size += chunk.length;
      yield chunk;
    }
  } catch {
    size = -1;
  }
  if (size !== file.size)
    throw new Error(`${file.name} has changed on the disk since it was chosen, or is gone. Choose it again.`);
}

export function given(file: File): InputFile {
  return { name: file.name, charset: /charset=(.+)/.exec(file.type)?.[1], open: () => chunksOfFile(file) };
}

export function listOf(list: SentList): z.input<typeof listSource> {
  return { source: given(list.given), column: list.column || undefined, sheet: list.sheet || undefined };
}
