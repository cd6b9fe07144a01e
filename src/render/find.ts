import { existsSync, realpathSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { uniqueBy } from "../core/collections.ts";

const NAMES = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "google-chrome-stable",
  "microsoft-edge",
  "microsoft-edge-stable",
];
const ON_MAC = ["Google Chrome", "Chromium", "Microsoft Edge"].map(
  (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
);
const ON_WINDOWS = ["Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe"];

/** Each installed Chrome, Chromium and Edge, or only the one that CHROMIUM names. */
export function findBrowsers({ CHROMIUM, PATH = "", ...env } = process.env): string[] {
  const onPath = PATH.split(delimiter).flatMap((folder) => (folder ? NAMES.map((name) => join(folder, name)) : []));
  const roots = [env.ProgramFiles, env["ProgramFiles(x86)"], env.LOCALAPPDATA].flatMap((root) => root ?? []);
  const installed = [...onPath, ...ON_MAC, ...ON_WINDOWS.flatMap((path) => roots.map((root) => join(root, path)))];
  const found = (CHROMIUM ? [CHROMIUM] : installed).map((path) => resolve(path)).filter((path) => existsSync(path));
  return uniqueBy(found, (path) => realpathSync(path));
}
