// Shows the tuner's state, and connects the buttons and keys to it.
import {amend, Panel} from './controls.js';
import {Dragging} from './dragging.js';
import {Tuner} from './tuner.js';
import {untuned} from './tuning.js';
import {ask, paint} from './views.js';

const CAPTION_HEIGHT = 36;
const MARGIN = 14;
const FADE_MS = 6000;
const $ = id => document.getElementById(id);

class Page {
  constructor(catalogue) {
    this.tuner = new Tuner(catalogue, this);
    this.panel = new Panel($('controls'), this.tuner, text => this.tell(text), (index, file) => this.drop(index, file));
    this.dragging = new Dragging($('surface'), $('handles'), this.tuner, this.panel);
    this.playing = null;
    this.note = {};
  }

  // A note fades. What is wrong with the scene stays until it is mended.
  tell(text, kind = 'bad') {
    clearTimeout(this.note.fading);
    const fade = () => (this.note.kind === 'good' && $('message').matches(':hover') ? this.tell(text, kind) : this.tell(''));
    this.note = text ? {text, kind, fading: setTimeout(fade, FADE_MS)} : {};
    this.showMessage();
  }

  showMessage() {
    const {tuned, pinned, reference} = this.tuner.views;
    const problem = tuned?.problem ?? (pinned?.problem && `The pinned values are bad: ${pinned.problem}`) ?? reference?.problem;
    const text = this.note.text ?? problem ?? '';
    amend($('message'), {textContent: text, hidden: !text, className: this.note.kind ?? 'bad'});
  }

  showBusy(isBusy) {
    $('stage').ariaBusy = isBusy;
  }

  showValues() {
    const {facts, pinned, history, tuned, overlay} = this.tuner;
    this.panel.show();
    const hints = this.dragging.refresh();
    if (facts.pictures.length) hints.push('drop in a picture of your own');
    amend($('hint'), {textContent: pinned ? 'tuned' : hints.join(' · ')});
    amend($('reset'), {disabled: !tuned.sets.length});
    amend($('undo'), {disabled: !history.can(-1)});
    amend($('redo'), {disabled: !history.can(1)});
    amend($('pin'), {ariaPressed: Boolean(pinned)});
    amend($('overlay'), {ariaPressed: overlay});
  }

  // Values that do not load have no picture and no texts, rather than those of other values.
  showViews() {
    const {views, facts} = this.tuner;
    for (const [id, view] of [['picture', views.tuned], ['pinned', views.pinned], ['reference', views.reference]]) {
      if (view?.pixels) paint($(id), view);
      amend($(id), {className: view?.pixels ? '' : 'void'});
    }
    for (const id of ['copy', 'save']) amend($(id), {disabled: Boolean(views.tuned.problem)});
    this.showMessage();
    this.showText();
    if (!facts) return;
    this.showFacts();
    this.fit();
    this.showValues();
  }

  showFacts() {
    const {title, engine, pixels, renderer, frame, frames, fps, references} = this.tuner.facts;
    const about = [pixels.join('×'), 'engine ' + engine, renderer];
    const number = String(frame).padStart(String(frames).length);
    amend(document, {title: `${title} · goldframe tune`});
    amend($('name'), {textContent: title});
    amend($('facts'), {textContent: about.join(' · ')});
    amend($('scrub'), {max: frames - 1, ...(this.playing || !this.tuner.isStale ? {value: frame} : {})});
    amend($('clock'), {textContent: `${number} / ${frames - 1}  ${(frame / fps).toFixed(2)} s`});
    const size = this.tuner.views.reference?.facts?.pixels.join('×');
    amend($('references'), {hidden: !references.length});
    amend($('reference-note'), {textContent: !size ? 'none for this frame' : size === about[0] ? '' : `stretched from ${size}`});
  }

  // At a whole multiple of the pixels where there is room, so that none is blurred.
  fit() {
    const count = this.tuner.pinned ? 2 : 1;
    const room = [($('stage').clientWidth - MARGIN) / count - MARGIN, $('stage').clientHeight - CAPTION_HEIGHT - MARGIN];
    amend($('pinned-figure'), {hidden: !this.tuner.pinned});
    for (const canvas of [$('picture'), $('pinned')]) {
      const most = Math.min(room[0] / canvas.width, room[1] / canvas.height) * devicePixelRatio;
      canvas.style.width = `${canvas.width * (most < 1 ? most : Math.floor(most)) / devicePixelRatio}px`;
      canvas.style.imageRendering = most < 1 ? 'auto' : 'pixelated';
    }
  }

  transitionLine() {
    const {name, keys} = this.tuner.transition();
    if (this.tuner.views.tuned.sets.some(([key]) => key.startsWith('/nodes'))) {
      return `// ${name} cannot take the tuned values, so here are its actions.\n`;
    }
    const isOld = this.tuner.facts.engine === '2.0.2';
    const values = Object.fromEntries(keys.map(key => [key.name, this.tuner.ownValue(key)]));
    const side = {TransitionFlipX: ['Right', 'Left'], TransitionFlipY: ['Up', 'Down']}[name]?.[Number(values.backward)];
    const way = !side ? values.backward :
        isOld ? `kOrientation${side}Over` : `TransitionScene::Orientation::${side.toUpperCase()}_OVER`;
    const director = isOld ? 'CCDirector::sharedDirector()' : 'Director::getInstance()';
    const seconds = `${values.duration}${Number.isInteger(values.duration) ? '.0' : ''}f`;
    const given = [seconds, 'next', ...(way === undefined ? [] : [way])].join(', ');
    return `${director}->replaceScene(${isOld ? 'CC' : ''}${name}::create(${given}));\n\n` +
        '// Or the same as actions:\n';
  }

  showText() {
    const {views, texts} = this.tuner;
    const kind = document.querySelector('[data-text][aria-pressed=true]').dataset.text;
    const isGood = views.tuned?.pixels && texts[kind];
    amend($('text'), {textContent: isGood ? (kind === 'cpp' && this.tuner.transition() ? this.transitionLine() : '') + texts[kind] : ''});
  }

  play(on) {
    const {tuner} = this;
    cancelAnimationFrame(this.playing);
    this.playing = null;
    $('play').textContent = on ? 'Pause' : 'Play';
    if (!on) return;
    const [first, started] = [tuner.frame, performance.now()];
    const tick = () => {
      const frame = (first + Math.floor((performance.now() - started) / 1000 * tuner.facts.fps)) % tuner.facts.frames;
      if (frame !== tuner.frame) tuner.seek(frame);
      this.playing = requestAnimationFrame(tick);
    };
    tick();
  }

  goTo(frame) {
    this.play(false);
    this.tuner.seek(frame);
  }

  step(frames) {
    this.goTo(Math.min(this.tuner.frame, this.tuner.facts.frames - 1) + frames);
  }

  nextReference() {
    const {references, frame, frames} = this.tuner.facts;
    const within = references.filter(number => number < frames);
    if (within.length) this.goTo(within.find(number => number > frame) ?? within[0]);
    else this.tell('The scene ends before the first reference frame.');
  }

  async drop(index, file) {
    await this.tuner.drop(index, file).then(() => this.tell(''), error =>
      this.tell(`${file.name}: ${file.size > 32 << 20 ? 'a picture may have 32 MB at most' : error.message}`));
  }

  async save() {
    $('save').disabled = true;
    await this.tuner.save().then(({folder, command}) => this.tell(`Saved in ${folder}. To check it: ${command}`, 'good'),
                                 error => this.tell(error.message));
    $('save').disabled = false;
  }

  async copy() {
    if (!this.playing) await this.tuner.working;
    await navigator.clipboard.writeText($('text').textContent).catch(error => this.tell(error.message));
  }
}

function connectButtons(page) {
  const {tuner} = page;
  $('play').onclick = () => page.play(!page.playing);
  $('back').onclick = () => page.step(-1);
  $('forward').onclick = () => page.step(1);
  $('scrub').oninput = () => page.goTo($('scrub').valueAsNumber);
  $('pin').onclick = () => tuner.pin(!tuner.pinned);
  $('swap').onclick = () => tuner.swap();
  $('undo').onclick = () => tuner.travel(-1);
  $('redo').onclick = () => tuner.travel(1);
  $('reset').onclick = () => tuner.edit(tuning => Object.assign(tuning, untuned()));
  $('save').onclick = () => page.save();
  $('copy').onclick = () => page.copy();
  $('message').ondblclick = () => page.tell('');
  $('overlay').onclick = () => {
    tuner.overlay = !tuner.overlay;
    tuner.want();
  };
  $('next-reference').onclick = () => page.nextReference();
  $('mix').oninput = () => ($('reference').style.opacity = $('mix').value);
  $('difference').onclick = () => ($('difference').ariaPressed = $('surface').classList.toggle('difference'));
  const tabs = document.querySelectorAll('[data-text]');
  for (const tab of tabs) {
    tab.onclick = () => {
      tabs.forEach(other => other.setAttribute('aria-pressed', other === tab));
      page.showText();
    };
  }
}

// The button that a key stands for. Enter, and not Space, presses the button that has the focus.
function buttonFor({key, target, ctrlKey, metaKey, altKey, shiftKey}) {
  if (ctrlKey || metaKey) return {z: shiftKey ? 'redo' : 'undo', y: 'redo'}[key.toLowerCase()];
  const hasOwnUse = target.matches('select, summary, textarea, input:not([type=range])') ||
      target.matches('input') && key.startsWith('Arrow');
  return !hasOwnUse && !altKey && {' ': 'play', ArrowLeft: 'back', ArrowRight: 'forward', g: 'overlay', p: 'pin'}[key];
}

function connectWindow(page) {
  onresize = () => page.fit();
  onpagehide = () => page.tuner.store();
  for (const name of ['change', 'pointerup', 'focusout']) addEventListener(name, () => (page.tuner.history.gesture = null));
  onkeydown = event => {
    const id = buttonFor(event);
    if (!id) return;
    event.preventDefault();
    $(id).click();
  };
  onkeyup = event => {
    if (buttonFor(event)) event.preventDefault();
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
    for (const [index, file] of [...event.dataTransfer.files].entries()) await page.drop(first + index, file);
  };
}

const page = new Page(await (await ask('catalogue')).json());
connectButtons(page);
connectWindow(page);
page.tuner.watch();
