// The page's state. The user changes only the tuning; the panel, the picture and the texts all follow from that and the
// base. Only one view is ever being fetched: changes that come meanwhile just mark it stale, so a drag builds no queue.
import {identifyFile, identifyTemplate} from './identity.js';
import {apply, History, setValue, yieldTo} from './tuning.js';
import {read, readPath} from './values.js';
import {ask, fetchView} from './views.js';

const WATCH_MS = 300;
const MOST_BASES = 4;
const STORE = 'goldframe tune';

// A port has one server at a time, so one entry is enough. What an earlier server left is not for this scene.
function recall() {
  try {
    const stored = JSON.parse(localStorage.getItem(STORE));
    return stored?.address === location.pathname ? stored : {};
  } catch {
    return {};
  }
}

export class Tuner {
  // `page` is told to `showValues` at once when they change, and to `showViews` when those have come.
  constructor(catalogue, page) {
    const {history, pinned = null, known, frame} = recall();
    Object.assign(this, {catalogue, page, pinned, known, frame, history: new History(history)});
    this.bases = new Map(); // by their `own`
    this.base = null; // the last that loaded
    this.tuned = null; // what `apply` makes of it
    this.facts = null;
    this.views = {}; // tuned, pinned and reference: each {facts, pixels} or {problem}
    this.texts = {};
    this.overlay = false;
    this.working = null;
    this.isStale = false;
    this.changedAt = -Infinity;
  }

  get tuning() {
    return this.history.now;
  }

  get scene() {
    return this.tuned.scene;
  }

  store() {
    const {history, pinned, known, frame} = this;
    try {
      localStorage.setItem(STORE, JSON.stringify({address: location.pathname, history, pinned, known, frame}));
    } catch (error) {
      this.page.tell(`The browser will not keep these values through a reload: ${error.message}`);
    }
  }

  transition() {
    return this.facts.kind === 'transition' && this.catalogue.transitions.find(({name}) => name === this.facts.name);
  }

  ownValue(key) {
    const typed = this.facts.overrides.findLast(text => text.toLowerCase().startsWith(key.name + '='))?.slice(key.name.length + 1);
    const given = typed === undefined ? key.default : key.kind === 'boolean' ? /true/i.test(typed) : Number(typed);
    return this.tuning.own[key.name] ?? given;
  }

  originOf(path) {
    return this.tuned.origins.get(readPath(this.scene, path));
  }

  edit(change, gesture) {
    this.history.change(change, gesture);
    this.changedAt = performance.now();
    this.want();
  }

  change(path, value, gesture, shown = readPath(this.scene, path)) {
    const {id} = this.originOf(path.slice(0, -1));
    this.edit(tuning => setValue(tuning, id, path.at(-1), value, shown), gesture);
  }

  untunedValue(path) {
    return read(this.originOf(path.slice(0, -1)).untuned, path.at(-1));
  }

  travel(by) {
    this.history.move(by);
    this.want();
  }

  pin(on) {
    this.pinned = on ? structuredClone(this.tuning) : null;
    this.want();
  }

  swap() {
    const {pinned} = this;
    this.pinned = structuredClone(this.tuning);
    this.edit(tuning => Object.assign(tuning, pinned));
  }

  seek(frame) {
    this.frame = (frame + this.facts.frames) % this.facts.frames;
    this.want();
  }

  derive() {
    if (!this.base) return;
    this.tuned = apply(this.catalogue, this.base, this.tuning);
    this.page.showValues();
  }

  want() {
    this.isStale = true;
    this.derive();
    this.working ??= this.work();
  }

  async work() {
    this.page.showBusy(true);
    while (this.isStale) {
      this.isStale = false;
      await this.update();
    }
    this.working = null;
    this.page.showBusy(false);
    clearTimeout(this.storing);
    this.storing = setTimeout(() => this.store(), WATCH_MS);
  }

  async baseFor(own) {
    const name = JSON.stringify(own);
    const {bases} = this;
    if (bases.has(name)) return bases.get(name);
    const {facts} = await fetchView({sets: Object.entries(own), texts: true, pixels: false});
    const base = {facts, scene: JSON.parse(facts.json)};
    if (facts.kind === 'file') {
      const {ids, survivors, known} = identifyFile(this.catalogue, base.scene, this.known);
      this.history.change(tuning => yieldTo(tuning, survivors, this.catalogue, facts.size));
      this.known = known;
      base.ids = ids;
    } else {
      base.ids = identifyTemplate(this.catalogue, base.scene);
    }
    if (bases.size === MOST_BASES) bases.delete(bases.keys().next().value);
    bases.set(name, base);
    return base;
  }

  async viewOf(base, tuning, last, texts) {
    const {sets} = apply(this.catalogue, base, tuning);
    const name = JSON.stringify([base.facts.revision, sets]);
    const request = {frame: this.frame, overlay: this.overlay, sets, texts: texts && name !== this.texts.of};
    const view = await fetchView(request, last);
    if (request.texts) this.texts = {...view.facts, of: name};
    return {...view, sets, isOutdated: view.facts.revision !== base.facts.revision};
  }

  adopt(base) {
    if (base === this.base) return;
    // An effect's first frame is flat, and would show nothing of what the sliders do.
    this.frame ??= Math.floor((base.facts.frames - 1) * 0.28);
    Object.assign(this, {base, facts: base.facts});
    this.derive();
  }

  async tunedView() {
    // A stored `own` may be bad, and there must be a panel to mend it in.
    if (!this.base) this.adopt(await this.baseFor({}));
    const {own} = this.tuning;
    const base = await this.baseFor(own);
    this.adopt(base);
    return this.viewOf(base, {own, edits: this.tuning.edits}, this.views.tuned, true);
  }

  async update() {
    const problem = error => ({problem: error.message});
    const tuned = await this.tunedView().catch(problem);
    const {pinned: tuning} = this;
    const pinned = tuning && await this.baseFor(tuning.own).then(base => this.viewOf(base, tuning, this.views.pinned)).catch(problem);
    const reference = tuned.facts?.references.includes(tuned.facts.frame) &&
        await fetchView({reference: tuned.facts.frame}, this.views.reference).catch(problem);
    this.views = {tuned, pinned, reference};
    // The files changed after the base was fetched, so the sets may have gone to the wrong places.
    if (tuned.isOutdated || pinned?.isOutdated) {
      this.texts = {};
      return this.reload();
    }
    this.facts = tuned.facts ?? this.facts;
    this.page.showViews();
  }

  reload() {
    this.bases = new Map();
    this.want();
  }

  async drop(index, file) {
    await ask(`picture?index=${index}`, file);
    this.reload();
  }

  async save() {
    await this.working;
    const {sets, facts, problem} = this.views.tuned;
    if (problem) throw new Error(problem);
    return (await ask('save', JSON.stringify({sets, revision: facts.revision}))).json();
  }

  // Asking would slow a drag, so it waits until that is over.
  async watch() {
    try {
      const isDragging = performance.now() - this.changedAt < WATCH_MS;
      const revision = isDragging ? this.revision : await (await ask('revision')).json();
      if (revision !== this.revision) {
        this.catalogue = await (await ask('catalogue')).json(); // a rebuilt plugin may have other keys
        this.reload();
      }
      this.revision = revision;
    } catch {
      if (this.revision !== null) this.reload();
      this.revision = null;
    }
    setTimeout(() => this.watch(), WATCH_MS);
  }
}
