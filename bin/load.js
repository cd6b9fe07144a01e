// Compiling the command takes longer than most runs of it, so the build leaves V8's compiled code beside the bundle.
// Another version of Node sets that aside and compiles as usual.

const { existsSync, readFileSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { Script } = require("node:vm");

const dist = join(__dirname, "..", "dist");
const [filename, cacheFile] = [join(dist, "cli.cjs"), join(dist, "cli.cache")];

exports.load = () => {
  const cachedData = existsSync(cacheFile) ? readFileSync(cacheFile) : undefined;
  const script = new Script(`(function (require, __dirname) {${readFileSync(filename, "utf8")}\n})`, {
    filename,
    cachedData,
  });
  return {
    run: () => script.runInThisContext()(require, dist),
    saveCache: () => writeFileSync(cacheFile, script.createCachedData()),
  };
};
