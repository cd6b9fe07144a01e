import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { Lookahead } from "../../src/crawl/lookahead.ts";
import { numbered } from "../support/site.js";

/** Six tasks that end when they are told to. A result is its own weight. */
function tasks(limits) {
  const ahead = new Lookahead({ running: 2, weight: 10, weightOf: Number, ...limits });
  const ends = [];
  for (const id of numbered(6, Number)) ahead.add(id, () => new Promise((resolve) => ends.push(resolve)));
  const end = async (id, weight) => {
    ends[id](weight);
    await nextTurn();
    return ends.length;
  };
  return { ahead, ends, end };
}

test("a few run at once, a slow one holds up no other, and results come in order", async () => {
  const { ahead, ends, end } = tasks();
  expect([ends.length, await end(1, 1), await end(2, 2), ahead.size]).toEqual([2, 3, 4, 6]);
  expect(numbered(3, () => ahead.shift()).map(({ id, ready }) => [id, ready])).toEqual([
    [0, undefined],
    [1, 1],
    [2, 2],
  ]);
});

test("none starts while heavy results wait for their turn", async () => {
  const { ahead, ends, end } = tasks();
  expect([await end(1, 4), await end(2, 6)]).toEqual([3, 3]);
  const first = ahead.shift();
  expect([await end(0, 50), await first.pending]).toEqual([3, 50]);
  ahead.shift();
  expect(ends).toHaveLength(5);
});

test("once closed it starts no more, and still gives what it has", async () => {
  const { ahead, end } = tasks();
  expect([ahead.close(), await end(0, 1)]).toEqual([[0, 1, 2, 3, 4, 5], 2]);
  expect(numbered(7, () => ahead.shift()).map((slot) => slot && "pending" in slot)).toEqual([
    true,
    true,
    false,
    false,
    false,
    false,
    undefined,
  ]);
});
