// Gives each node, event and action of a scene an id that stays with it while the scene changes around it.
import {actionsIn, nodesOf, read, readPath, typeOf} from './values.js';

const LEAST_LIKENESS = 0.3;
const MOST_DEPARTED = 200;

export const pointerOf = path => path.map(step => '/' + step).join('');

// Each value in it, with the key that it stands under.
function featuresOf(value, key = '', found = new Set()) {
  if (value === null || typeof value !== 'object' || typeof value[0] === 'number') {
    found.add(`${key}=${JSON.stringify(value)}`.toLowerCase());
  } else {
    for (const [name, inner] of Object.entries(value)) featuresOf(inner, Array.isArray(value) ? key : name, found);
  }
  return found;
}

// Pairs things whose `keyOf` is the same, in order. Where one of several twins has gone, it cannot tell which.
function pairEqual(olds, news, keyOf) {
  const groups = new Map();
  [olds.filter(old => !old.taken), news.filter(thing => !thing.old)].forEach((things, side) => {
    for (const thing of things) {
      const key = keyOf(thing);
      if (key === undefined) continue;
      if (!groups.has(key)) groups.set(key, [[], []]);
      groups.get(key)[side].push(thing);
    }
  });
  for (const [before, after] of groups.values()) {
    if (before.length === after.length) after.forEach((thing, index) => pair(before[index], thing));
  }
}

function pair(old, thing) {
  old.taken = true;
  thing.old = old;
}

// Pairs the rest, the most alike first, and of those the nearest in order.
function pairAlike(olds, news, mayBe, least) {
  const described = things => things.map(thing => [thing, featuresOf(thing.value)]);
  const after = described(news.filter(thing => !thing.old));
  const offers = described(olds.filter(old => !old.taken && !old.departed)).flatMap(([old, had]) =>
    after.filter(([thing]) => mayBe(old, thing)).map(([thing, has]) => {
      const shared = [...has].filter(feature => had.has(feature)).length;
      return {old, thing, likeness: shared / (had.size + has.size - shared || 1)};
    }));
  const distance = ({old, thing}) => Math.abs(old.order - thing.order);
  offers.sort((a, b) => b.likeness - a.likeness || distance(a) - distance(b));
  for (const {old, thing, likeness} of offers) {
    if (likeness >= least && !old.taken && !thing.old) pair(old, thing);
  }
}

function thingsOf(catalogue, scene) {
  const events = (read(scene, 'events') ?? []).map((node, index) => ({path: ['events', index], node}));
  const holders = [...nodesOf(scene), ...events].map(({path, node}, order) =>
    ({kind: path[0], path, order, value: node, name: read(node, 'name')}));
  const within = (path, holder) => actionsIn(readPath(scene, path), path).flatMap(at => {
    const value = readPath(scene, at);
    return [{kind: typeOf(catalogue, value)?.name, path: at, value, holder}, ...within(at, holder)];
  });
  const actions = holders.flatMap(holder => within(holder.path, holder).map((action, order) => ({...action, order})));
  return {holders, actions};
}

// A template's shape changes with its keys, but its second SplitRows is always its second SplitRows.
export function identifyTemplate(catalogue, scene) {
  const {holders, actions} = thingsOf(catalogue, scene);
  const counts = {};
  return new Map([...holders, ...actions].map(({path, kind, name}) =>
    [pointerOf(path), name ?? `${kind} ${counts[kind] = (counts[kind] ?? 0) + 1}`]));
}

// `known` is what this returned the last time. Returns the ids by pointer, and [id, before, after] for each survivor.
// What has left the file is remembered, since it may be on its way to another place.
export function identifyFile(catalogue, scene, known = {holders: [], actions: [], root: scene, count: 0}) {
  const now = thingsOf(catalogue, scene);
  const before = structuredClone(known);
  let {count} = known;
  const name = things => things.forEach(thing => (thing.id = thing.old?.id ?? `#${++count}`));
  const content = ({kind, value}) => kind + JSON.stringify(value, (key, inner) => (/^name$/i.test(key) ? undefined : inner));

  pairEqual(before.holders, now.holders, thing => thing.name);
  pairEqual(before.holders.filter(old => !old.departed), now.holders, content);
  pairEqual(before.holders, now.holders, content);
  pairAlike(before.holders, now.holders, (old, thing) => old.kind === thing.kind && !(old.name && thing.name), LEAST_LIKENESS);
  name(now.holders);

  now.actions.forEach(action => (action.owner = action.holder.id));
  pairEqual(before.actions.filter(old => !old.departed), now.actions, thing => thing.owner + content(thing));
  pairAlike(before.actions, now.actions, (old, thing) => old.owner === thing.owner && old.kind === thing.kind, 0);
  pairEqual(before.actions, now.actions, thing => thing.owner + content(thing));
  // An action may move between nodes; but the twin of a deleted node's action, on a new node, is another action.
  const present = new Set(now.holders.map(holder => holder.id));
  pairEqual(before.actions.filter(old => present.has(old.owner)), now.actions, content);
  name(now.actions);

  const remember = kind => [
    ...now[kind].map(({path, holder, old, ...thing}) => thing),
    ...before[kind].filter(old => !old.taken).slice(0, MOST_DEPARTED).map(old => ({...old, departed: true})),
  ];
  const all = [...now.holders, ...now.actions];
  return {
    ids: new Map(all.map(thing => [pointerOf(thing.path), thing.id])),
    survivors: [['', known.root, scene], ...all.filter(thing => thing.old).map(({id, old, value}) => [id, old.value, value])],
    known: {holders: remember('holders'), actions: remember('actions'), root: scene, count},
  };
}
