
// The list of cases, the chosen case, and the accept command. Whatever comes from the report is set as text.

const report = JSON.parse($("report").textContent);
const hasFailed = (result) => result.status === "failed" || result.status === "error";
const cases = [...report.cases.filter(hasFailed), ...report.cases.filter((result) => !hasFailed(result))]
  .map((result) => ({ result, row: null, box: null }));
const acceptable = cases.filter(({ result }) => result.fingerprint);
const chosen = { entry: null, shown: [], bad: new Set(), judged: new Set(), frame: null, loads: 0 };

// "0,10-12" gives [0, 10, 11, 12].
function framesIn(ranges) {
  return (ranges ? ranges.split(",") : []).flatMap((range) => {
    const [first, last = first] = range.split("-").map(Number);
    return Array.from({ length: last - first + 1 }, (_, i) => first + i);
  });
}

// A word that is not UTF-8 comes as a list of bytes. Those, like control characters, would not survive being pasted.
function quote(word) {
  const printed = (bytes) => `"$(printf '${Array.from(bytes, (byte) => `\\${byte.toString(8)}`).join("")}')"`;
  if (Array.isArray(word)) return printed(word);
  if (/^[\w+.,:=@%/-]+$/.test(word)) return word;
  const quoted = word.replaceAll("'", "'\\''").replace(/[^\n -~\x80-\uffff]/g, (it) => `'${printed([it.charCodeAt(0)])}'`);
  return `'${quoted}'`;
}

const commandLine = (words) => ["goldframe", ...words].map(quote).join(" ");

// An artefact is unpacked wherever its reader likes, so the page asks where it is.
function reportFolder() {
  if (location.protocol !== "file:") return "REPORT";
  try {
    return decodeURIComponent(location.pathname).replace(/\/[^/]*$/, "").replace(/^\/([A-Za-z]:)/, "$1") || "/";
  } catch {
    return "REPORT"; // the path is not UTF-8
  }
}

function showAcceptCommand() {
  const names = acceptable.filter(({ box }) => box.checked).map(({ result }) => result.name.replace(/^-/, "./-"));
  const isAll = names.length > 1 && names.length === report.failed;
  $("accept").textContent = names.length ? commandLine(["accept", reportFolder(), ...(isAll ? ["--all"] : names)]) : "";
  $("tick-all").checked = names.length > 0 && names.length === acceptable.length;
  $("copy").disabled = !names.length;
}

function verdictOf(frame) {
  return chosen.bad.has(frame) ? "bad" : chosen.judged.has(frame) ? "right" : "not judged";
}

// Bad frames are tall, and are drawn last and at least a pixel wide, so that one among thousands still shows.
function drawStrip() {
  const context = contextOf($("strip")), count = chosen.entry.result.frames, step = $("strip").clientWidth / count;
  const width = Math.max(1, step - (step > 3 ? 1 : 0));
  const bars = (frames, color, top, height) => {
    context.fillStyle = color;
    for (const frame of frames) context.fillRect(frame * step, top, width, height);
  };
  bars([...Array(count).keys()].filter((frame) => !chosen.judged.has(frame)), "#343945", 16, 4);
  bars([...chosen.judged].filter((frame) => !chosen.bad.has(frame)), "#3f9e6b", 10, 10);
  bars(chosen.bad, "#ff6b61", 0, 20);
  for (const frame of chosen.shown) {
    const middle = frame * step + width / 2;
    context.fillStyle = frame === chosen.frame ? "#f0be50" : "#98a1b0";
    context.fill(new Path2D(`M${middle} 22 l5 8 h-10 z`));
  }
}

function describeStrip(frame) {
  const { result } = chosen.entry;
  const whole = `${result.frames} frames, ${chosen.judged.size} judged` + (result.bad ? `; bad: ${result.bad}` : "");
  const hint = chosen.shown.includes(frame) ? "; click to show it" : "";
  $("strip-note").textContent = frame === undefined ? whole.slice(0, 200) : `frame ${frame}: ${verdictOf(frame)}${hint}`;
  $("strip").setAttribute("aria-label", whole);
}

async function chooseFrame(frame) {
  const load = ++chosen.loads;
  chosen.frame = frame;
  for (const button of $("frames").children) button.setAttribute("aria-pressed", button.textContent === String(frame));
  drawStrip();
  if (frame === null) return;
  const changes = await loadPictures(chosen.entry.result.files, frame)
    .then((pictures) => ({ pictures }), (error) => ({ pictures: null, message: error.message }));
  if (load === chosen.loads) changeViewer(changes);
}

function showCauses(result) {
  $("name").textContent = result.name;
  Object.assign($("summary"), { textContent: result.summary, className: result.status });
  $("causes").replaceChildren(...(result.causes ?? []).map((cause) => {
    const item = element("li", "", "");
    item.append(element("span", "kind", cause.kind), element("span", "", cause.text));
    return item;
  }));
  $("more").textContent = result.more ? commandLine(result.more) : "";
}

function chooseCase(entry) {
  const { result } = entry;
  chosen.entry?.row.removeAttribute("aria-current");
  entry.row.setAttribute("aria-current", true);
  entry.row.scrollIntoView({ block: "nearest" });
  Object.assign(chosen, {
    entry, shown: framesIn(result.shown), bad: new Set(framesIn(result.bad)), judged: new Set(framesIn(result.judged)),
  });
  showCauses(result);
  $("frames").replaceChildren(...chosen.shown.map((frame) =>
    Object.assign(element("button", "", frame), { onclick: () => chooseFrame(frame) })));
  $("strip").hidden = $("strip-note").hidden = !result.frames;
  $("viewer").hidden = !chosen.shown.length;
  describeStrip();
  changeViewer({ pictures: null, message: "Loading", view: null, pixel: null });
  const compared = result.causes?.find((cause) => cause.kind === "difference")?.frame;
  chooseFrame(chosen.shown.includes(compared) ? compared : chosen.shown[0] ?? null);
}

function makeRow(entry) {
  const { result } = entry;
  entry.row = element("li", result.status, "");
  entry.row.title = result.name;
  entry.row.onclick = (event) => event.target === entry.box || chooseCase(entry);
  if (result.fingerprint) {
    entry.box = Object.assign(document.createElement("input"), { type: "checkbox", onchange: showAcceptCommand });
    entry.box.setAttribute("aria-label", `Accept ${result.name}`);
  }
  const score = result.bad_count ? `${result.bad_count} bad` : hasFailed(result) ? result.status : "";
  entry.row.append(entry.box ?? element("span", "mark", hasFailed(result) ? "\u2715" : "\u2713"),
    element("span", "name", result.name), element("span", "score", score));
  return entry.row;
}

function stepCase(step) {
  const listed = cases.filter(({ row }) => !row.hidden), next = listed[listed.indexOf(chosen.entry) + step];
  if (next) chooseCase(next);
}

function stepFrame(step) {
  const next = chosen.shown[chosen.shown.indexOf(chosen.frame) + step];
  if (next !== undefined) chooseFrame(next);
}

const keys = {
  j: () => stepCase(1), ArrowDown: () => stepCase(1), k: () => stepCase(-1), ArrowUp: () => stepCase(-1),
  ArrowRight: () => stepFrame(1), l: () => stepFrame(1), ArrowLeft: () => stepFrame(-1), h: () => stepFrame(-1),
  "+": () => zoomStep(1), "=": () => zoomStep(1), "-": () => zoomStep(-1), 0: () => $("zoom-fit").click(),
  w: zoomToWorst, a: () => $("alpha").click(), x: () => chosen.entry.box?.click(), "/": () => $("filter").focus(),
};
[...$("modes").children].forEach((button, i) => (keys[i + 1] = () => button.click()));

document.onkeydown = (event) => {
  if (event.target === $("filter")) {
    if (event.key === "Enter" || event.key === "Escape") $("filter").blur();
    return;
  }
  const movesSwipe = event.target === $("swipe") && event.key.startsWith("Arrow");
  if (event.ctrlKey || event.metaKey || event.altKey || movesSwipe || !Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
};

$("filter").oninput = () => {
  const wanted = $("filter").value.toLowerCase();
  for (const { result, row } of cases) row.hidden = !result.name.toLowerCase().includes(wanted);
  if (chosen.entry.row.hidden) stepCase(1);
};
$("tick-all").onchange = () => {
  for (const { box } of acceptable) box.checked = $("tick-all").checked;
  showAcceptCommand();
};
$("copy").onclick = () => {
  getSelection().selectAllChildren($("accept"));
  navigator.clipboard?.writeText($("accept").textContent).catch(() => {}); // it stays selected, to copy by hand
};

const frameUnder = (event) => Math.floor(event.offsetX / $("strip").clientWidth * chosen.entry.result.frames);
$("strip").onpointermove = (event) => describeStrip(frameUnder(event));
$("strip").onpointerleave = () => describeStrip();
$("strip").onclick = (event) => {
  const distance = (frame) => Math.abs(frame - frameUnder(event));
  if (chosen.shown.length) chooseFrame(chosen.shown.reduce((a, b) => (distance(b) < distance(a) ? b : a)));
};
window.onresize = () => {
  if (chosen.entry) drawStrip();
  drawViewer();
};

function describeRun() {
  const parts = [report.renderer];
  if (report.pixels)
    parts.push(`${report.profile} profile`, `${(100 * report.wide_pixels / report.pixels).toFixed(1)}% wide pixels`);
  if (report.shards) parts.push(`shard ${report.shard} of ${report.shards}`);
  $("renderer").textContent = parts.join(" \u00b7 ");
  Object.assign($("failed-count"), { textContent: `${report.failed} failed`, hidden: !report.failed });
  $("passed-count").textContent = `${report.passed} passed`;
  document.title = `${report.failed} failed, ${report.passed} passed \u00b7 goldframe`;
}

describeRun();
for (const entry of cases) $("cases").append(makeRow(entry));
$("tick-all-label").hidden = $("accept").hidden = $("copy").hidden = !acceptable.length;
showAcceptCommand();
if (cases.length) chooseCase(cases[0]);
else $("viewer").hidden = true;
