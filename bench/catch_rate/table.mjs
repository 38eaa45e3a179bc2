// Prints the verifier's false alarms and catch rate as Markdown, and exits 1 if a target is missed.
//
//     node table.mjs JUDGE [--peers NPM_FOLDER --pictures FOLDER] [--conformant-only] SCENE...
//
// With peers, each scene must be a golden case: they compare every picture with its golden.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { openPeers } from "./peers.mjs";

const words = process.argv.slice(2);
const take = (flag, count) => (words.includes(flag) ? words.splice(words.indexOf(flag), 1 + count).at(-1) : undefined);
const [npmFolder, pictures, conformantOnly] = [take("--peers", 1), take("--pictures", 1), take("--conformant-only", 0)];
const [judge, ...scenes] = words;

// `traits` is the number, in src/verify/traits.h, of those that `goldframe check --backend gl` finds for the driver.
const LLVMPIPE = { name: "llvmpipe", traits: 0, env: { GALLIUM_DRIVER: "llvmpipe" } };
const SOFTPIPE = { name: "softpipe", traits: 2, env: { GALLIUM_DRIVER: "softpipe" } };
const SWIFTSHADER = { name: "SwiftShader", traits: 5, env: Object.fromEntries(process.env.SWIFTSHADER_SETTINGS.split(" ").map((pair) => pair.split("="))) };
const OLD_CPU = { name: "llvmpipe with SSE2", traits: 3, env: { ...LLVMPIPE.env, GALLIUM_OVERRIDE_CPU_CAPS: "sse2" } };
const DRIVERS = [LLVMPIPE, SOFTPIPE, SWIFTSHADER];
const MOBILE = Boolean(process.env.MOBILE);
const BUDGET_THRESHOLDS = [0.01, 0.02, 0.05, 0.1];

let runs = 0;
function run(mode, driver) {
  console.error(`${mode}: ${driver.name}`);
  const prefix = pictures ? join(pictures, `${runs++}-`) : "-";
  const env = { ...process.env, LP_NUM_THREADS: "0", ...driver.env };
  const output = execFileSync(judge, [mode, driver.traits, prefix, ...scenes], { env, encoding: "utf8", maxBuffer: 1 << 30, stdio: ["ignore", "pipe", "inherit"] });
  return output.split("\n").filter(Boolean).map((line) => ({ ...JSON.parse(line), driver }));
}

const goldenOf = (row) => join(row.scene, `${String(row.frame).padStart(4, "0")}.png`);
const sum = (rows, value) => rows.reduce((total, row) => total + value(row), 0);
const percent = (part, whole) => `${((100 * part) / whole).toFixed(1)}%`;
const place = (row) => `${row.scene}, frame ${row.frame}`;

// The least threshold, in hundredths, at which no pixel of any conformant frame differs.
function tightestThreshold(peer, conformant) {
  const clears = (row, hundredths) => peer.count(goldenOf(row), row.picture, [hundredths / 100])[0] === 0;
  let least = 0;
  for (const row of conformant) {
    if (least === 100 || clears(row, least)) continue;
    for (let high = 100; least < high; ) {
      const middle = (least + high) >> 1;
      if (clears(row, middle)) high = middle;
      else least = middle + 1;
    }
  }
  return least / 100;
}

// A peer at its default; at the tightest threshold with no false alarm; and at its best with no false alarm when a
// share of the pixels may differ too, as test frameworks allow.
function peerColumns(peer, conformant, faulty, cracks) {
  console.error(peer.name);
  const tightest = tightestThreshold(peer, conformant);
  const thresholds = [...new Set([peer.usual, tightest, ...BUDGET_THRESHOLDS])].sort((a, b) => a - b);
  const counts = new Map();
  for (const row of [...conformant, ...faulty, ...cracks]) counts.set(row, peer.count(goldenOf(row), row.picture, thresholds));
  const share = (row, threshold) => counts.get(row)[thresholds.indexOf(threshold)] / row.held.pixels;
  const column = (title, threshold, budget) => ({ title: `${peer.name.split(" ")[0]}, ${title}`, alarm: (row) => share(row, threshold) > budget });
  const budgeted = BUDGET_THRESHOLDS.map((threshold) => {
    const budget = Math.max(...conformant.map((row) => share(row, threshold)));
    return column(`${threshold} on ${(100 * budget).toFixed(2)}%`, threshold, budget);
  });
  const best = budgeted.reduce((a, b) => (sum(faulty, b.alarm) > sum(faulty, a.alarm) ? b : a));
  return [column("default", peer.usual, 0), column(tightest, tightest, 0), best];
}

function printTable(columns, conformant, faulty, cracks) {
  const line = (cells) => console.log(`| ${cells.join(" | ")} |`);
  const rates = (title, rows) => rows.length && line([title, rows.length, ...columns.map((c) => percent(sum(rows, c.alarm), rows.length))]);
  line(["", "frames", ...columns.map((column) => column.title)]);
  line(["---", "---:", ...columns.map(() => "---:")]);
  line(["**false alarms**", conformant.length, ...columns.map((column) => sum(conformant, column.alarm))]);
  rates("**faults caught**", faulty);
  for (const driver of DRIVERS) rates(`on ${driver.name}`, faulty.filter((row) => row.driver === driver));
  for (const driver of DRIVERS) rates(`on ${driver.name}, and unlike the golden`, wrong(faulty).filter((row) => row.driver === driver));
  for (const [kind, rows] of byKind(faulty)) rates(kind, rows);
  rates("shrunken triangles (not in the total)", cracks);
  rates("those that leave a gap", wrong(cracks));
}

function byKind(faulty) {
  return [...new Set(faulty.map((row) => row.fault))].sort().map((kind) => [kind, faulty.filter((row) => row.fault === kind)]);
}

function printNotes(conformant, seeded) {
  console.log(`\nConformant frames were drawn by:\n${[...new Set(conformant.map((row) => `- ${row.renderer}`))].join("\n")}\n`);
  for (const driver of new Set(conformant.map((row) => row.driver))) {
    const rows = conformant.filter((row) => row.driver === driver);
    const wide = (key) => percent(sum(rows, (row) => row[key].wide), sum(rows, (row) => row[key].pixels));
    console.log(`${driver.name}: ${wide("held")} of the pixels are allowed more than 6 levels${MOBILE ? `, and ${wide("mobile")} under mobile` : ""}`);
    for (const row of rows.filter((row) => row.held.alarm)) console.log(`  false alarm: ${place(row)}: ${row.held.alarm}`);
  }
  for (const row of seeded.filter((row) => !row.alone.alarm)) {
    const outcome = `missed${row.held.alarm ? " alone" : ""}${row.right ? ", as the picture is a right one," : ""}`;
    console.log(`${outcome} on ${row.driver.name}: ${row.fault}: ${place(row)}`);
  }
}

const peers = npmFolder ? await openPeers(npmFolder) : [];
if (pictures) mkdirSync(pictures, { recursive: true });
const conformant = [...DRIVERS, ...(process.arch === "x64" && !conformantOnly ? [OLD_CPU] : [])].flatMap((driver) => run("conformant", driver));
const seeded = conformantOnly ? [] : [...DRIVERS.flatMap((driver) => run("faults", driver)), ...run("cracks", SOFTPIPE)];
const faulty = seeded.filter((row) => row.fault !== "cracks");
const cracks = seeded.filter((row) => row.fault === "cracks");
// A seeded fault may give the golden's very bytes, and shrunken triangles may leave no gap.
const wrong = (rows) => rows.filter((row) => !row.right);
// A right frame that fits its driver's traits passes alone too.
const columns = ["alone", "held", ...(MOBILE ? ["mobile"] : [])].map((key) => ({ title: `goldframe, ${key}`, alarm: (row) => Boolean((row[key] ?? row.held).alarm) }));
for (const peer of peers) columns.push(...peerColumns(peer, conformant, faulty, cracks));
printTable(columns, conformant, faulty, cracks);
if (peers.length) console.log(`\nPeers: ${peers.map((peer) => peer.name).join(", ")}`);
printNotes(conformant, seeded);
for (const row of [...conformant, ...seeded]) if (row.picture) rmSync(row.picture);

const [alone, held] = columns;
const caught = (column, rows, share) => sum(rows, column.alarm) >= share * rows.length;
const quiet = !conformant.some((row) => row.held.alarm);
const catchesOn = (driver) => {
  const rows = faulty.filter((row) => row.driver === driver);
  return caught(held, rows, 0.995) && caught(alone, wrong(rows), 0.995);
};
process.exitCode = quiet && DRIVERS.every(catchesOn) && byKind(wrong(seeded)).every(([, rows]) => caught(alone, rows, 0.95)) ? 0 : 1;
