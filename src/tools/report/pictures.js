// Loading a frame's pictures. A page that is opened as a file may not fetch, nor read the pixels of an <img>, but it
// may run a script: so each frame is a script that hands over its PNGs. They are decoded here, because a canvas
// would premultiply them and lose the very values that are being compared.

function picturesArrived(stem, pngs) {
  document.currentScript.arrived = { stem, pngs };
}

function paeth(left, up, corner) {
  const a = Math.abs(up - corner), b = Math.abs(left - corner), c = Math.abs(left + up - 2 * corner);
  return a <= b && a <= c ? left : b <= c ? up : corner;
}

// Takes what goldframe writes: eight bits, RGB or RGBA, not interlaced.
async function decodePng(base64) {
  const text = atob(base64), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const file = new DataView(bytes.buffer), chunks = [];
  const width = file.getUint32(16), height = file.getUint32(20), channels = bytes[25] === 6 ? 4 : 3;
  for (let at = 8; at < bytes.length; at += 12 + file.getUint32(at))
    if (text.startsWith("IDAT", at + 4)) chunks.push(bytes.subarray(at + 8, at + 8 + file.getUint32(at)));
  const inflated = new Blob(chunks).stream().pipeThrough(new DecompressionStream("deflate"));
  const rows = new Uint8Array(await new Response(inflated).arrayBuffer());
  if (rows.length !== height * (1 + width * channels)) throw new Error("the picture is cut short");

  const pixels = new Uint8Array(width * height * 4).fill(255), stride = width * 4;
  for (let y = 0, from = 0; y < height; y++) {
    const filter = rows[from++];
    for (let x = 0; x < width; x++) {
      for (let at = y * stride + x * 4, end = at + channels; at < end; at++) {
        const left = x ? pixels[at - 4] : 0, up = y ? pixels[at - stride] : 0;
        const guess = filter === 2 ? up : filter === 1 ? left : filter === 3 ? (left + up) >> 1
          : filter === 4 ? paeth(left, up, x && y ? pixels[at - stride - 4] : 0) : 0;
        pixels[at] = rows[from++] + guess;
      }
    }
  }
  return { width, height, pixels, canvases: {} };
}

// Gives {actual, expected, difference}; any may be missing, but not both of the first two.
async function loadPictures(files, frame) {
  if (!/^cases\/[\w-]+$/.test(files)) throw new Error("the report names no such folder");
  const stem = `${files}/${String(frame).padStart(4, "0")}`;
  const script = document.createElement("script");
  await new Promise((resolve, reject) => {
    script.onload = resolve;
    script.onerror = () => reject(new Error(`${stem}.js is missing; unpack the whole report, and open it from there`));
    script.src = `${stem}.js`;
    document.head.append(script);
  }).finally(() => script.remove());
  const pictures = {};
  try {
    for (const [key, png] of Object.entries(script.arrived.pngs)) pictures[key] = await decodePng(png);
    if (script.arrived.stem === stem && (pictures.actual || pictures.expected)) return pictures;
  } catch {}
  throw new Error(`${stem}.js is damaged; download or unpack the report again`);
}

function pixelAt(picture, x, y) {
  if (!picture || x < 0 || y < 0 || x >= picture.width || y >= picture.height) return null;
  const at = (y * picture.width + x) * 4;
  return Array.from(picture.pixels.subarray(at, at + 4));
}

// The picture as a screen shows it, which ignores alpha; or its alpha alone, as grey.
function canvasOf(picture, showsAlpha) {
  if (!picture.canvases[showsAlpha]) {
    const image = new ImageData(picture.width, picture.height), to = image.data, from = picture.pixels;
    to.set(from);
    for (let at = 0; at < to.length; at += 4) {
      if (showsAlpha) to[at] = to[at + 1] = to[at + 2] = from[at + 3];
      to[at + 3] = 255;
    }
    const canvas = Object.assign(document.createElement("canvas"), { width: picture.width, height: picture.height });
    canvas.getContext("2d").putImageData(image, 0, 0);
    picture.canvases[showsAlpha] = canvas;
  }
  return picture.canvases[showsAlpha];
}

// The difference picture is grey wherever the frame is right.
function isMarked(difference, x, y) {
  const mark = pixelAt(difference, x, y);
  return mark !== null && (mark[0] !== mark[1] || mark[1] !== mark[2]);
}

function findWorstPixel({ expected, actual, difference }) {
  let worst = null, largest = 0;
  for (let y = 0; y < Math.min(expected.height, actual.height); y++) {
    for (let x = 0; x < Math.min(expected.width, actual.width); x++) {
      const a = (y * actual.width + x) * 4, e = (y * expected.width + x) * 4;
      for (let channel = 0; channel < 4; channel++) {
        const off = Math.abs(actual.pixels[a + channel] - expected.pixels[e + channel]);
        if (off > largest && isMarked(difference, x, y)) [worst, largest] = [{ x, y }, off];
      }
    }
  }
  return worst;
}
