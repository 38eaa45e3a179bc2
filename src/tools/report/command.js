
// Commands to paste: the one that accepts the ticked cases, and any that a result suggests.

// A word that is not UTF-8 comes as a list of bytes. Those, like control characters, would not survive being pasted.
function quote(word) {
  const printed = (bytes) => `"$(printf '${Array.from(bytes, (byte) => `\\${byte.toString(8)}`).join("")}')"`;
  if (Array.isArray(word)) return printed(word);
  if (/^[\w+.,:=@%/-]+$/.test(word)) return word;
  const quoted = word.replaceAll("'", "'\\''").replace(/[^\n -~\x80-\uffff]/g, (it) => `'${printed([it.charCodeAt(0)])}'`);
  return `'${quoted}'`;
}

const commandLine = (words) => ["goldframe", ...words].map(quote).join(" ");

// An artefact is unpacked wherever its reader likes, so the page asks where it is. Null if it cannot tell.
function ownFolder() {
  if (location.protocol !== "file:") return null;
  try {
    return decodeURIComponent(location.pathname).replace(/\/[^/]*$/, "").replace(/^\/([A-Za-z]:)/, "$1") || "/";
  } catch {
    return null; // the path is not UTF-8
  }
}

const notAnOption = (path) => path.replace(/^-/, "./-");

function quotedFolder() {
  const folder = ownFolder() ?? ($("folder").value.trim() || "PATH/TO/REPORT");
  return folder.startsWith("~/") ? `~/${quote(folder.slice(2))}` : quote(notAnOption(folder));
}

function showAcceptCommand() {
  const ticked = acceptable.filter(({ box }) => box.checked), listed = acceptable.filter(({ row }) => !row.hidden);
  const unlisted = ticked.filter(({ row }) => row.hidden).length, listedTicks = ticked.length - unlisted;
  const isAll = ticked.length > 1 && ticked.length === report.failed;
  const words = isAll ? ["--all"] : ticked.map(({ result }) => quote(notAnOption(result.name)));
  if (report.mode === "diff" && ticked.length) words.push("--golden", quote(ticked[0].result.root));
  words.push(...(ticked[0]?.result.accept_flags ?? []).map(quote));
  $("accept").textContent = ticked.length ? `goldframe accept ${quotedFolder()} ${words.join(" ")}` : "";
  $("tick-count").textContent =
    `${ticked.length} of ${acceptable.length} ticked` + (unlisted ? ` (${unlisted} hidden by the filter)` : "");
  $("tick-all-text").textContent = listed.length < acceptable.length ? `All ${listed.length} listed` : "All";
  Object.assign($("tick-all"), {
    checked: listedTicks > 0 && listedTicks === listed.length,
    indeterminate: listedTicks > 0 && listedTicks < listed.length,
    disabled: !listed.length,
  });
  Object.assign($("copy"), { disabled: !ticked.length, textContent: "Copy" });
  $("download").hidden = !ticked.length || ownFolder() !== null;
}

// Ticks last as long as the tab, and only for these very results: a later run's pictures have not been seen yet.
const storageKey = `goldframe ${location.pathname} ${
  Array.prototype.reduce.call($("report").textContent, (hash, it) => Math.imul(hash, 31) + it.charCodeAt(0) | 0, 0)}`;

function ticksChanged() {
  showAcceptCommand();
  const names = acceptable.filter(({ box }) => box.checked).map(({ result }) => result.name);
  try {
    sessionStorage.setItem(storageKey, JSON.stringify({ names, folder: $("folder").value }));
  } catch {} // a sandboxed page has no storage
}

function restoreTicks() {
  let stored = null;
  try {
    stored = JSON.parse(sessionStorage.getItem(storageKey));
  } catch {}
  const names = new Set(stored?.names);
  for (const { result, box } of acceptable) box.checked = names.has(result.name);
  $("folder").value = stored?.folder ?? "";
}

$("folder").oninput = ticksChanged;
$("tick-all").onchange = () => {
  for (const { row, box } of acceptable) if (!row.hidden) box.checked = $("tick-all").checked;
  ticksChanged();
};
$("copy").onclick = () => {
  getSelection().selectAllChildren($("accept"));
  // Plain http has no navigator.clipboard. If this fails too, the command stays selected, to copy by hand.
  if (document.execCommand("copy")) $("copy").textContent = "Copied";
};
