// Prints the verifier's false alarms and catch rate as Markdown, and exits 1 if a target is missed.
//
//     node table.mjs JUDGE [--peers NPM_FOLDER --pictures FOLDER] [--lawful-only] SCENE...
//
// With peers, each scene must be a golden case: they compare every picture with its golden.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { openPeers } from "./peers.mjs";

const words = process.argv.slice(2);
const take = (flag, count) => (words.includes(flag) ? words.splice(words.indexOf(flag), 1 + count).at(-1) : undefined);
const [npmFolder, pictures, lawfulOnly] = [take("--peers", 1), take("--pictures", 1), take("--lawful-only", 0)];
const [judge, ...scenes] = words;

const LLVMPIPE = { GALLIUM_DRIVER: "llvmpipe" };
const SOFTPIPE = { GALLIUM_DRIVER: "softpipe" };
const OLD_CPU = { ...LLVMPIPE, GALLIUM_OVERRIDE_CPU_CAPS: "sse2" };
const BUDGET_THRESHOLDS = [0.01, 0.02, 0.05, 0.1];

let runs = 0;
function run(mode, driver) {
  console.error(`${mode}: ${Object.values(driver).join(", ")}`);
  const prefix = pictures ? join(pictures, `${runs++}-`) : "-";
  const env = { ...process.env, LP_NUM_THREADS: "0", ...driver };
  const output = execFileSync(judge, [mode, prefix, ...scenes], { env, encoding: "utf8", maxBuffer: 1 << 30, stdio: ["ignore", "pipe", "inherit"] });
  return output.split("\n").filter(Boolean).map((line) => JSON.parse(line));
}

const goldenOf = (row) => join(row.scene, `${String(row.frame).padStart(4, "0")}.png`);
const sum = (rows, value) => rows.reduce((total, row) => total + value(row), 0);
const percent = (part, whole) => `${((100 * part) / whole).toFixed(1)}%`;
const place = (row) => `${row.scene}, frame ${row.frame}`;

// The least threshold, in hundredths, at which no pixel of any lawful frame differs.
function tightestThreshold(peer, lawful) {
  const clears = (row, hundredths) => peer.count(goldenOf(row), row.picture, [hundredths / 100])[0] === 0;
  let least = 0;
  for (const row of lawful) {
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
function peerColumns(peer, lawful, faulty, cracks) {
  console.error(peer.name);
  const tightest = tightestThreshold(peer, lawful);
  const thresholds = [...new Set([peer.usual, tightest, ...BUDGET_THRESHOLDS])].sort((a, b) => a - b);
  const counts = new Map();
  for (const row of [...lawful, ...faulty, ...cracks]) counts.set(row, peer.count(goldenOf(row), row.picture, thresholds));
  const share = (row, threshold) => counts.get(row)[thresholds.indexOf(threshold)] / row.desktop.pixels;
  const column = (title, threshold, budget) => ({ title: `${peer.name.split(" ")[0]}, ${title}`, alarm: (row) => share(row, threshold) > budget });
  const budgeted = BUDGET_THRESHOLDS.map((threshold) => {
    const budget = Math.max(...lawful.map((row) => share(row, threshold)));
    return column(`${threshold} on ${(100 * budget).toFixed(2)}%`, threshold, budget);
  });
  const best = budgeted.reduce((a, b) => (sum(faulty, b.alarm) > sum(faulty, a.alarm) ? b : a));
  return [column("default", peer.usual, 0), column(tightest, tightest, 0), best];
}

function printTable(columns, lawful, faulty, cracks) {
  const line = (cells) => console.log(`| ${cells.join(" | ")} |`);
  const rates = (title, rows) => rows.length && line([title, rows.length, ...columns.map((c) => percent(sum(rows, c.alarm), rows.length))]);
  line(["", "frames", ...columns.map((column) => column.title)]);
  line(["---", "---:", ...columns.map(() => "---:")]);
  line(["**false alarms**", lawful.length, ...columns.map((column) => sum(lawful, column.alarm))]);
  rates("**faults caught**", faulty);
  for (const [kind, rows] of byKind(faulty)) rates(kind, rows);
  rates("cracks (not in the total)", cracks);
}

function byKind(faulty) {
  return [...new Set(faulty.map((row) => row.fault))].sort().map((kind) => [kind, faulty.filter((row) => row.fault === kind)]);
}

function printNotes(lawful, faulty) {
  console.log(`\nLawful frames were drawn by:\n${[...new Set(lawful.map((row) => `- ${row.renderer}`))].join("\n")}\n`);
  for (const profile of ["desktop", "mobile"]) {
    const wide = percent(sum(lawful, (row) => row[profile].wide), sum(lawful, (row) => row[profile].pixels));
    const times = lawful.map((row) => row[profile]).filter((v) => v.pixels === 480 * 320).map((v) => 1000 * v.seconds).sort((a, b) => a - b);
    const timing = times.length ? `; a 480x320 frame takes a median of ${times[times.length >> 1].toFixed(0)} ms, at most ${times.at(-1).toFixed(0)}` : "";
    console.log(`${profile}: ${wide} of the pixels are allowed more than 6 levels${timing}`);
    for (const row of lawful.filter((row) => row[profile].alarm)) console.log(`  false alarm: ${place(row)}, ${row.renderer}: ${row[profile].alarm}`);
  }
  for (const row of faulty.filter((row) => !row.desktop.alarm)) console.log(`desktop missed: ${row.fault}: ${place(row)}`);
}

const peers = npmFolder ? await openPeers(npmFolder) : [];
if (pictures) mkdirSync(pictures, { recursive: true });
const lawful = [LLVMPIPE, SOFTPIPE, ...(process.arch === "x64" && !lawfulOnly ? [OLD_CPU] : [])].flatMap((driver) => run("lawful", driver));
const faulty = lawfulOnly ? [] : run("faults", LLVMPIPE);
const cracks = lawfulOnly ? [] : run("cracks", SOFTPIPE);
const columns = ["desktop", "mobile"].map((profile) => ({ title: `goldframe, ${profile}`, alarm: (row) => Boolean(row[profile].alarm) }));
for (const peer of peers) columns.push(...peerColumns(peer, lawful, faulty, cracks));
printTable(columns, lawful, faulty, cracks);
if (peers.length) console.log(`\nPeers: ${peers.map((peer) => peer.name).join(", ")}`);
printNotes(lawful, faulty);
for (const row of [...lawful, ...faulty, ...cracks]) if (row.picture) rmSync(row.picture);

const caught = (rows, share) => sum(rows, columns[0].alarm) >= share * rows.length;
const quiet = !lawful.some((row) => row.desktop.alarm || row.mobile.alarm);
process.exitCode = quiet && caught(faulty, 0.99) && byKind(faulty).every(([, rows]) => caught(rows, 0.95)) ? 0 : 1;
