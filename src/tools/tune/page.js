// The page holds the tuned values; the server draws every pixel. Only one view is ever being fetched: changes that
// come meanwhile just mark it stale, so a fast drag builds no queue.
import {amend, Panel} from './controls.js';
import {Dragging} from './dragging.js';
import {changes, rebase, writePath} from './values.js';

const WATCH_MS = 300;
const ROOM_TO_GROW = 4096;
const CAPTION_HEIGHT = 36;
const MARGIN = 14;
const $ = id => document.getElementById(id);
const isPressed = button => button.getAttribute('aria-pressed') === 'true';

async function ask(url, body) {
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
async function fetchView(request, last) {
  const bytes = await readBody(await ask('view', JSON.stringify(request)), last?.pixels.buffer);
  const end = bytes.indexOf(10);
  return {facts: JSON.parse(new TextDecoder().decode(bytes.subarray(0, end))), pixels: bytes.subarray(end + 1)};
}

function paint(canvas, {facts, pixels}) {
  const [width, height] = facts.pixels;
  amend(canvas, {width, height});
  canvas.getContext('2d', {alpha: false}).putImageData(new ImageData(pixels, width, height), 0, 0);
}

function tell(text, kind = 'bad') {
  amend($('message'), {textContent: text, hidden: !text, className: kind});
}

class Tuner {
  constructor(catalogue) {
    this.catalogue = catalogue;
    this.own = {}; // values that decide the base itself: the engine, and a transition's keys
    this.base = null; // the scene with those alone
    this.scene = null; // as tuned
    this.facts = null;
    this.texts = {};
    this.pinned = null;
    this.frame = 0;
    this.playing = null;
    this.stale = {base: true, panel: true, texts: true, view: true};
    this.busy = false;
    this.views = []; // the last that were painted: the tuned one and the pinned one
    this.changedAt = -Infinity;
    this.panel = new Panel($('controls'), this);
    this.dragging = new Dragging($('surface'), $('handles'), this, this.panel);
  }

  transition() {
    return this.facts.kind === 'transition' && this.catalogue.transitions.find(({name}) => name === this.facts.name);
  }

  ownValue(key) {
    const typed = this.facts.overrides.findLast(text => text.toLowerCase().startsWith(key.name + '='));
    return this.own[key.name] ?? (typed ? JSON.parse(typed.slice(key.name.length + 1)) : key.default);
  }

  sets({own, base, scene} = this) {
    const pointers = changes(base, scene).map(([path, value]) => [path.map(step => '/' + step).join(''), value]);
    return [...Object.entries(own), ...pointers];
  }

  change(path, value) {
    writePath(this.scene, path, value);
    this.changedAt = performance.now();
    this.want('texts');
  }

  restructure(path, value) {
    this.change(path, value);
    this.panel.build();
  }

  changeOwn(name, value) {
    writePath(this.own, [name], value);
    this.want('base', ...(typeof value === 'number' ? [] : ['panel']));
  }

  seek(frame) {
    this.frame = (frame + this.facts.frames) % this.facts.frames;
    this.want();
  }

  async want(...parts) {
    for (const part of [...parts, 'view']) this.stale[part] = true;
    if (this.scene) this.showValues();
    if (this.busy) return;
    this.busy = $('stage').ariaBusy = true;
    while (this.stale.view) {
      try {
        await this.update();
        if ($('message').className === 'bad') tell('');
      } catch (error) {
        tell(error.message);
      }
    }
    this.busy = $('stage').ariaBusy = false;
  }

  async update() {
    const stale = this.stale;
    this.stale = {};
    try {
      if (stale.base) await this.fetchBase(stale.panel);
    } catch (error) {
      Object.assign(this.stale, {base: true, panel: true});
      throw error;
    }
    const request = {frame: this.frame, overlay: isPressed($('overlay'))};
    this.views = await Promise.all([
      fetchView({...request, sets: this.sets(), texts: Boolean(stale.texts || stale.base)}, this.views[0]),
      this.pinned && fetchView({...request, sets: this.sets(this.pinned)}, this.views[1]),
    ]);
    const [view, pinned] = this.views;
    this.facts = view.facts;
    if (view.facts.json) this.texts = view.facts;
    paint($('picture'), view);
    if (pinned) paint($('pinned'), pinned);
    this.fit();
    this.showFacts();
  }

  async fetchBase(rebuild) {
    const {facts} = await fetchView({sets: Object.entries(this.own), texts: true, pixels: false});
    const base = JSON.parse(facts.json);
    // An effect's first frame is flat, and would show nothing of what the sliders do.
    if (!this.base) this.frame = Math.floor((facts.frames - 1) * 0.28);
    Object.assign(this, {facts, base, scene: rebase(this.base ?? base, this.scene ?? base, base)});
    if (rebuild) this.panel.build();
  }

  showValues() {
    this.panel.refresh();
    const hints = this.dragging.refresh();
    if (this.facts.pictures.length) hints.push('drop in a picture of your own');
    amend($('hint'), {textContent: this.pinned ? 'tuned' : hints.join(' · ')});
    amend($('reset'), {disabled: !this.sets().length});
  }

  showFacts() {
    const {name, engine, pixels, renderer, frame, frames, fps} = this.facts;
    const about = [pixels.join('×'), 'engine ' + engine, renderer];
    const number = String(frame).padStart(String(frames).length);
    amend(document, {title: `${name} · goldframe tune`});
    amend($('name'), {textContent: name});
    amend($('facts'), {textContent: about.join(' · ')});
    amend($('scrub'), {max: frames - 1, ...(this.playing || !this.stale.view ? {value: frame} : {})});
    amend($('clock'), {textContent: `${number} / ${frames - 1}  ${(frame / fps).toFixed(2)} s`});
    this.showValues();
    this.showText();
  }

  // At a whole multiple of the pixels where there is room, so that none is blurred.
  fit() {
    const count = this.pinned ? 2 : 1;
    const room = [($('stage').clientWidth - MARGIN) / count - MARGIN, $('stage').clientHeight - CAPTION_HEIGHT - MARGIN];
    amend($('pinned-figure'), {hidden: !this.pinned});
    for (const canvas of [$('picture'), $('pinned')]) {
      const most = Math.min(room[0] / canvas.width, room[1] / canvas.height) * devicePixelRatio;
      canvas.style.width = `${canvas.width * (most < 1 ? most : Math.floor(most)) / devicePixelRatio}px`;
      canvas.style.imageRendering = most < 1 ? 'auto' : 'pixelated';
    }
  }

  transitionLine() {
    const {name, keys} = this.transition();
    const isOld = this.facts.engine === '2.0.2';
    const values = Object.fromEntries(keys.map(key => [key.name, this.ownValue(key)]));
    const side = {TransitionFlipX: ['Right', 'Left'], TransitionFlipY: ['Up', 'Down']}[name]?.[Number(values.backward)];
    const way = !side ? values.backward :
        isOld ? `kOrientation${side}Over` : `TransitionScene::Orientation::${side.toUpperCase()}_OVER`;
    const director = isOld ? 'CCDirector::sharedDirector()' : 'Director::getInstance()';
    const seconds = `${values.duration}${Number.isInteger(values.duration) ? '.0' : ''}f`;
    const given = [seconds, 'next', ...(way === undefined ? [] : [way])].join(', ');
    return `${director}->replaceScene(${isOld ? 'CC' : ''}${name}::create(${given}));\n\n` +
        '// The same as actions, for values that the class does not take:\n';
  }

  showText() {
    const kind = document.querySelector('[data-text][aria-pressed=true]').dataset.text;
    const text = (kind === 'cpp' && this.transition() ? this.transitionLine() : '') + (this.texts[kind] ?? '');
    amend($('text'), {textContent: text});
  }

  play(on) {
    cancelAnimationFrame(this.playing);
    this.playing = null;
    $('play').textContent = on ? 'Pause' : 'Play';
    if (!on) return;
    const [first, started] = [this.frame, performance.now()];
    const tick = () => {
      const frame = (first + Math.floor((performance.now() - started) / 1000 * this.facts.fps)) % this.facts.frames;
      if (frame !== this.frame) this.seek(frame);
      this.playing = requestAnimationFrame(tick);
    };
    tick();
  }

  goTo(frame) {
    this.play(false);
    this.seek(frame);
  }

  step(frames) {
    this.goTo(Math.min(this.frame, this.facts.frames - 1) + frames);
  }

  // Pins what is being tuned, and goes on with `next`, if that is given.
  pin(on, next) {
    this.pinned = on ? structuredClone({own: this.own, base: this.base, scene: this.scene}) : null;
    $('pin').setAttribute('aria-pressed', on);
    if (next) this.restore(next);
    else this.want();
  }

  restore(values) {
    Object.assign(this, values);
    this.panel.build();
    this.want('base', 'panel');
  }

  async drop(index, file) {
    try {
      this.revision = await (await ask(`picture?index=${index}`, file)).json();
      this.want('base', 'panel');
    } catch (error) {
      tell(`${file.name}: ${file.size > 32 << 20 ? 'a picture may have 32 MB at most' : error.message}`);
    }
  }

  async save() {
    $('save').disabled = true;
    try {
      const {folder, command} = await (await ask('save', JSON.stringify({sets: this.sets()}))).json();
      tell(`Saved in ${folder}. To check it: ${command}`, 'good');
    } catch (error) {
      tell(error.message);
    }
    $('save').disabled = false;
  }

  // Asking would slow a drag, so it waits until that is over.
  async watch() {
    try {
      const isDragging = performance.now() - this.changedAt < WATCH_MS;
      const revision = isDragging ? this.revision : await (await ask('revision')).json();
      if (revision !== this.revision) this.want('base', 'panel');
      this.revision = revision;
    } catch (error) {
      this.revision = null;
      tell(error.message);
    }
    setTimeout(() => this.watch(), WATCH_MS);
  }
}

function connectButtons(tuner) {
  $('play').onclick = () => tuner.play(!tuner.playing);
  $('back').onclick = () => tuner.step(-1);
  $('forward').onclick = () => tuner.step(1);
  $('scrub').oninput = () => tuner.goTo($('scrub').valueAsNumber);
  $('pin').onclick = () => tuner.pin(!tuner.pinned);
  $('swap').onclick = () => tuner.pin(true, tuner.pinned);
  $('reset').onclick = () => tuner.restore({own: {}, scene: structuredClone(tuner.base)});
  $('save').onclick = () => tuner.save();
  $('copy').onclick = () => navigator.clipboard.writeText($('text').textContent).catch(error => tell(error.message));
  $('message').ondblclick = () => tell('');
  $('overlay').onclick = () => {
    $('overlay').setAttribute('aria-pressed', !isPressed($('overlay')));
    tuner.want();
  };
  const tabs = document.querySelectorAll('[data-text]');
  for (const tab of tabs) {
    tab.onclick = () => {
      tabs.forEach(other => other.setAttribute('aria-pressed', other === tab));
      tuner.showText();
    };
  }
}

function connectWindow(tuner) {
  onresize = () => tuner.fit();
  onkeydown = event => {
    const id = {' ': 'play', ArrowLeft: 'back', ArrowRight: 'forward', g: 'overlay', p: 'pin'}[event.key];
    const hasOwnUse = event.target.matches('select, summary, input:not([type=range])') ||
        event.target.matches(event.key === ' ' ? 'button' : 'input') && !/^\w$/.test(event.key);
    if (!id || hasOwnUse || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    $(id).click();
  };
  ondragover = event => {
    event.preventDefault();
    $('stage').classList.add('dropping');
  };
  ondragleave = () => $('stage').classList.remove('dropping');
  // On a picture's row it replaces that one; anywhere else, the first, and a second file the second.
  ondrop = async event => {
    event.preventDefault();
    $('stage').classList.remove('dropping');
    const first = Number(event.target.closest('[data-picture]')?.dataset.picture ?? 0);
    for (const [index, file] of [...event.dataTransfer.files].entries()) await tuner.drop(first + index, file);
  };
}

const tuner = new Tuner(await (await ask('catalogue')).json());
connectButtons(tuner);
connectWindow(tuner);
tuner.watch();
