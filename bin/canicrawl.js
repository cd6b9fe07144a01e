#!/usr/bin/env node
const { COMPILED, start } = require("./start.js");

// Node 22.8 and later also keep the compiled code of the packages that the command loads.
require("node:module").enableCompileCache?.();
start(require("node:fs").readFileSync(COMPILED));
