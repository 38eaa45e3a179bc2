// The tuning page of a game or a GL trace: a slider for each number of each uniform that the frame's draws read.
const $ = id => document.getElementById(id);
const MOST_SHOWN = 4;

// The frame and the tuned values live in the address, so that a reload keeps them. A null is the game's own number.
const address = new URLSearchParams(location.hash.slice(1));
let frame = address.has('frame') ? Number(address.get('frame')) : undefined;
address.delete('frame');
const tuned = new Map([...address].map(([name, text]) => [name, text.split(',').map(n => n === '' ? null : +n)]));

const cards = new Map();
let isDrawing = false;
let isStale = false;

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function say(text) {
  $('message').textContent = text;
  $('message').hidden = !text;
}

function tune(name, count, index, number) {
  const values = tuned.get(name) ?? Array(count).fill(null);
  values[index] = number;
  if (values.some(value => value !== null)) tuned.set(name, values);
  else tuned.delete(name);
  draw();
}

function rangeAround(type, value) {
  if (type === 'bool') return {min: 0, max: 1, step: 1};
  const reach = Math.max(2 * Math.abs(value), type === 'int' ? 10 : 1);
  const max = type === 'float' && value >= 0 && value <= 1 ? 1 : reach;
  return {min: value < 0 ? -reach : 0, max, step: type === 'int' ? 1 : 'any'};
}

function makeRow({name, type}, count, index) {
  const label = count === 1 ? 'value' : count <= MOST_SHOWN ? 'xyzw'[index] : String(index);
  const slider = make('input', {type: 'range', ariaLabel: `${name} ${label}`});
  const field = make('input', {type: 'number', step: 'any', ariaLabel: slider.ariaLabel});
  const row = make('div', {className: 'row'}, make('span', {}, label), slider, field);
  row.dataset.key = `${name}/${index}`;
  slider.oninput = () => {
    field.value = Number(Number(slider.value).toPrecision(5));
    tune(name, count, index, field.valueAsNumber);
  };
  field.onchange = () => {
    if (field.validity.badInput) say(`${name}: that is not a number`);
    else tune(name, count, index, field.value === '' ? null : field.valueAsNumber);
  };
  const show = own => {
    const value = tuned.get(name)?.[index] ?? Number(own);
    if (!slider.max || value < Number(slider.min) || value > Number(slider.max)) {
      Object.assign(slider, rangeAround(type, value));
    }
    slider.value = value;
    if (document.activeElement !== field || field.value === '') field.value = value;
    row.classList.toggle('changed', (tuned.get(name)?.[index] ?? null) !== null);
  };
  return {row, show};
}

function makeCard(uniform, count) {
  const rows = Array.from({length: count}, (_, index) => makeRow(uniform, count, index));
  const card = make('details', {className: 'card', open: count <= MOST_SHOWN}, make('summary', {}, uniform.name),
                    ...rows.map(each => each.row));
  $('controls').append(card);
  return {card, rows};
}

function showUniforms(uniforms) {
  for (const {card} of cards.values()) card.hidden = true;
  for (const uniform of uniforms) {
    const values = [uniform.value].flat();
    const key = `${uniform.name}/${values.length}`;
    if (!cards.has(key)) cards.set(key, makeCard(uniform, values.length));
    const {card, rows} = cards.get(key);
    card.hidden = false;
    rows.forEach((row, index) => row.show(values[index]));
  }
}

function showPicture(view, pixels) {
  const canvas = Object.assign($('picture'), {width: view.width, height: view.height});
  canvas.getContext('2d').putImageData(new ImageData(pixels, view.width, view.height), 0, 0);
  fitPicture();
}

function fitPicture() {
  const {clientWidth, clientHeight} = $('stage');
  const canvas = $('picture');
  const scale = Math.min(1, (clientWidth - 16) / canvas.width, (clientHeight - 52) / canvas.height);
  canvas.style.width = `${canvas.width * scale}px`;
}

async function fetchView() {
  const sets = [...tuned].map(([name, values]) => `uniform.${name}=${JSON.stringify(values.length > 1 ? values : values[0])}`);
  const answer = await fetch('view', {method: 'POST', body: JSON.stringify({frame, sets})});
  if (!answer.ok) throw new Error(await answer.text());
  const bytes = new Uint8ClampedArray(await answer.arrayBuffer());
  const end = bytes.indexOf(10);
  const view = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  frame ??= view.frame;
  showPicture(view, bytes.slice(end + 1));
  showUniforms(view.uniforms);
  Object.assign($('scrub'), {max: view.frames - 1, value: frame});
  $('name').textContent = view.name;
  $('facts').textContent = `${view.width}×${view.height}, ${view.frames} frames`;
  $('clock').textContent = `frame ${view.frame}`;
  $('text').textContent = `${view.command} --frames ${view.frame} -o frame.png`;
}

// A change plays the game again up to the frame, so changes that come meanwhile are drawn as one.
async function draw() {
  isStale = true;
  if (isDrawing) return;
  isDrawing = true;
  $('stage').ariaBusy = 'true';
  $('hint').textContent = 'drawing…';
  while (isStale) {
    isStale = false;
    const kept = [...tuned].map(([name, values]) => [name, values.join()]);
    history.replaceState(null, '', `#${new URLSearchParams(frame === undefined ? kept : [['frame', frame], ...kept])}`);
    await fetchView().then(() => say(''), error => say(error.message));
  }
  isDrawing = false;
  $('hint').textContent = '';
  $('stage').ariaBusy = 'false';
}

// The markup is a scene's page, less what only a scene has.
for (const element of document.querySelectorAll('[data-scene]')) element.remove();
$('copy').before(make('span', {className: 'quiet'}, 'The command that draws this frame'));

$('scrub').oninput = () => {
  frame = $('scrub').valueAsNumber;
  draw();
};
$('reset').onclick = () => {
  tuned.clear();
  draw();
};
$('copy').onclick = () => navigator.clipboard.writeText($('text').textContent);
window.onresize = fitPicture;
draw();
