// JSON, written a piece at a time, with one item of each list on a line.

import { write } from "./output.ts";

const ITEMS_PER_WRITE = 2000;

/** Escapes control characters that JSON.stringify leaves as they are, since some terminals act on them. */
function escaped(json: string): string {
  return json.replace(
    /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** A list that is written as its items come. */
export class JsonList {
  readonly #lead: string;
  #isEmpty = true;

  /** `lead` is not written until the first item or the end, so that bad input produces no partial output. */
  constructor(lead: string) {
    this.#lead = lead;
  }

  async add(items: readonly unknown[]): Promise<void> {
    for (let at = 0; at < items.length; at += ITEMS_PER_WRITE) {
      const lines = items.slice(at, at + ITEMS_PER_WRITE).map((item) => JSON.stringify(item));
      const lead = this.#isEmpty ? `${this.#lead}[` : ",";
      this.#isEmpty = false;
      await write(`${lead}\n    ${escaped(lines.join(",\n    "))}`);
    }
  }

  end(): Promise<void> {
    return write(this.#isEmpty ? `${this.#lead}[]` : "\n  ]");
  }
}

async function writeList(lead: string, items: readonly unknown[]): Promise<void> {
  const list = new JsonList(lead);
  await list.add(items);
  await list.end();
}

async function writeFields(fields: object, first: string): Promise<void> {
  let separator = first;
  for (const [key, value] of Object.entries(fields)) {
    if (value === undefined) continue;
    const lead = `${separator}\n  "${key}": `;
    separator = ",";
    if (Array.isArray(value)) await writeList(lead, value);
    else if (value && typeof value === "object") await writeNested(lead, value);
    else await write(lead + escaped(JSON.stringify(value)));
  }
}

/** An object within the result can hold a long list too. */
async function writeNested(lead: string, value: object): Promise<void> {
  if (!Object.values(value).some((each) => Array.isArray(each) && each.length > ITEMS_PER_WRITE))
    return write(lead + escaped(JSON.stringify(value)));
  await writeFields(value, `${lead}{`);
  await write("\n  }");
}

/** The start of a result whose first list is streamed. */
export function streamedList(key: string): JsonList {
  return new JsonList(`{\n  "${key}": `);
}

export async function printJson(result: object, streamed?: JsonList): Promise<void> {
  await streamed?.end();
  await writeFields(result, streamed ? "," : "{");
  await write("\n}\n");
}
