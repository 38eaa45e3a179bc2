// Dragging on the picture moves an effect's centre, or turns a model.
import {nodesOf, read, same} from './values.js';

const DEGREES_ACROSS = 240;
const rounded = (value, digits) => Number(value.toFixed(digits));

// Quaternions are [x, y, z, w].
function fromAxis(axis, degrees) {
  const half = degrees * Math.PI / 360;
  return [...axis.map(part => part * Math.sin(half) / (Math.hypot(...axis) || 1)), Math.cos(half)];
}

function multiply([ax, ay, az, aw], [bx, by, bz, bw]) {
  return [aw * bx + ax * bw + ay * bz - az * by, aw * by - ax * bz + ay * bw + az * bx,
          aw * bz + ax * by - ay * bx + az * bw, aw * bw - ax * bx - ay * by - az * bz];
}

function toAxis([x, y, z, w]) {
  const length = Math.hypot(x, y, z);
  if (length < 1e-6) return {axis: [0, 1, 0], angle: 0};
  return {axis: [x, y, z].map(part => rounded(part / length, 4)), angle: rounded(Math.atan2(length, w) * 360 / Math.PI, 2)};
}

function turned(point, [x, y, z, w]) {
  return multiply(multiply([x, y, z, w], [...point, 0]), [-x, -y, -z, w]).slice(0, 3);
}

function nearest(items, placeOf, [x, y]) {
  const distance = item => Math.hypot(placeOf(item)[0] - x, placeOf(item)[1] - y);
  return items.reduce((best, item) => (distance(item) < distance(best) ? item : best));
}

export class Dragging {
  constructor(surface, handles, tuner, panel) {
    Object.assign(this, {surface, handles, tuner, panel, move: null, drawn: null});
    surface.onpointerdown = event => {
      this.move = event.button === 0 ? this.begin(this.pointOf(event), event.shiftKey) : null;
      if (!this.move) return;
      surface.setPointerCapture(event.pointerId);
      this.move(this.pointOf(event));
    };
    surface.onpointermove = event => this.move?.(this.pointOf(event));
    surface.onlostpointercapture = () => (this.move = null);
  }

  models() {
    return nodesOf(this.tuner.scene).filter(({node}) => /^(cc)?model$/i.test(read(node, 'type')));
  }

  // In the engine's points, with y up.
  pointOf(event) {
    const box = this.surface.getBoundingClientRect();
    const [width, height] = this.tuner.facts.size;
    return [(event.clientX - box.left) / box.width * width, (box.bottom - event.clientY) / box.height * height];
  }

  begin(start, wantsModel) {
    const {centres} = this.panel;
    const models = this.models();
    if (models.length && (wantsModel || !centres.length)) {
      return this.beginTurn(nearest(models, ({node}) => read(node, 'position') ?? [0, 0], start), start);
    }
    if (!centres.length) return null;
    const {point} = nearest(centres, centre => centre.point.get(), start);
    return to => point.set(to.map(Math.round));
  }

  beginTurn({path, node}, start) {
    const {tuner} = this;
    const given = read(node, 'rotation3d');
    const before = fromAxis(read(given, 'axis') ?? [0, 1, 0], read(given, 'angle') ?? 0);
    const offset = read(node, 'position3d');
    return to => {
      const [across, up] = to.map((part, index) => (part - start[index]) / tuner.facts.size[0] * DEGREES_ACROSS);
      if (!across && !up) return;
      const turn = fromAxis([-up, across, 0], Math.hypot(across, up));
      tuner.change([...path, 'rotation3d'], toAxis(multiply(turn, before)), 'turn');
      // A model that we placed has its middle at the node's origin, and must turn about that.
      if (tuner.facts.kind === 'model') {
        tuner.change([...path, 'position3d'], turned(offset, turn).map(part => rounded(part, 2)), 'turn');
      }
    };
  }

  // Draws the handles, and says what a drag would do.
  refresh() {
    const {centres} = this.panel;
    const [width, height] = this.tuner.facts.size;
    const circle = (kind, [x, y], radius) => {
      const made = document.createElementNS(this.handles.namespaceURI, 'circle');
      const attributes = {class: kind, cx: x, cy: height - y, r: Math.abs(radius)};
      Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
      return made;
    };
    const circles = centres.flatMap(({point, radius}) => [
      ['rim', point.get(), width / 1000],
      ['centre', point.get(), width / 1000],
      ...(radius ? [['reach', point.get(), radius.get()]] : []),
    ]);
    if (!same(this.drawn, [width, height, circles])) {
      this.drawn = structuredClone([width, height, circles]);
      this.handles.setAttribute('viewBox', `0 0 ${width} ${height}`);
      this.handles.replaceChildren(...circles.map(parts => circle(...parts)));
    }
    const hints = [];
    if (centres.length) hints.push('drag to move the centre');
    if (this.models().length) hints.push(`${centres.length ? 'shift-' : ''}drag to turn the model`);
    this.surface.classList.toggle('draggable', hints.length > 0);
    return hints;
  }
}
