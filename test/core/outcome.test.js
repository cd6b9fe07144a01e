import { expect, test } from "vitest";
import { decide, EXIT, errorIf, folded, omissionText, single } from "../../src/core/outcome.ts";
import { numbered } from "../support/site.js";

const omitted = (kind, more) => ({ kind, cause: kind, count: 2, unit: "row", reason: "Row 4: why", ...more });
const [unjudged, setAside, sample] = [
  omitted("unjudged"),
  omitted("setAside"),
  omitted("setAside", { isSample: true }),
];
const finding = (severity) => [{ severity }];

test.each([
  ["all is seen", {}, "clean", 0, "✓"],
  ["a note", { findings: finding("note") }, "clean", 0, "✓"],
  ["what is not the subject", { omissions: [setAside] }, "clean", 0, "✓"],
  ["an omission of nothing", { omissions: [{ ...unjudged, count: 0 }] }, "clean", 0, "✓"],
  ["no failure", { findings: errorIf(false), failOn: "note" }, "clean", 0, "✓"],
  ["a warning", { findings: finding("warning") }, "clean", 0, "!"],
  ["a sample", { omissions: [{ ...setAside, cause: "other" }, sample] }, "clean", 0, "!"],
  ["doubt", { isUncertain: true }, "clean", 0, "!"],
  ["something unjudged", { omissions: [unjudged], findings: finding("warning") }, "incomplete", 2, "!"],
  ["all set aside", { judged: 0, omissions: [setAside] }, "incomplete", 2, "!"],
  ["nothing at all", { judged: 0 }, "incomplete", 2, "!"],
  ["an error", { findings: errorIf(true) }, "found", 1, "✗"],
  ["an error, with nothing judged", { judged: 0, omissions: [unjudged], findings: finding("error") }, "found", 1, "✗"],
  ["a note at the threshold", { findings: finding("note"), failOn: "note" }, "found", 1, "✗"],
])("%s", (_, assessment, ...wanted) => {
  const { outcome, mark } = decide({ judged: 1, ...assessment });
  expect([outcome, EXIT[outcome], mark]).toEqual(wanted);
});

test("the counts are the sums, and the cause is the first thing that was not judged", () => {
  const omissions = [setAside, { ...unjudged, choose: "origin" }, { ...unjudged, cause: "other", count: 5 }];
  expect(decide({ judged: 3, omissions })).toMatchObject({
    counts: { judged: 3, setAside: 2, unjudged: 7 },
    cause: "2 rows were not judged. Row 4: why.",
    choose: "origin",
  });
  expect(decide({ judged: 0 })).toMatchObject({ cause: "There was nothing to judge.", omissions: [] });
});

test("a job on one thing has judged it or says why not", () => {
  expect(decide(single(false))).toMatchObject({ mark: "✓", counts: { judged: 1, unjudged: 0 } });
  expect(decide(single("Not proved."))).toMatchObject({ cause: "Not proved.", counts: { judged: 0, unjudged: 1 } });
});

test.each([
  [{ count: 1 }, "1 row was set aside. Row 4: why."],
  [{ reason: "It is at https://a.test/" }, "2 rows were set aside. It is at https://a.test/"],
  [{ reason: "See a.test/x. Or not" }, "2 rows were set aside. See a.test/x. Or not."],
])("%j in words", (more, text) => {
  expect(omissionText({ ...setAside, ...more })).toBe(text);
});

test("omissions fold by cause, keep the first reason and a few examples, and lose no count", () => {
  const [same] = folded(numbered(30, (n) => ({ ...unjudged, reason: `Row ${n}`, examples: [`/${n}`] })));
  expect(same).toMatchObject({ count: 60, reason: "Row 0", examples: numbered(10, (n) => `/${n}`) });
  expect(folded([unjudged])[0].examples).toEqual([]);
  const causes = folded(numbered(100, (n) => ({ ...setAside, cause: String(n) })));
  expect(causes.map(({ count }) => count)).toEqual([...numbered(19, () => 2), 162]);
});

test("work that was left undone is incomplete, and is still told beside a finding", () => {
  expect(decide({ judged: 1, undone: "Not saved." })).toMatchObject({
    outcome: "incomplete",
    mark: "!",
    cause: "Not saved.",
  });
  const found = { judged: 1, findings: [{ severity: "error" }] };
  expect(decide({ ...found, undone: "Not saved." })).toMatchObject({ outcome: "found", cause: "Not saved." });
  expect(decide(found)).not.toHaveProperty("cause");
});
