
// The report's results, and what they say of the run. Whatever comes from the report is set as text.

const report = JSON.parse($("report").textContent);
const hasFailed = (result) => result.status === "failed" || result.status === "error";
const hasNotes = (result) => !hasFailed(result) && !!result.causes?.length;
const classOf = (result) => (hasNotes(result) ? "noted" : result.status);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

const rankOf = (result) => (hasFailed(result) ? 0 : hasNotes(result) ? 1 : 2);
const cases = report.cases.map((result) => ({ result, row: null, box: null }))
  .sort((a, b) => rankOf(a.result) - rankOf(b.result));
const acceptable = cases.filter(({ result }) => result.fingerprint);

const BY_THE_VERIFIER = "with the colours that conformant GL may give. Expected is the CPU's frame; no goldens were used.";
const COMPARISONS = {
  cpu: "The CPU's frames (actual) were compared exactly with the goldens (expected).",
  update: "Nothing was compared: the CPU's frames were stored as the goldens.",
  diff: "The pictures of the second path (actual) were compared with those of the first (expected).",
  gl: `The frames that GL drew (actual) were compared ${BY_THE_VERIFIER}`,
  from: `Another engine's output (actual) was compared with the scene: its traces with the numbers, and its pictures ${
    BY_THE_VERIFIER}`,
};
COMPARISONS.verify = COMPARISONS.from;

function describeRun() {
  const parts = [report.renderer], noted = report.cases.filter(hasNotes).length;
  if (report.pixels) {
    parts.push(`${report.profile} profile`, ...(report.traits ? [report.traits] : []),
      `${(100 * report.wide_pixels / report.pixels).toFixed(1)}% of pixels were allowed over 6 levels`);
  }
  $("renderer").textContent = $("renderer").title = parts.join(" \u00b7 ");
  $("comparison").textContent = COMPARISONS[report.mode] ?? "";
  Object.assign($("flags"), { textContent: report.flags ?? "", hidden: !report.flags });
  Object.assign($("shard"), { textContent: `only shard ${report.shard} of ${report.shards}`, hidden: !report.shards });
  Object.assign($("failed-count"), { textContent: `${report.failed} failed`, hidden: !report.failed });
  Object.assign($("noted-count"), { textContent: `${noted} of them with notes`, hidden: !noted });
  $("passed-count").textContent = `${report.passed} passed`;
  $("legend-wrong").textContent = report.profile ? "outside what GL may give" : "colour differs";
  if (report.mode === "diff") $("not-accepting").textContent = "Only the pictures of two folders can be accepted.";
  $("legend-right").textContent = report.profile || (report.mode === "diff" && report.flags) ? "allowed" : "same";
  document.title = `${report.failed} failed, ${report.passed} passed \u00b7 goldframe`;
}
