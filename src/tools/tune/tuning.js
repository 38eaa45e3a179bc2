// A tuning is all that the user has chosen, and holds no index into the scene:
//   own     the values that decide the base itself: the engine, and a transition's keys
//   edits   for each id, {values, type, ease}. A null in a list of numbers leaves that one as the base has it.
// The base is the scene with `own` alone. Everything on the page is made from `apply(base, tuning)`.
import {pointerOf} from './identity.js';
import {changes, isObject, keyIn, read, same, typeOf} from './values.js';

export const NO_EASE = 'no ease';
const MOST_STEPS = 200;
const KEPT_BY_EFFECT = ['duration', 'tag', 'reverse'];
const KEPT_BY_EASE = ['rate', 'tag', 'reverse', 'action'];
const NEEDED_BY_EASE = {rate: 2, controls: [0, 0, 1, 1]};

export const untuned = () => ({own: {}, edits: {}});
export const defaultOf = (key, size) => (key?.default === 'centre' ? size.map(side => side / 2) : key?.default);

const isNumbers = value => Array.isArray(value) && value.every(part => typeof part === 'number' || part === null);
const partOf = (value, index) => (Array.isArray(value) ? value[index] : value ?? 0);
const keyOf = (catalogue, type, name) => [...type?.keys ?? [], ...catalogue.common_keys].find(key => key.name === name);
const keptBy = type => (type.family === 'ease' ? KEPT_BY_EASE : KEPT_BY_EFFECT);

// Returns the tuned scene; the sets that make it; and for each of its objects {id, untuned, ease}, where `ease` says
// which member of which edit its list of eases changes.
export function apply(catalogue, base, {own, edits}) {
  const origins = new Map();
  const named = name => typeOf(catalogue, {type: name});

  function withValues(object, id, type, ease) {
    const made = {...object};
    for (const [name, value] of Object.entries(edits[id]?.values ?? {})) {
      const key = keyOf(catalogue, type, name);
      if (type && !key) continue;
      const under = read(object, name) ?? defaultOf(key, base.facts.size);
      made[keyIn(made, name)] = isNumbers(value) ? value.map((part, index) => part ?? partOf(under, index)) : value;
    }
    origins.set(made, {id, untuned: object, ease});
    return made;
  }

  function asType(action, type) {
    const made = {type: type.name};
    for (const {name} of [...type.keys, ...catalogue.common_keys]) {
      const kept = keptBy(type).includes(name) ? read(action, name) : undefined;
      const value = kept ?? (type.family === 'ease' ? NEEDED_BY_EASE[name] : undefined);
      if (value !== undefined) made[name] = value;
    }
    return made;
  }

  function withInner(holder, path, type) {
    const made = {...holder};
    for (const [key, make] of [['nodes', plain], ['children', plain], ['events', plain], ['actions', action]]) {
      const list = read(holder, key);
      if (list) made[keyIn(made, key)] = list.map((item, index) => make(item, [...path, key, index], type));
    }
    if (isObject(read(holder, 'action'))) made[keyIn(made, 'action')] = action(read(holder, 'action'), [...path, 'action'], type);
    return made;
  }

  function plain(object, path) {
    return withValues(withInner(object, path), base.ids.get(pointerOf(path)) ?? '');
  }

  // Events find an action by the tag of its outermost part, so that goes with an ease that comes or goes.
  function action(given, path, parent) {
    const id = base.ids.get(pointerOf(path));
    const edit = edits[id] ?? {};
    const was = typeOf(catalogue, given);
    const type = named(edit.type) ?? was;
    const object = withInner(given, path, type);
    const isEase = type?.family === 'ease';
    if (isEase && edit.type === NO_EASE) {
      const inner = read(object, 'action');
      if (read(object, 'tag') !== undefined) inner[keyIn(inner, 'tag')] = edits[origins.get(inner).id]?.values?.tag ?? read(object, 'tag');
      origins.get(inner).ease ??= [id, 'type'];
      return inner;
    }
    const takesEase = !isEase && !['ease', 'amplitude wrapper'].includes(parent?.family);
    const ease = takesEase && named(edit.ease);
    const made = withValues(type === was ? object : asType(object, type), id, type,
                            isEase ? [id, 'type'] : takesEase && !ease ? [id, 'ease'] : undefined);
    if (!ease) return made;
    return withValues(asType({tag: read(made, 'tag'), action: made}, ease), id + ' ease', ease, [id, 'ease']);
  }

  const scene = plain(base.scene, []);
  const pointers = changes(base.scene, scene).map(([path, value]) => [pointerOf(path), value]);
  return {scene, origins, sets: [...Object.entries(own), ...pointers]};
}

const editOf = (tuning, id) => (tuning.edits[id] ??= {values: {}});

// Of a list of numbers, only those that differ from `shown` become tuned. Undefined gives the key back to the base.
export function setValue(tuning, id, name, value, shown) {
  const {values} = editOf(tuning, id);
  if (value === undefined) delete values[name];
  else if (!isNumbers(value) || !isNumbers(shown)) values[name] = value;
  else values[name] = value.map((part, index) => (part === shown[index] ? values[name]?.[index] ?? null : part));
}

// Another effect starts from its own defaults.
export function setEffect(tuning, id, name) {
  const edit = editOf(tuning, id);
  edit.type = name;
  edit.values = Object.fromEntries(Object.entries(edit.values).filter(([key]) => KEPT_BY_EFFECT.includes(key)));
}

export function setEase(tuning, [id, member], name) {
  editOf(tuning, id)[member] = name;
}

// A transition's key takes over from the same key of the actions that it is made of.
export function setOwn(tuning, name, value) {
  if (value === undefined) delete tuning.own[name];
  else tuning.own[name] = value;
  for (const edit of Object.values(tuning.edits)) delete edit.values[name];
}

// Where the file has changed the very number that was tuned, the file is the later word.
export function yieldTo(tuning, survivors, catalogue, size) {
  for (const [id, before, after] of survivors) {
    const values = tuning.edits[id]?.values ?? {};
    for (const [name, value] of Object.entries(values)) {
      const fallback = defaultOf(keyOf(catalogue, typeOf(catalogue, after), name), size);
      const [was, is] = [before, after].map(object => read(object, name) ?? fallback);
      if (isNumbers(value)) values[name] = value.map((part, at) => (partOf(was, at) === partOf(is, at) ? part : null));
      if (isNumbers(value) ? values[name].every(part => part === null) : !same(was, is)) delete values[name];
    }
  }
}

// Tunings, for undo and redo. The changes of one gesture, such as a drag, make one step.
export class History {
  constructor({steps, at} = {steps: [untuned()], at: 0}) {
    Object.assign(this, {steps, at, gesture: null});
  }

  get now() {
    return this.steps[this.at];
  }

  change(edit, gesture = null) {
    const next = structuredClone(this.now);
    edit(next);
    if (same(next, this.now)) return;
    const kept = this.steps.slice(0, gesture && gesture === this.gesture ? this.at : this.at + 1);
    this.steps = [...kept.slice(1 - MOST_STEPS), next];
    this.at = this.steps.length - 1;
    this.gesture = gesture;
  }

  can(by) {
    return this.at + by in this.steps;
  }

  move(by) {
    if (this.can(by)) this.at += by;
    this.gesture = null;
  }
}
