// Runs the built command with this script's arguments, and saves the code that V8 compiled for that.

const { writeFileSync } = require("node:fs");
const { COMPILED, start } = require("../bin/start.js");

const script = start();
process.on("exit", () => writeFileSync(COMPILED, script.createCachedData()));
