// The image-diff tools that the verifier is measured beside. Each has a default threshold, and `count`, which gives the
// pixels in which two PNG files differ at each of some rising thresholds from 0 to 1.
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

// Once no pixel differs, none will at a higher threshold.
function countRising(thresholds, countAt) {
  const counts = [];
  for (const threshold of thresholds) counts.push(counts.at(-1) === 0 ? 0 : countAt(threshold));
  return counts;
}

function odiff(require, version) {
  const binary = require.resolve(`@odiff/${process.platform}-${process.arch}/odiff`);
  const countAt = (a, b, threshold) => {
    const { status, stdout, stderr } = spawnSync(binary, [a, b, "--parsable-stdout", "-t", threshold], { encoding: "utf8" });
    if (status !== 0 && status !== 22) throw new Error(`odiff: ${b}: ${stderr}`);
    return status === 0 ? 0 : parseInt(stdout);
  };
  return {
    name: `odiff ${version("odiff-bin")}`,
    usual: 0.1,
    count: (a, b, thresholds) => countRising(thresholds, (threshold) => countAt(a, b, threshold)),
  };
}

async function pixelmatch(require, version) {
  const match = (await import(pathToFileURL(require.resolve("pixelmatch")))).default;
  const load = (path) => require("pngjs").PNG.sync.read(readFileSync(path));
  let golden = {};
  return {
    name: `pixelmatch ${version("pixelmatch")}`,
    usual: 0.1,
    count(a, b, thresholds) {
      if (golden.path !== a) golden = { path: a, data: load(a).data };
      const { data, width, height } = load(b);
      return countRising(thresholds, (threshold) => match(golden.data, data, null, width, height, { threshold }));
    },
  };
}

// What `compare -metric AE -fuzz` prints, for all thresholds in one process.
function imageMagick() {
  const convert = (...words) => execFileSync("convert", ["-limit", "thread", "1", ...words], { encoding: "utf8" });
  const step = (threshold) => ["(", "-clone", "0,1", "-fuzz", `${100 * threshold}%`, "-compare", "-write", "info:", "+delete", ")"];
  return {
    name: execFileSync("convert", ["-version"], { encoding: "utf8" }).match(/ImageMagick \S+/)[0],
    usual: 0,
    count: (a, b, thresholds) =>
      convert(a, b, "-metric", "AE", "-format", "%[distortion] ", ...thresholds.flatMap(step), "null:")
        .trim().split(" ").map(Number),
  };
}

export async function openPeers(npmFolder) {
  const require = createRequire(resolve(npmFolder, "index.js"));
  const version = (name) => JSON.parse(readFileSync(resolve(npmFolder, "node_modules", name, "package.json"))).version;
  return [odiff(require, version), await pixelmatch(require, version), imageMagick()];
}
