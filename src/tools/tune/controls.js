// The panel: a card for each action, with a row for each of its keys, all made from the catalogue.
import {actionsIn, nodesOf, read, readPath, same, typeOf} from './values.js';

const SCENE_KEYS = [
  {name: 'projection', kind: 'word', words: ['3d', '2d'], default: '3d', help: "the director's projection"},
  {name: 'depth_test', kind: 'boolean', default: false, help: 'for sprites, colour layers and grids'},
];
const ENGINE_KEY = {name: 'engine', kind: 'word', words: ['2.0.2', '3.17', '4.0'], help: 'whose behaviour to follow'};
const UNTIMED = ['RepeatForever', 'Speed'];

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

// A cell is one value: {id, get, set, changed}.
export class Panel {
  constructor(root, tuner) {
    this.root = root;
    this.tuner = tuner;
    this.rows = [];
    this.centres = []; // the points that can be dragged: {point, radius}, both cells
  }

  build() {
    const {scene, facts} = this.tuner;
    const scrolled = this.root.scrollTop;
    this.rows = [];
    this.centres = [];
    this.root.replaceChildren();
    const transition = this.tuner.transition();
    if (transition) {
      this.section(transition.name, this.card(transition.keys.flatMap(key => this.keyRows(key, this.ownCell(key)))));
    }
    for (const {path, node} of nodesOf(scene)) {
      const name = read(node, 'name') ?? '/' + path.join('/');
      this.section(name, ...actionsIn(node, path).map(at => this.actionCard(at)));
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
    this.refresh();
    this.root.scrollTop = scrolled;
  }

  refresh() {
    this.rows.forEach(update => update());
  }

  section(title, ...cards) {
    if (cards.length) this.root.append(element('h2', {}, title), ...cards);
  }

  card(children) {
    return element('div', {className: 'card'}, ...children);
  }

  sceneCell(path, key) {
    const {tuner} = this;
    const fallback = () => (key.default === 'centre' ? tuner.facts.size.map(side => side / 2) : key.default);
    return {
      id: '/' + path.join('/'),
      get: () => readPath(tuner.scene, path) ?? fallback(),
      set: value => tuner.change(path, value),
      changed: () => !same(readPath(tuner.scene, path) ?? fallback(), readPath(tuner.base, path) ?? fallback()),
    };
  }

  ownCell(key) {
    const {tuner} = this;
    return {
      id: key.name,
      get: () => tuner.ownValue(key),
      set: value => tuner.changeOwn(key.name, value),
      changed: () => key.name in tuner.own,
    };
  }

  engineCell() {
    return {...this.ownCell({name: '/engine'}), get: () => this.tuner.own['/engine'] ?? this.tuner.facts.engine};
  }

  actionCard(path, parent) {
    const {catalogue, scene} = this.tuner;
    const action = readPath(scene, path);
    const type = typeOf(catalogue, action);
    const cell = key => this.sceneCell([...path, key.name], key);
    const named = name => type.keys.find(key => key.name === name);
    if (type.family === 'effect' && named('position')) {
      this.centres.push({point: cell(named('position')), radius: named('radius') && cell(named('radius'))});
    }
    const common = catalogue.common_keys.flatMap(key => this.keyRows(key, cell(key)));
    const open = catalogue.common_keys.some(key => read(action, key.name) !== undefined);
    return this.card([
      element('div', {className: 'title'}, this.typeName(path, type), this.easePicker(path, type, parent) ?? ''),
      ...type.keys.flatMap(key => this.keyRows(key, cell(key))),
      element('details', {open}, element('summary', {}, catalogue.common_keys.map(key => key.name).join(', ')), ...common),
      ...actionsIn(action, path).map(at => this.actionCard(at, type)),
    ]);
  }

  // An effect can be swapped for another, which starts from its own defaults.
  typeName(path, type) {
    const {tuner} = this;
    if (type.family !== 'effect') return element('span', {title: type.summary}, type.name);
    const names = tuner.catalogue.actions.filter(other => other.family === 'effect').map(other => other.name);
    return choice(names, type.name, name => {
      const old = readPath(tuner.scene, path);
      const kept = ['duration', 'tag', 'reverse'].filter(key => read(old, key) !== undefined);
      tuner.restructure(path, {type: name, ...Object.fromEntries(kept.map(key => [key, read(old, key)]))});
    }, type.summary);
  }

  easePicker(path, type, parent) {
    const {tuner} = this;
    const isEase = type.family === 'ease';
    const isTimed = !['instant', 'grid control'].includes(type.family) && !UNTIMED.includes(type.name);
    if (!isTimed || (!isEase && ['ease', 'amplitude wrapper'].includes(parent?.family))) return null;
    const eases = tuner.catalogue.actions.filter(other => other.family === 'ease');
    const picker = choice(['no ease', ...eases.map(ease => ease.name)], isEase ? type.name : 'no ease', name => {
      const old = readPath(tuner.scene, path);
      const inner = isEase ? read(old, 'action') : old;
      const ease = eases.find(other => other.name === name);
      const made = ease ? {type: name} : {...inner};
      if (ease?.keys.some(key => key.name === 'rate')) made.rate = (isEase && read(old, 'rate')) || 2;
      // Events find an action by the tag of its outermost part.
      if (read(old, 'tag') !== undefined) made.tag = read(old, 'tag');
      tuner.restructure(path, ease ? {...made, action: inner} : made);
    }, 'Ease');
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
    return this.row(key.name, key, cell, [field], () => {
      if (document.activeElement !== field) amend(field, {value: cell.get() ?? ''});
    });
  }

  partRows(key, cell) {
    const all = () => (Array.isArray(cell.get()) ? cell.get() : Array(key.count).fill(cell.get() ?? 0));
    const names = {grid: ['columns', 'rows'], color: ['red', 'green', 'blue']}[key.name] ?? ['x', 'y', 'z'];
    return all().map((_, index) => {
      const set = value => value !== undefined && cell.set(all().with(index, value));
      const part = {id: `${cell.id}/${index}`, get: () => all()[index], set, changed: cell.changed};
      return this.numberRow(`${key.name} ${names[index]}`, key, part, index);
    });
  }

  // The field takes any number; the slider spans the usual ones, and grows to hold the present one.
  numberRow(label, key, cell, index) {
    const isWhole = key.kind === 'integer' || key.kind === 'seed';
    const span = this.spanOf(key, index);
    const step = isWhole ? 1 : 10 ** Math.floor(Math.log10((span[1] - span[0]) / 100));
    const slider = element('input', {type: 'range', step, ariaLabel: label});
    const field = element('input', {type: 'number', step: isWhole ? 1 : 'any', placeholder: 'auto', ariaLabel: label});
    slider.oninput = () => cell.set(slider.valueAsNumber);
    field.oninput = () => Number.isFinite(field.valueAsNumber) && cell.set(field.valueAsNumber);
    field.onchange = () => field.value === '' && !key.required && cell.set(undefined);
    return this.row(label, key, cell, [slider, field], () => {
      const value = cell.get();
      span[0] = Math.min(span[0], Math.floor(value ?? span[0]));
      span[1] = Math.max(span[1], Math.ceil(value ?? span[1]));
      amend(slider, {min: span[0], max: span[1], value: value ?? span[0]});
      if (document.activeElement !== field) amend(field, {value: value ?? ''});
    });
  }

  spanOf(key, index) {
    const {size} = this.tuner.facts;
    if (key.default === 'centre') return [0, size[index]];
    if (key.count === 2 && /^(position|control)/.test(key.name)) return [-size[index], size[index]];
    if (key.name === 'radius' && key.default > 1) return [1, Math.max(...size, key.default)];
    return [...(key.usual ?? (key.range?.[1] - key.range?.[0] <= 1000 ? key.range : [0, 100]))];
  }

  pictureRow(name, index) {
    const input = element('input', {type: 'file', accept: '.png,.jpg,.jpeg,.tga,.bmp'});
    input.onchange = () => input.files.length && this.tuner.drop(index, input.files[0]);
    const button = element('button', {onclick: () => input.click(), title: 'Replace this picture'}, 'Choose');
    const row = element('div', {className: 'row'}, element('span', {}, 'picture'), element('span', {title: name}, name),
                        button, input);
    row.dataset.picture = index;
    return row;
  }
}
