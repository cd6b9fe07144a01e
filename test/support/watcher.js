// A watch with no server and no folder.

import { WATCH_LIMITS } from "../../src/core/limits.ts";
import { runJob } from "../../src/jobs/job.ts";
import { watchJob } from "../../src/jobs/watch/job.ts";
import { slackMessages } from "../../src/report/watch.ts";
import { fileOf, memoryWeb, SITE } from "./memory.js";

WATCH_LIMITS.retryMs = [0, 0];

/** Gives a function for one run, which keeps its state between runs. The result has the first `message`, if any. */
export function watcher(input, baseline) {
  const states = new Map();
  const storeFor = (site) => {
    const { snapshots = baseline ? [baseline] : [], told = { failures: [], losses: {} } } = states.get(site) ?? {};
    const save = async (next, lines) =>
      states.set(site, {
        told: structuredClone(next),
        snapshots: lines ? [fileOf(lines.join("")), ...snapshots] : snapshots,
      });
    return { snapshots, told, save };
  };
  return async (routes, { isHookDown } = {}) => {
    const messages = [];
    async function deliver(watch, onTold) {
      if (isHookDown) throw new Error("The webhook is down.");
      for (const { message, sites } of slackMessages(watch)) {
        messages.push(message.text);
        await onTold(sites);
      }
    }
    const { env, requests } = memoryWeb(routes, { hasNoBrowser: true });
    const result = await runJob(watchJob, { sites: [SITE], storeFor, deliver, ...input }, env);
    return { ...result, messages, message: messages[0], requests, states };
  };
}
