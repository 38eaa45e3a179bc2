// The panel: a card for each action, with a row for each of its keys, all made from the catalogue.
import {defaultOf, NO_EASE, setEase, setEffect, setOwn} from './tuning.js';
import {actionsIn, nodesOf, read, readPath, same, typeOf} from './values.js';

const SCENE_KEYS = [
  {name: 'projection', kind: 'word', words: ['3d', '2d'], default: '3d', help: "the director's projection"},
  {name: 'depth_test', kind: 'boolean', default: false, help: 'for sprites, colour layers and grids'},
];
const CASCADE_KEYS = [
  {name: 'cascade_opacity', kind: 'boolean', default: false, help: "its opacity multiplies its children's"},
  {name: 'cascade_color', kind: 'boolean', default: false, help: "its colour multiplies its children's"},
];
const ENGINE_KEY = {name: 'engine', kind: 'word', words: ['2.0.2', '3.17', '4.0', 'axmol-2'], help: 'whose behaviour to follow'};
const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const START_OF_NUMBER = /^[-+]?\.?$|^[-+]?[\d.]+e[-+]?$/i;
const UNTIMED = ['RepeatForever', 'Speed', 'Follow'];
const PART_NAMES = {
  grid: ['columns', 'rows'],
  color: ['red', 'green', 'blue'],
  rect: ['x', 'y', 'width', 'height'],
  controls: ['start', 'first', 'second', 'end'],
};

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Writes only what differs: any write makes the browser lay out and paint again.
export function amend(target, properties) {
  for (const [name, value] of Object.entries(properties)) {
    if (String(target[name]) !== String(value)) target[name] = value;
  }
}

function choice(words, value, onChoose, title = '') {
  const select = element('select', {title}, ...words.map(word => new Option(word)));
  select.value = value;
  select.onchange = () => onChoose(select.value);
  return select;
}

// Writes a value to its field when the value changes, and so leaves alone what is being typed.
function follower(field, get) {
  let shown;
  return () => {
    if (get() !== shown) amend(field, {value: shown = get()});
  };
}

function faultOf(text, isWhole) {
  if (!NUMBER.test(text)) return text.includes(',') ? 'has a comma: use a point for decimals, and nothing between thousands' : 'is not a number';
  if (!Number.isFinite(Math.fround(Number(text)))) return 'is too large';
  return isWhole && !Number.isInteger(Number(text)) ? 'is not a whole number' : null;
}

// A cell is one value: {id, get, set, changed}.
export class Panel {
  constructor(root, tuner, tell, onPicture) {
    Object.assign(this, {root, tuner, tell, onPicture, shape: null, catalogue: null});
    this.rows = [];
    this.centres = []; // the points that can be dragged: {point, radius}, both cells
  }

  // Controls are made again only when other ones are needed, so that none is taken from under the user's hand.
  show() {
    const {catalogue, facts, tuned} = this.tuner;
    const parts = [...tuned.origins].map(([object, {id, ease}]) => [
      id, ease, ...['type', 'name', 'node', 'frame'].map(key => read(object, key)),
      ...['points', 'children', 'actions'].map(key => read(object, key)?.length),
    ]);
    const shape = JSON.stringify([parts, facts.pictures, facts.size, this.engineCell().get()]);
    if (shape !== this.shape || catalogue !== this.catalogue) this.build();
    Object.assign(this, {shape, catalogue});
    this.rows.forEach(update => update());
  }

  build() {
    const controls = () => [...this.root.querySelectorAll('input, select, textarea')];
    const nameOf = control => [control.closest('[data-key]')?.dataset.key, control.dataset.ease, control.dataset.effect, control.type].join();
    const focused = this.root.contains(document.activeElement) && nameOf(document.activeElement);
    const {scene, facts} = this.tuner;
    const scrolled = this.root.scrollTop;
    this.rows = [];
    this.centres = [];
    // Taking away a field that is being typed in would make it report a change, to a scene that it no longer fits.
    controls().forEach(control => (control.onchange = control.onblur = null));
    this.root.replaceChildren();
    const transition = this.tuner.transition();
    if (transition) {
      this.section(transition.name, this.card(transition.keys.flatMap(key => this.keyRows(key, this.ownCell(key)))));
    }
    for (const {path, node} of nodesOf(scene)) {
      const name = read(node, 'name') ?? '/' + path.join('/');
      this.section(name, ...actionsIn(node, path).map(at => this.actionCard(at)), ...this.cascadeCards(node, path));
    }
    (read(scene, 'events') ?? []).forEach((event, index) => {
      const title = `${read(event, 'node')}, from frame ${read(event, 'frame')}`;
      this.section(title, ...actionsIn(event, ['events', index]).map(at => this.actionCard(at)));
    });
    this.section('Scene', this.card([
      ...(facts.engine_is_fixed ? [] : this.keyRows(ENGINE_KEY, this.engineCell())),
      ...SCENE_KEYS.flatMap(key => this.keyRows(key, this.sceneCell([key.name], key))),
      ...facts.pictures.map((name, index) => this.pictureRow(name, index)),
    ]));
    this.root.scrollTop = scrolled;
    controls().find(control => nameOf(control) === focused)?.focus({preventScroll: true});
  }

  section(title, ...cards) {
    if (cards.length) this.root.append(element('h2', {}, title), ...cards);
  }

  card(children) {
    return element('div', {className: 'card'}, ...children);
  }

  sceneCell(path, key) {
    const {tuner} = this;
    const fallback = () => defaultOf(key, tuner.facts.size);
    const id = '/' + path.join('/');
    const get = () => readPath(tuner.scene, path) ?? fallback();
    return {
      id,
      get,
      set: value => tuner.change(path, value, id, get()),
      changed: () => !same(get(), tuner.untunedValue(path) ?? fallback()),
    };
  }

  ownCell(key) {
    const {tuner} = this;
    return {
      id: key.name,
      get: () => tuner.ownValue(key),
      set: value => tuner.edit(tuning => setOwn(tuning, key.name, value), key.name),
      changed: () => key.name in tuner.tuning.own,
    };
  }

  engineCell() {
    return {...this.ownCell({name: '/engine'}), get: () => this.tuner.tuning.own['/engine'] ?? this.tuner.base.facts.engine};
  }

  // Only a group has anything to pass on, and 2.0.2 cannot.
  cascadeCards(node, path) {
    if (!read(node, 'children')?.length || this.engineCell().get() === '2.0.2') return [];
    return [this.card(CASCADE_KEYS.flatMap(key => this.keyRows(key, this.sceneCell([...path, key.name], key))))];
  }

  actionCard(path) {
    const {catalogue, scene} = this.tuner;
    const action = readPath(scene, path);
    const type = typeOf(catalogue, action);
    if (!type) return ''; // a rebuilt plugin has dropped it
    const cell = key => this.sceneCell([...path, key.name], key);
    const named = name => type.keys.find(key => key.name === name);
    const centre = type.keys.find(key => key.count === 2 && /^(position|centre|center)$/i.test(key.name));
    if (type.family === 'effect' && centre) {
      this.centres.push({point: cell(centre), radius: named('radius')?.count === 1 && cell(named('radius'))});
    }
    const common = catalogue.common_keys.flatMap(key => this.keyRows(key, cell(key)));
    const open = catalogue.common_keys.some(key => read(action, key.name) !== undefined);
    return this.card([
      element('div', {className: 'title'}, this.typeName(path, type), this.easePicker(path, type) ?? ''),
      ...type.keys.flatMap(key => this.keyRows({...key, plugin: type.plugin}, cell(key))),
      element('details', {open}, element('summary', {}, catalogue.common_keys.map(key => key.name).join(', ')), ...common),
      ...actionsIn(action, path).map(at => this.actionCard(at)),
    ]);
  }

  typeName(path, type) {
    const {tuner} = this;
    if (type.family !== 'effect') return element('span', {title: type.summary}, type.name);
    const names = tuner.catalogue.actions.filter(other => other.family === 'effect').map(other => other.name);
    const {id} = tuner.originOf(path);
    const picker = choice(names, type.name, name => tuner.edit(tuning => setEffect(tuning, id, name)), type.summary);
    picker.dataset.effect = '/' + path.join('/');
    return picker;
  }

  easePicker(path, type) {
    const {tuner} = this;
    const {ease} = tuner.originOf(path);
    if (!ease || ['instant', 'grid control'].includes(type.family) || UNTIMED.includes(type.name)) return null;
    const eases = tuner.catalogue.actions.filter(other => other.family === 'ease' &&
        (other === type || (other.engines?.includes(this.engineCell().get()) ?? true)));
    const picker = choice([NO_EASE, ...eases.map(other => other.name)], type.family === 'ease' ? type.name : NO_EASE,
                          name => tuner.edit(tuning => setEase(tuning, ease, name)), 'Ease');
    picker.dataset.ease = '/' + path.join('/');
    return picker;
  }

  keyRows(key, cell) {
    switch (key.kind) {
      case 'action':
      case 'actions':
        return [];
      case 'boolean': {
        const box = element('input', {type: 'checkbox', onchange: () => cell.set(box.checked)});
        return [this.row(key.name, key, cell, [box], () => amend(box, {checked: Boolean(cell.get())}))];
      }
      case 'word': {
        const select = choice(key.words, '', cell.set);
        return [this.row(key.name, key, cell, [select], () => amend(select, {value: String(cell.get()).toLowerCase()}))];
      }
      case 'text':
      case 'clip':
      case 'path':
        return [this.textRow(key, cell)];
      case 'names':
        return [this.namesRow(key, cell)];
      case 'points':
        return this.pointRows(key, cell);
      default:
        return key.count > 1 ? this.partRows(key, cell) : [this.numberRow(key.name, key, cell, 0)];
    }
  }

  row(label, key, cell, inputs, show) {
    const row = element('label', {className: 'row', title: key.help ?? ''}, element('span', {}, label), ...inputs);
    row.dataset.key = cell.id;
    this.rows.push(() => {
      row.classList.toggle('changed', cell.changed());
      show();
    });
    return row;
  }

  textRow(key, cell) {
    const field = element('input', {type: 'text', disabled: key.kind === 'path'});
    field.onchange = () => {
      const isIndex = key.kind === 'clip' && /^\d+$/.test(field.value);
      cell.set(isIndex ? Number(field.value) : field.value || undefined);
    };
    return this.row(key.name, key, cell, [field], follower(field, () => cell.get() ?? ''));
  }

  // One name on each line.
  namesRow(key, cell) {
    const field = element('textarea', {rows: Math.min(cell.get().length, 6)});
    field.onchange = () => cell.set(field.value.split('\n').filter(Boolean));
    return this.row(key.name, key, cell, [field], follower(field, () => cell.get().join('\n')));
  }

  pointRows(key, cell) {
    return cell.get().flatMap((_, index) => this.partRows({...key, name: `point ${index}`, count: 2}, {
      id: `${cell.id}/${index}`,
      get: () => cell.get()[index],
      set: point => cell.set(cell.get().with(index, point)),
      changed: cell.changed,
    }));
  }

  partRows(key, cell) {
    const all = () => (Array.isArray(cell.get()) ? cell.get() : Array(key.count).fill(cell.get() ?? 0));
    const names = PART_NAMES[key.name] ?? ['x', 'y', 'z'];
    return all().map((_, index) => {
      const set = value => value !== undefined && cell.set(all().with(index, value));
      const part = {id: `${cell.id}/${index}`, get: () => all()[index], set, changed: cell.changed};
      return this.numberRow(`${key.name} ${names[index]}`, key, part, index);
    });
  }

  // The field takes any number; the slider spans the usual ones and the present one.
  numberRow(label, key, cell, index) {
    const isWhole = key.kind === 'integer' || key.kind === 'seed';
    const usual = this.spanOf(key, index);
    const step = isWhole ? 1 : 10 ** Math.floor(Math.log10((usual[1] - usual[0]) / 100));
    const slider = element('input', {type: 'range', step, ariaLabel: label});
    const {field, show} = this.numberField(label, isWhole, cell);
    slider.oninput = () => cell.set(slider.valueAsNumber);
    return this.row(label, key, cell, [slider, field], () => {
      const value = cell.get() ?? usual[0];
      const span = slider.matches(':active') ? [Number(slider.min), Number(slider.max)] : usual;
      amend(slider, {min: Math.min(span[0], Math.floor(value)), max: Math.max(span[1], Math.ceil(value)), value});
      show();
    });
  }

  // A text field, since a browser's own number field drops a comma, and does not tell what was typed. Each number
  // counts as it is typed; text that is none brings back the tuning from before the typing.
  numberField(label, isWhole, cell) {
    const field = element('input', {type: 'text', className: 'number', placeholder: 'auto', ariaLabel: label});
    let typing = null; // {before, after}: the tuning when it began, and as it left it
    const take = isFinished => {
      const text = field.value.trim();
      const before = typing?.after === this.tuner.tuning ? typing.before : this.tuner.tuning;
      const fault = faultOf(text, isWhole);
      typing = {before, after: null};
      if (fault) this.tuner.edit(tuning => Object.assign(tuning, structuredClone(before)), this.tuner.history.gesture);
      if (!fault || (isFinished && !text)) cell.set(fault ? undefined : Number(text));
      typing.after = this.tuner.tuning;
      const isWrong = Boolean(fault && text && (isFinished || !START_OF_NUMBER.test(text)));
      field.ariaInvalid = isWrong;
      this.tell(isWrong ? `${label}: "${text}" ${fault}. It stays ${cell.get() ?? 'auto'}.` : '');
    };
    const show = () => {
      if (typing && (!typing.after || typing.after === this.tuner.tuning)) return;
      typing = null;
      amend(field, {value: cell.get() ?? '', ariaInvalid: false});
    };
    field.oninput = () => take(false);
    field.onchange = field.onblur = () => {
      if (typing) take(true);
      typing = null;
      show();
    };
    field.onkeydown = ({key}) => {
      const by = {ArrowUp: 1, ArrowDown: -1}[key];
      if (by) cell.set(Number(((cell.get() ?? 0) + by).toPrecision(12)));
    };
    return {field, show};
  }

  spanOf(key, index) {
    const {size} = this.tuner.facts;
    // Of a plugin's keys, only a point may lack a range. One that starts inside the window is a place, not a step.
    if (key.plugin) return key.usual ?? [key.default.every(part => part > 0) ? 0 : -size[index], size[index]];
    if (key.default === 'centre') return [0, size[index]];
    if (key.count === 2 && /^(position|control|point)/.test(key.name)) return [-size[index], size[index]];
    if (key.name === 'radius' && key.default > 1) return [1, Math.max(...size, key.default)];
    return [...(key.usual ?? (key.range?.[1] - key.range?.[0] <= 1000 ? key.range : [0, 100]))];
  }

  pictureRow(name, index) {
    const input = element('input', {type: 'file', accept: '.png,.jpg,.jpeg,.webp,.tga,.bmp,.pvr,.pkm,.dds,.ktx,.ccz,.gz'});
    input.onchange = () => input.files.length && this.onPicture(index, input.files[0]);
    const button = element('button', {onclick: () => input.click(), title: 'Replace this picture'}, 'Choose');
    const row = element('div', {className: 'row'}, element('span', {}, 'picture'), element('span', {title: name}, name),
                        button, input);
    row.dataset.picture = index;
    return row;
  }
}
