
// The panes that show one frame. They share one view: the picture's point at their centre, and a zoom.

const $ = (id) => document.getElementById(id);

function element(tag, className, text) {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

// Sizes a canvas to the screen's pixels, and gives a context that counts in CSS pixels.
function contextOf(canvas) {
  const ratio = window.devicePixelRatio;
  canvas.width = Math.round(canvas.clientWidth * ratio);
  canvas.height = Math.round(canvas.clientHeight * ratio);
  const context = canvas.getContext("2d");
  context.scale(ratio, ratio);
  return context;
}

const ZOOM_WITH_VALUES = 48, MOST_ZOOM = 128, BLINK_MILLISECONDS = 450, DIVIDER_REACH = 10;
const panes = [...$("panes").children].map((figure) =>
  ({ figure, caption: figure.firstElementChild, canvas: figure.lastElementChild }));
const viewer = {
  pictures: null, message: "", mode: "side", showsAlpha: false, blinkShowsActual: false,
  view: null, // null fits the whole frame
  pixel: null, // the one under the pointer
};

// Each pane's caption and picture, and the picture that shows right of the swipe.
function paneContents() {
  const { expected, actual, difference } = viewer.pictures;
  if (!expected) return [["Actual, as drawn: there is no other picture of this frame", actual]];
  if (!actual) return [["Expected: there is no actual picture, so accepting deletes this one", expected]];
  switch (viewer.mode) {
    case "swipe": return [["Expected on the left, actual on the right", expected, actual]];
    case "blink": return [viewer.blinkShowsActual ? ["Actual", actual] : ["Expected", expected]];
    case "difference": return [["Difference", difference]];
    default: return [["Expected", expected], ["Actual", actual], ["Difference", difference]];
  }
}

function currentView() {
  if (viewer.view) return viewer.view;
  const { width, height } = viewer.pictures.difference ?? viewer.pictures.actual ?? viewer.pictures.expected;
  const { canvas } = panes[0];
  const fit = Math.min(canvas.clientWidth / width, canvas.clientHeight / height, MOST_ZOOM);
  return { x: width / 2, y: height / 2, zoom: fit >= 2 ? Math.floor(fit) : fit };
}

// Where the picture's top left corner lies on a pane.
function originOn(canvas, view) {
  return {
    x: Math.round(canvas.clientWidth / 2 - view.x * view.zoom),
    y: Math.round(canvas.clientHeight / 2 - view.y * view.zoom),
  };
}

function drawValues(context, picture, origin, zoom) {
  const { expected, actual, difference } = viewer.pictures, { clientWidth, clientHeight } = context.canvas;
  context.font = `${Math.min(13, Math.floor(zoom / 4.6))}px ui-monospace, monospace`;
  context.textAlign = "center";
  context.textBaseline = "middle";
  for (let y = Math.floor(-origin.y / zoom); origin.y + y * zoom < clientHeight; y++) {
    for (let x = Math.floor(-origin.x / zoom); origin.x + x * zoom < clientWidth; x++) {
      const color = pixelAt(picture, x, y), left = origin.x + x * zoom, top = origin.y + y * zoom;
      if (!color) continue;
      context.strokeStyle = "#8884";
      context.strokeRect(left + 0.5, top + 0.5, zoom, zoom);
      const values = picture === difference ? subtract(pixelAt(actual, x, y), pixelAt(expected, x, y)) : color;
      const grey = viewer.showsAlpha && picture !== difference ? color[3] : (color[0] * 3 + color[1] * 6 + color[2]) / 10;
      context.fillStyle = grey > 120 ? "#000" : "#fff";
      values?.forEach((value, i) => context.fillText(value, left + zoom / 2, top + zoom * (0.17 + 0.225 * i)));
    }
  }
}

function subtract(actual, expected) {
  return actual && expected && actual.map((value, i) => (value > expected[i] ? "+" : "") + (value - expected[i]));
}

function drawPicture(context, picture, origin, zoom) {
  const canvas = canvasOf(picture, viewer.showsAlpha && picture !== viewer.pictures.difference);
  context.imageSmoothingEnabled = zoom < 1;
  context.drawImage(canvas, origin.x, origin.y, picture.width * zoom, picture.height * zoom);
  if (zoom >= ZOOM_WITH_VALUES) drawValues(context, picture, origin, zoom);
}

const dividerOn = (canvas) => Math.round($("swipe").value * canvas.clientWidth);

function drawPane({ canvas }, picture, rightPicture, view) {
  const context = contextOf(canvas), origin = originOn(canvas, view);
  drawPicture(context, picture, origin, view.zoom);
  if (rightPicture) {
    const split = dividerOn(canvas);
    context.save();
    context.beginPath();
    context.rect(split, 0, canvas.clientWidth, canvas.clientHeight);
    context.clip();
    context.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
    drawPicture(context, rightPicture, origin, view.zoom);
    context.restore();
    context.fillStyle = "#f0be50";
    context.fillRect(split - 1, 0, 2, canvas.clientHeight);
    context.fillRect(split - 5, canvas.clientHeight / 2 - 16, 10, 32);
  }
  if (viewer.pixel && view.zoom >= 4) {
    context.strokeStyle = "#f0be50";
    context.lineWidth = 2;
    context.strokeRect(origin.x + viewer.pixel.x * view.zoom, origin.y + viewer.pixel.y * view.zoom, view.zoom, view.zoom);
  }
}

function drawReadout() {
  const { x, y } = viewer.pixel ?? { x: -1, y: -1 };
  const expected = pixelAt(viewer.pictures.expected, x, y), actual = pixelAt(viewer.pictures.actual, x, y);
  if (!expected && !actual)
    return $("readout").replaceChildren("Point at a pixel for its RGBA. Scroll to zoom, and drag to move.");
  const parts = [element("span", "", `pixel ${x},${y}`)];
  for (const [name, color] of [["expected", expected], ["actual", actual]]) {
    if (!color) continue;
    const swatch = element("i", "", ""), part = element("span", "", `${name} ${color.join(" ")}`);
    swatch.style.background = `rgb(${color.slice(0, 3)})`;
    part.prepend(swatch);
    parts.push(part);
  }
  if (expected && actual) parts.push(element("span", "", `difference ${subtract(actual, expected).join(" ")}`));
  $("readout").replaceChildren(...parts);
}

function drawViewer() {
  const contents = viewer.pictures ? paneContents() : [[viewer.message]], canCompare = !!viewer.pictures?.difference;
  panes.forEach((pane, i) => {
    pane.figure.hidden = i >= contents.length;
    pane.caption.textContent = contents[i]?.[0] ?? "";
  });
  for (const button of $("modes").children) {
    button.setAttribute("aria-pressed", canCompare && button.dataset.mode === viewer.mode);
    button.disabled = !canCompare;
  }
  $("zoom-worst").disabled = !canCompare;
  $("alpha").setAttribute("aria-pressed", viewer.showsAlpha);
  $("swipe").hidden = !canCompare || viewer.mode !== "swipe";
  $("legend").hidden = !canCompare || !["side", "difference"].includes(viewer.mode);
  if (!viewer.pictures || !panes[0].canvas.clientWidth) {
    $("readout").replaceChildren();
    return contextOf(panes[0].canvas);
  }
  drawReadout();
  const view = currentView();
  $("zoom-fit").textContent = `${Math.round(view.zoom * 100)}%`;
  contents.forEach(([, picture, rightPicture], i) => drawPane(panes[i], picture, rightPicture, view));
}

function changeViewer(changes) {
  Object.assign(viewer, changes);
  drawViewer();
}

// Keeps the picture's point `anchor` where it is on the screen.
function zoomBy(factor, anchor) {
  if (!viewer.pictures) return;
  const view = currentView(), zoom = Math.min(MOST_ZOOM, Math.max(1 / 32, view.zoom * factor));
  const { x, y } = anchor ?? view, kept = view.zoom / zoom;
  changeViewer({ view: { x: x + (view.x - x) * kept, y: y + (view.y - y) * kept, zoom } });
}

function zoomStep(direction) {
  if (!viewer.pictures) return;
  const { zoom } = currentView(), power = Math.log2(zoom);
  zoomBy(2 ** (direction > 0 ? Math.floor(power + 1e-6) + 1 : Math.ceil(power - 1e-6) - 1) / zoom);
}

function zoomToWorst() {
  const pixel = viewer.pictures?.difference && findWorstPixel(viewer.pictures);
  if (pixel) changeViewer({ pixel, view: { x: pixel.x + 0.5, y: pixel.y + 0.5, zoom: 64 } });
}

function pointOf(event) {
  const view = currentView(), origin = originOn(event.target, view);
  return { x: (event.offsetX - origin.x) / view.zoom, y: (event.offsetY - origin.y) / view.zoom };
}

function isOnDivider(event) {
  return !$("swipe").hidden && Math.abs(event.offsetX - dividerOn(event.target)) <= DIVIDER_REACH;
}

for (const { canvas } of panes) {
  let dragged = null, dragsDivider = false;
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    dragsDivider = isOnDivider(event);
    dragged = viewer.pictures && pointOf(event);
  };
  canvas.onpointerup = canvas.onpointercancel = () => ([dragged, dragsDivider] = [null, false]);
  canvas.onpointermove = (event) => {
    if (!viewer.pictures) return;
    canvas.style.cursor = dragsDivider || isOnDivider(event) ? "ew-resize" : "";
    const point = pointOf(event), view = currentView();
    if (dragsDivider) $("swipe").value = event.offsetX / canvas.clientWidth;
    if (dragged && !dragsDivider)
      changeViewer({ view: { ...view, x: view.x + dragged.x - point.x, y: view.y + dragged.y - point.y } });
    else changeViewer({ pixel: { x: Math.floor(point.x), y: Math.floor(point.y) } });
  };
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    if (viewer.pictures) zoomBy(2 ** Math.max(-0.5, Math.min(0.5, -event.deltaY / 200)), pointOf(event));
  }, { passive: false });
}
for (const button of $("modes").children) button.onclick = () => changeViewer({ mode: button.dataset.mode });
$("swipe").oninput = drawViewer;
$("alpha").onclick = () => changeViewer({ showsAlpha: !viewer.showsAlpha });
$("zoom-in").onclick = () => zoomStep(1);
$("zoom-out").onclick = () => zoomStep(-1);
$("zoom-fit").onclick = () => changeViewer({ view: null });
$("zoom-worst").onclick = zoomToWorst;
new ResizeObserver(drawViewer).observe($("panes"));
setInterval(() => viewer.mode === "blink" && changeViewer({ blinkShowsActual: !viewer.blinkShowsActual }),
  BLINK_MILLISECONDS);
