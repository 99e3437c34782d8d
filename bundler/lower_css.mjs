// Rewrites style sheets in place for older browsers. Arguments: the browsers, then the files.

import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(new URL("../web/", import.meta.url));
const { browserslistToTargets, transform } = require("lightningcss");

const [browsers, ...files] = process.argv.slice(2);
const targets = browserslistToTargets(browsers.split(","));
for (const filename of files) {
  const { code } = transform({ filename, code: readFileSync(filename), targets, minify: true });
  writeFileSync(filename, code);
}
