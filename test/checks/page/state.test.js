import { expect, test } from "vitest";
import { CAN_BE_INDEXED, isEligible, statesOf } from "../../../src/checks/page/state.ts";

test.each([
  [{ reason: "ok" }, "indexable", true],
  [{ reason: "ok", isDuplicate: true }, "duplicate", null],
  [{ reason: "ok", looksMissing: true, isDuplicate: true }, "soft-404", null],
  [{ reason: "ok", hasFailedRender: true, isDuplicate: true }, "unknown", null],
  [{ reason: "blank" }, "soft-404", false],
  [{ reason: "noindex", looksMissing: true, hasFailedRender: true }, "noindex", false],
  [{ reason: "blocked-by-robots" }, "blocked", null],
  [{ reason: "canonicalised" }, "canonicalised", null],
  [{ reason: "http-error" }, "http-error", false],
  [{ reason: "unsupported-type" }, "not-a-page", false],
  [{ reason: "leaves-site" }, "unknown", null],
  [{ reason: "unreachable" }, "unknown", null],
])("%j is %s, and so is the end of a redirect to it", (evidence, state, indexable) => {
  expect(statesOf({ ...evidence, redirected: false })).toEqual({ state, finalState: state, indexable });
  expect(statesOf({ ...evidence, redirected: true })).toEqual({ state: "redirect", finalState: state, indexable });
  expect(isEligible(state)).toBe(state === "indexable" || state === "duplicate");
});

test.each(["redirect-loop", "too-many-redirects"])("%s is an error of the URL itself", (reason) => {
  expect(statesOf({ reason, redirected: true })).toEqual({
    state: "http-error",
    finalState: "http-error",
    indexable: false,
  });
});

test("a URL that redirects cannot itself be indexed", () => {
  expect(CAN_BE_INDEXED.redirect).toBe(false);
});
