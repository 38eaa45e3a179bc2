// Asking the server, which draws every pixel.
import {amend} from './controls.js';

const ROOM_TO_GROW = 4096;

export async function ask(url, body) {
  const response = await fetch(url, body === undefined ? {} : {method: 'POST', body}).catch(() => {
    throw new Error('goldframe tune is no longer running');
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

// Reads into `spare` if that has room. Fresh memory for each frame would cost the browser more than all its painting.
async function readBody(response, spare) {
  const size = response.headers.has('Content-Encoding') ? 0 : Number(response.headers.get('Content-Length'));
  let reader;
  try {
    reader = size && response.body.getReader({mode: 'byob'});
  } catch {
    // Not every browser has such a reader.
  }
  if (!reader) return new Uint8ClampedArray(await response.arrayBuffer());
  let buffer = spare?.byteLength > size ? spare : new ArrayBuffer(size + ROOM_TO_GROW);
  for (let at = 0; ;) {
    const {value, done} = await reader.read(new Uint8Array(buffer, at));
    if (done) return new Uint8ClampedArray(value.buffer, 0, at);
    buffer = value.buffer;
    at += value.length;
  }
}

// A view is a line of JSON, and then the pixels. It takes over the memory of `last`, an earlier one.
export async function fetchView(request, last) {
  const bytes = await readBody(await ask('view', JSON.stringify(request)), last?.pixels?.buffer);
  const end = bytes.indexOf(10);
  return {facts: JSON.parse(new TextDecoder().decode(bytes.subarray(0, end))), pixels: bytes.subarray(end + 1)};
}

export function paint(canvas, {facts, pixels}) {
  const [width, height] = facts.pixels;
  amend(canvas, {width, height});
  canvas.getContext('2d', {alpha: false}).putImageData(new ImageData(pixels, width, height), 0, 0);
}
