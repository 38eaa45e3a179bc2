// Scenes as plain JSON. Keys and type names may be in any letter case, as they may in a file.

export const isObject = value => value !== null && typeof value === 'object';
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

export function keyIn(holder, name) {
  const wanted = String(name).toLowerCase();
  return Object.keys(holder).find(key => key.toLowerCase() === wanted) ?? name;
}

export const read = (holder, name) => (isObject(holder) ? holder[keyIn(holder, name)] : undefined);
export const readPath = (root, path) => path.reduce(read, root);

export function typeOf(catalogue, action) {
  const name = String(read(action, 'type')).toLowerCase();
  return catalogue.actions.find(type => [type.name, 'CC' + type.name].some(known => known.toLowerCase() === name));
}

// The fewest [path, value] pairs that turn one scene into another.
export function changes(from, to, path = []) {
  if (same(from, to)) return [];
  const alike = isObject(from) && isObject(to) && Array.isArray(from) === Array.isArray(to) &&
      typeof to[0] !== 'number' && typeof to[0] !== 'string' && read(from, 'type') === read(to, 'type') &&
      Object.keys(from).every(key => key in to);
  if (!alike) return [[path, structuredClone(to)]];
  return Object.keys(to).flatMap(key => changes(from[key], to[key], [...path, key]));
}

// Every node, as {path, node}.
export function nodesOf(holder, path = [], key = 'nodes') {
  return (read(holder, key) ?? []).flatMap((node, index) => {
    const here = [...path, key, index];
    return [{path: here, node}, ...nodesOf(node, here, 'children')];
  });
}

// The paths of the actions that a node, an event or an action holds.
export function actionsIn(holder, path) {
  if (read(holder, 'action')) return [[...path, 'action']];
  return (read(holder, 'actions') ?? []).map((_, index) => [...path, 'actions', index]);
}
