
// The list of cases, the keys, and the address, which holds the reader's place. This part starts the page.

function makeRow(entry) {
  const { result } = entry;
  entry.row = element("li", classOf(result), "");
  entry.row.title = result.name;
  entry.row.onclick = (event) => {
    if (event.target === entry.box || entry === chosen.entry) return;
    history.pushState(null, "", location.hash); // so that Back returns to the case before
    chooseCase(entry);
  };
  if (result.fingerprint) {
    entry.box = Object.assign(document.createElement("input"),
      { type: "checkbox", autocomplete: "off", onchange: ticksChanged });
    entry.box.setAttribute("aria-label", `Accept ${result.name}`);
  }
  const score = result.bad_count ? `${result.bad_count} bad`
    : hasNotes(result) ? counted(result.causes.length, "note") : result.status === "passed" ? "" : result.status;
  entry.row.append(entry.box ?? element("span", "mark", hasFailed(result) ? "\u2715" : hasNotes(result) ? "!" : "\u2713"),
    element("span", "name", result.name), element("span", "score", score));
  return entry.row;
}

const listedCases = () => cases.filter(({ row }) => !row.hidden);

function stepCase(step) {
  const listed = listedCases(), next = listed[listed.indexOf(chosen.entry) + step];
  if (next) chooseCase(next);
}

function applyFilter() {
  const text = $("filter").value.trim(), fits = filterOf(text);
  for (const { result, row } of cases) row.hidden = !fits(result);
  const count = listedCases().length;
  $("listed").hidden = !text && count > 0;
  $("listed").textContent = count ? `${count} of ${counted(cases.length, "case")}`
    : text ? `No case fits \u201c${text}\u201d. Escape clears the filter.` : "This report has no cases.";
  $("case").hidden = !count;
  showAcceptCommand();
}

function filterChanged() {
  applyFilter();
  if (chosen.entry?.row.hidden) stepCase(1);
  writeAddress();
}

let addressRetry;

function writeAddress() {
  if (!chosen.entry) return;
  const place = new URLSearchParams({ case: chosen.entry.result.name });
  if (chosen.frame !== null) place.set("frame", chosen.frame);
  if (viewer.mode !== "side") place.set("view", viewer.mode);
  if ($("filter").value) place.set("filter", $("filter").value);
  try {
    if (location.hash !== `#${place}`) history.replaceState(null, "", `#${place}`);
  } catch {}
  // Browsers drop such changes, or throw, while a key that is held down makes too many.
  clearTimeout(addressRetry);
  if (location.hash !== `#${place}`) addressRetry = setTimeout(writeAddress, 1000);
}

function readAddress() {
  const place = new URLSearchParams(location.hash.slice(1)), name = place.get("case");
  viewer.mode = [...$("modes").children].some(({ dataset }) => dataset.mode === place.get("view"))
    ? place.get("view") : "side";
  const named = cases.find(({ result }) => result.name === name), filter = place.get("filter") ?? "";
  $("filter").value = filter;
  applyFilter();
  const entry = named && !named.row.hidden ? named : listedCases()[0] ?? named ?? cases[0];
  if (entry) chooseCase(entry, entry === named ? parseInt(place.get("frame")) : undefined);
  if (name !== null && !named)
    Object.assign($("listed"), { hidden: false, textContent: `This report has no case \u201c${name}\u201d.` });
}

function clearFilter() {
  $("filter").value = "";
  $("filter").blur();
  filterChanged();
}

const keys = {
  j: () => stepCase(1), ArrowDown: () => stepCase(1), k: () => stepCase(-1), ArrowUp: () => stepCase(-1),
  ArrowRight: () => stepFrame(1), l: () => stepFrame(1), ArrowLeft: () => stepFrame(-1), h: () => stepFrame(-1),
  "+": () => zoomStep(1), "=": () => zoomStep(1), "-": () => zoomStep(-1), 0: () => $("zoom-fit").click(),
  w: zoomToWorst, a: () => $("alpha").click(), "/": () => $("filter").focus(), Escape: clearFilter,
  x: () => $("case").hidden || chosen.entry.box?.click(),
};
[...$("modes").children].forEach((button, i) => (keys[i + 1] = () => button.click()));

document.onkeydown = (event) => {
  const isTyping = event.target === $("filter") ? event.key !== "Escape" : event.target === $("folder");
  if (isTyping && event.key === "Enter") event.target.blur();
  const movesSwipe = event.target === $("swipe") && event.key.startsWith("Arrow");
  if (isTyping || movesSwipe || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
};
$("filter").oninput = filterChanged;
$("modes").onclick = writeAddress;
window.onhashchange = readAddress;

describeRun();
for (const entry of cases) $("cases").append(makeRow(entry));
$("accepting").hidden = !acceptable.length;
$("not-accepting").hidden = acceptable.length > 0 || !report.cases.some(({ status }) => status === "failed");
restoreTicks();
readAddress();
