
// The chosen case: its causes, the strip of its frames, and the frame on show.

const chosen = { entry: null, shown: [], bad: new Set(), judged: new Set(), frame: null, loads: 0 };

// "0,10-12" gives [0, 10, 11, 12].
function framesIn(ranges) {
  return (ranges ? ranges.split(",") : []).flatMap((range) => {
    const [first, last = first] = range.split("-").map(Number);
    return Array.from({ length: last - first + 1 }, (_, i) => first + i);
  });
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
  const whole = `${counted(result.frames, "frame")}, ${chosen.judged.size} judged` +
    (result.bad ? `; bad: ${result.bad}` : "");
  const hint = chosen.shown.includes(frame) ? "; click to show it" : "";
  $("strip-note").textContent = frame === undefined ? whole : `frame ${frame}: ${verdictOf(frame)}${hint}`;
  $("strip").setAttribute("aria-label", whole);
}

async function chooseFrame(frame) {
  const load = ++chosen.loads;
  chosen.frame = frame;
  for (const button of $("frames").children) button.setAttribute("aria-pressed", button.textContent === String(frame));
  $("frames").querySelector("[aria-pressed=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  drawStrip();
  changeViewer({ pictures: null, message: "Loading" });
  writeAddress();
  if (frame === null) return;
  const changes = await loadPictures(chosen.entry.result.files, frame)
    .then((pictures) => ({ pictures }), (error) => ({ message: error.message }));
  if (load === chosen.loads) changeViewer(changes);
}

function showCauses(result) {
  $("name").textContent = result.name;
  $("summary").textContent = hasNotes(result) ? `passed with notes; ${result.summary}`
    : result.status === "passed" ? `passed; ${result.summary}` : result.summary;
  $("summary").className = classOf(result);
  $("causes").replaceChildren(...(result.causes ?? []).map((cause) => {
    const item = element("li", "", "");
    item.append(element("span", "kind", cause.kind), element("span", "", cause.text));
    return item;
  }));
  $("more").textContent = result.more ? commandLine(result.more) : "";
}

// Opens at `frame` if the report has it, and otherwise at the frame that the causes describe.
function chooseCase(entry, frame) {
  const { result } = entry;
  chosen.entry?.row.removeAttribute("aria-current");
  entry.row.setAttribute("aria-current", true);
  entry.row.scrollIntoView({ block: "nearest" });
  Object.assign(chosen, {
    entry, shown: framesIn(result.shown), bad: new Set(framesIn(result.bad)), judged: new Set(framesIn(result.judged)),
  });
  showCauses(result);
  $("frames").replaceChildren(...chosen.shown.map((shown) =>
    Object.assign(element("button", "", shown), { onclick: () => chooseFrame(shown) })));
  $("strip").hidden = $("strip-foot").hidden = !result.frames;
  $("viewer").hidden = !chosen.shown.length;
  describeStrip();
  Object.assign(viewer, { view: null, pixel: null });
  const compared = result.causes?.find((cause) => cause.kind === "difference")?.frame;
  chooseFrame([frame, compared].find((wanted) => chosen.shown.includes(wanted)) ?? chosen.shown[0] ?? null);
}

function stepFrame(step) {
  const next = chosen.shown[chosen.shown.indexOf(chosen.frame) + step];
  if (next !== undefined) chooseFrame(next);
}

const frameUnder = (event) => Math.floor(event.offsetX / $("strip").clientWidth * chosen.entry.result.frames);
$("strip").onpointermove = (event) => describeStrip(frameUnder(event));
$("strip").onpointerleave = () => describeStrip();
$("strip").onclick = (event) => {
  const distance = (frame) => Math.abs(frame - frameUnder(event));
  if (chosen.shown.length) chooseFrame(chosen.shown.reduce((a, b) => (distance(b) < distance(a) ? b : a)));
};
new ResizeObserver(() => chosen.entry && drawStrip()).observe($("strip"));
