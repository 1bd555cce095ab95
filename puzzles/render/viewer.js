// A solid that can be turned, pulled apart, and stepped or played through its disassembly.
//
//   const viewer = new Viewer(element, model);  fills the element; `model` is from `render.viewer_model`
//   viewer.load(model)       another solid, seen from the same side
//   viewer.turn(yaw, pitch)  by so many degrees
//   viewer.zoom(factor)
//   viewer.pull(share)       from 0, together, to 1, where no piece touches another; back at 0, the step is as it was
//   viewer.goTo(step)        0 is assembled, and `model.moves.length` is apart
//   viewer.play(way)         1 takes it apart, -1 puts it together, and 0 pauses
//   viewer.show(piece, yes)  shows or hides a piece, by its index
//   viewer.reset()           the first view, with every piece shown
//   viewer.destroy()
//   viewer.state             { yaw, pitch, zoom, pulled, step, playing }
//
// It loads nothing and adds no style sheet, so it runs under a strict content security policy. Its buttons take
// the look of the page. Space has x to the right, y to the back and z up.

const SECONDS_A_MOVE = 0.8;
const MOVING_PIXELS = 450e3; // while anything moves, frames are coarser
const RESTING_PIXELS = 3e6;
const SPOT = 0.58; // of a face: the patch that shows a cell's color
const INK = [16, 19, 26];
const AXES = { right: [1, 0, 0], front: [0, -1, 0], up: [0, 0, 1] };
const KEYS = "Drag or use the arrow keys to turn it; + and − zoom.";
const MOVE_KEYS = " N and P go to the next and the previous step, and Space plays.";

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const plus = (a, b, times = 1) => a.map((value, axis) => value + b[axis] * times);
const blend = (a, b, share) => a.map((value, axis) => value + (b[axis] - value) * share);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const channels = (color) => [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
const packed = ([red, green, blue]) => (255 << 24) | (blue << 16) | (green << 8) | red;
const lit = (color, facing) => color.map((value) => Math.min(255, value * (0.66 + 0.36 * facing) + 22 * facing));
const LIGHT = [-0.35, -0.62, 0.7]; // on the screen: x to the right, y down, z toward the eye

// Shapes drawn with a depth for each pixel. Sorting them would not do: pieces in mid-slide can hide each other
// both ways round. Each pixel remembers its shape, and lines are drawn wherever two shapes meet.
class DepthBuffer {
  constructor(width, height) {
    Object.assign(this, { width, height, image: new ImageData(width, height) });
    this.pixels = new Int32Array(this.image.data.buffer);
    this.depths = new Float32Array(width * height);
    this.owners = new Int32Array(width * height);
  }

  clear() {
    this.pixels.fill(0);
    this.owners.fill(0);
    this.depths.fill(-Infinity);
    this.shapes = [{ surface: null }];
  }

  // A shape has a `surface`, and the colors of the `seam` within that surface and of the `edge` round it, which
  // is `heavy` on a piece that was laid in advance.
  add(shape) {
    return this.shapes.push({ ...shape, area: 0 }) - 1;
  }

  polygon(corners, normal, color, owner, lift = 0) {
    const { width, height, pixels, depths, owners } = this;
    const [slopeX, slopeY] = [-normal[0] / normal[2], -normal[1] / normal[2]];
    const base = corners[0][2] + lift - slopeX * (corners[0][0] - 0.5) - slopeY * (corners[0][1] - 0.5);
    const rows = corners.map((corner) => corner[1]);
    const last = Math.min(height, Math.round(Math.max(...rows)));
    for (let y = Math.max(0, Math.round(Math.min(...rows))); y < last; y++) {
      let left = Infinity;
      let right = -Infinity;
      for (let k = 0, a = corners.at(-1); k < corners.length; a = corners[k++]) {
        const b = corners[k];
        if (a[1] < y + 0.5 === b[1] < y + 0.5) continue;
        const x = a[0] + ((y + 0.5 - a[1]) * (b[0] - a[0])) / (b[1] - a[1]);
        left = Math.min(left, x);
        right = Math.max(right, x);
      }
      const end = Math.min(width, Math.round(right + 1e-4));
      for (let x = Math.max(0, Math.round(left - 1e-4)); x < end; x++) {
        const at = y * width + x;
        const depth = base + slopeX * x + slopeY * y;
        if (depth <= depths[at]) continue;
        depths[at] = depth;
        pixels[at] = color;
        owners[at] = owner;
      }
    }
  }

  ball([middleX, middleY, middleZ], radius, shades, spotShades, owner) {
    const { width, height, pixels, depths, owners } = this;
    for (let y = Math.max(0, Math.ceil(middleY - radius)); y < Math.min(height, middleY + radius); y++) {
      const dy = (y - middleY) / radius;
      const reach = radius * Math.sqrt(Math.max(0, 1 - dy * dy));
      for (let x = Math.max(0, Math.ceil(middleX - reach)); x < Math.min(width, middleX + reach); x++) {
        const at = y * width + x;
        const dx = (x - middleX) / radius;
        const dz = Math.sqrt(Math.max(0, 1 - dx * dx - dy * dy));
        if (middleZ + dz * radius <= depths[at]) continue;
        const facing = clamp(dx * LIGHT[0] + dy * LIGHT[1] + dz * LIGHT[2], 0, 1);
        depths[at] = middleZ + dz * radius;
        pixels[at] = (1 - dz * dz < SPOT * SPOT ? spotShades : shades)[Math.floor(facing * 63)];
        owners[at] = owner;
      }
    }
  }

  outline(weight) {
    const { width, height, pixels, owners, shapes } = this;
    const part = (at, step) => {
      const [here, there] = [shapes[owners[at]], shapes[owners[at + step]]];
      if (here.surface === there.surface) return (pixels[at] = here.seam);
      const [color, more] = [there.heavy ? there.edge : (here.edge ?? there.edge), here.heavy || there.heavy ? 1 : 0];
      for (let k = -more * weight; k < (1 + more) * weight; k++) pixels[at - k * step] = color;
    };
    for (let at = 0; at < width * (height - 1); at++) {
      const owner = owners[at];
      if (owner) shapes[owner].area++;
      if (owner !== owners[at + 1]) part(at, 1);
      if (owner !== owners[at + width]) part(at, width);
    }
  }

  indexAt([x, y]) {
    return x < 0 || y < 0 || x >= this.width || y >= this.height ? -1 : Math.floor(y) * this.width + Math.floor(x);
  }
}

class Camera {
  constructor({ yaw, pitch, zoom }, [x, y, z, radius], width, height) {
    const [a, b] = [yaw, pitch].map((degrees) => (degrees * Math.PI) / 180);
    this.axes = [
      [Math.cos(a), Math.sin(a), 0],
      [Math.sin(a) * Math.sin(b), -Math.cos(a) * Math.sin(b), -Math.cos(b)],
      [Math.sin(a) * Math.cos(b), -Math.cos(a) * Math.cos(b), Math.sin(b)],
    ];
    this.scale = (0.48 * zoom * Math.min(width, height)) / radius;
    this.origin = plus([width / 2, height / 2, 0], this.direction([x, y, z]), -this.scale);
  }

  direction(vector) {
    return this.axes.map((axis) => dot(axis, vector));
  }

  point(vector) {
    return plus(this.origin, this.direction(vector), this.scale);
  }
}

function drawPiece(buffer, camera, solids, piece, index, offset) {
  const color = channels(piece.color);
  const [edge, heavy] = [packed(blend(color, INK, piece.fixed ? 1 : 0.7)), piece.fixed];
  for (const [x, y, z, solid, open, spot] of piece.cells) {
    const middle = camera.point(plus([x, y, z], offset));
    for (const { bit, normal, corners, facing } of solids[solid]) {
      if (!(open & bit)) continue;
      const fill = lit(color, facing);
      const points = corners.map((corner) => plus(middle, corner, camera.scale));
      const center = points.reduce((sum, point) => plus(sum, point, 1 / points.length), [0, 0, 0]);
      const surface = `${index} ${normal.map((n) => Math.round(n * 99))} ${Math.round(dot(normal, center) + 0.137)}`;
      const seam = packed(blend(fill, INK, 0.25));
      const ground = spot ? channels(spot) : fill;
      const owner = buffer.add({ piece: index, surface, seam, edge, heavy, center, ground });
      buffer.polygon(points, normal, packed(fill), owner);
      if (!spot) continue;
      const patch = points.map((point) => blend(center, point, SPOT));
      buffer.polygon(patch, normal, packed(lit(channels(spot), facing)), owner, 0.02);
    }
  }
  const shades = (rgb) => Int32Array.from({ length: 64 }, (_, level) => packed(lit(rgb, level / 63)));
  const plain = shades(color);
  for (const [x, y, z, radius, spot] of piece.balls) {
    const center = camera.point(plus([x, y, z], offset));
    const ground = spot ? channels(spot) : color;
    const owner = buffer.add({ piece: index, surface: buffer.shapes.length, edge, heavy, center, ground });
    buffer.ball(center, radius * camera.scale, plain, spot ? shades(ground) : plain, owner);
  }
}

// The faces of each kind of cell that are turned to the eye, as the camera sees them.
function frontFaces(solids, camera) {
  const seen = (face, k) => {
    const normal = camera.direction(face.normal);
    const corners = face.corners.map((corner) => camera.direction(corner));
    return { bit: 1 << k, normal, corners, facing: clamp(dot(normal, LIGHT), 0, 1) };
  };
  return solids.map((faces) => faces.map(seen).filter((face) => face.normal[2] > 0.004));
}

function write(pen, text, [x, y], size, color, room) {
  pen.font = `600 ${size}px system-ui, sans-serif`;
  Object.assign(pen, { fillStyle: color, textAlign: "center", textBaseline: "middle" });
  pen.fillText(text, x, y, room);
}

// Each piece has its label on the face of which most shows.
function writeLabels(pen, buffer, camera, model, ratio, ink) {
  const size = clamp(0.42 * camera.scale, 11 * ratio, 20 * ratio);
  const isCrowded = model.pieces.length > 60 && 0.42 * camera.scale < 7 * ratio;
  if (isCrowded) return;
  const best = new Map();
  buffer.shapes.forEach((shape, owner) => {
    const shows = owner && buffer.owners[buffer.indexAt(shape.center)] === owner;
    if (shows && shape.area > 1.1 * (best.get(shape.piece)?.area ?? (0.3 * camera.scale) ** 2)) best.set(shape.piece, shape);
  });
  for (const [piece, { center, ground }] of best) {
    const color = dot(ground, [0.299, 0.587, 0.114]) > 135 ? "#1f2430" : "#fff";
    write(pen, model.pieces[piece].label, center, size, color, Math.max(0.8 * camera.scale, size));
  }
  for (const { text, at } of model.labels) {
    const point = camera.point(at);
    if (buffer.depths[buffer.indexAt(point)] < point[2]) write(pen, text, point, size, ink, 0.9 * camera.scale);
  }
}

// The moves are told in the solid's own directions, which turn with it.
function drawAxes(pen, camera, ratio, ink) {
  const origin = [56 * ratio, pen.canvas.height - 52 * ratio, 0];
  Object.assign(pen, { strokeStyle: ink, lineWidth: 1.2 * ratio });
  for (const [word, axis] of Object.entries(AXES)) {
    const direction = camera.direction(axis);
    pen.globalAlpha = direction[2] < -0.01 ? 0.45 : 0.85;
    pen.beginPath();
    pen.moveTo(origin[0], origin[1]);
    pen.lineTo(...plus(origin, direction, 24 * ratio).slice(0, 2));
    pen.stroke();
    write(pen, word, plus(origin, direction, 41 * ratio), 11 * ratio, ink, 50 * ratio);
  }
  pen.globalAlpha = 1;
}

function element(tag, { style, ...properties } = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  Object.assign(made.style, style);
  made.append(...children);
  return made;
}

function bar(...children) {
  const style = { display: "flex", flexWrap: "wrap", gap: ".5rem", alignItems: "center", justifyContent: "center" };
  return element("div", { style: { ...style, marginTop: ".5rem" } }, ...children);
}

const button = (text, onclick) => element("button", { type: "button", onclick }, text);

function slider(text, max, onSlide) {
  const input = element("input", { type: "range", min: 0, max, value: 0, oninput: () => onSlide(+input.value) });
  return [input, element("label", { style: { display: "flex", gap: ".4rem", alignItems: "center" } }, text, input)];
}

export class Viewer {
  #model;
  #view;
  #hidden;
  #pulled = 0;
  #time = 0; // in moves; between two whole numbers, a move is under way
  #goal = 0;
  #playing = 0;
  #backward = false;
  #pointers = new Map();
  #buffers = {};
  #frame = 0;
  #timer = 0;
  #lastTick = 0;
  #root;
  #canvas;
  #controls;
  #resizing;

  constructor(parent, model) {
    const style = { display: "block", width: "100%", height: "var(--viewer-height, min(62vh, 90vw))" };
    this.#canvas = element("canvas", { tabIndex: 0, style: { ...style, touchAction: "none", cursor: "grab" } });
    this.#canvas.setAttribute("role", "img");
    this.#root = element("div", { className: "viewer" }, this.#canvas, element("div"));
    this.#listen();
    parent.replaceChildren(this.#root);
    this.#view = { ...model.view, zoom: 1 };
    this.load(model);
    this.#resizing = new ResizeObserver(() => this.#changed());
    this.#resizing.observe(this.#canvas);
  }

  get state() {
    return { ...this.#view, pulled: this.#pulled, step: this.#time, playing: this.#playing };
  }

  load(model) {
    this.#model = model;
    this.#hidden = new Set();
    this.#time = this.#goal = this.#playing = 0;
    if (model.moves.length) this.#pulled = 0;
    this.#canvas.setAttribute("aria-label", `The puzzle. ${KEYS}${model.moves.length ? MOVE_KEYS : ""}`);
    this.#root.lastChild.replaceChildren(...this.#makeControls());
    this.#changed();
  }

  turn(yaw, pitch) {
    this.#view.yaw = (this.#view.yaw + yaw) % 360;
    this.#view.pitch = clamp(this.#view.pitch + pitch, -90, 90);
    this.#changed();
  }

  zoom(factor) {
    this.#view.zoom = clamp(this.#view.zoom * factor, 0.25, 12);
    this.#changed();
  }

  pull(share) {
    this.#pulled = clamp(share, 0, 1);
    if (share > 0) {
      this.#time = this.#goal = this.#playing ? Math.round(this.#time) : this.#goal;
      this.#playing = 0;
    }
    this.#changed();
  }

  goTo(step) {
    const before = this.#goal;
    this.#head(Math.round(step), 0);
    if (Math.abs(this.#goal - before) > 1 || matchMedia("(prefers-reduced-motion)").matches) this.#time = this.#goal;
    else this.#time = clamp(this.#time, this.#goal - 1, this.#goal + 1);
    this.#changed();
  }

  play(way) {
    const last = this.#model.moves.length;
    if (way && this.#time === (way > 0 ? last : 0)) this.#time = way > 0 ? 0 : last;
    this.#head(way ? last * way : (this.#backward ? Math.floor : Math.ceil)(this.#time), way);
    this.#changed();
  }

  show(piece, shown) {
    this.#hidden[shown ? "delete" : "add"](piece);
    this.#changed();
  }

  reset() {
    this.#view = { ...this.#model.view, zoom: 1 };
    this.#hidden.clear();
    this.pull(0);
  }

  destroy() {
    cancelAnimationFrame(this.#frame);
    clearTimeout(this.#timer);
    this.#resizing.disconnect();
    this.#root.remove();
  }

  #head(goal, playing) {
    this.#goal = clamp(goal, 0, this.#model.moves.length);
    if (this.#goal !== this.#time) this.#backward = this.#goal < this.#time;
    this.#playing = playing;
    this.#pulled = 0;
  }

  // The slider names a place, and so the step that leads there, from whichever side it is reached.
  #slideTo(step) {
    this.goTo(step);
    this.#backward = false;
    this.#changed();
  }

  #stepBy(way) {
    this.goTo(this.#playing ? (way > 0 ? Math.floor : Math.ceil)(this.#time) + way : this.#goal + way);
  }

  #toggle(way) {
    this.play(this.#playing === way ? 0 : way);
  }

  #makeControls() {
    const { moves, pieces } = this.#model;
    const [pull, pullLabel] = slider("Pull apart", 100, (value) => this.pull(value / 100));
    const [step, stepLabel] = slider("Step", moves.length, (value) => this.#slideTo(value));
    const status = element("p", { style: { margin: ".5rem 0 0", minHeight: "2.6em", textAlign: "center" } });
    status.setAttribute("role", "status");
    const [together, apart] = [-1, 1].map((way) => button("", () => this.#toggle(way)));
    const [previous, next] = [button("Previous step", () => this.#stepBy(-1)), button("Next step", () => this.#stepBy(1))];
    const boxes = [];
    const entries = (pieces.length > 1 && pieces.length <= 60 ? pieces : []).map(({ name, label, color, fixed }, index) => {
      const onchange = () => this.show(index, boxes[index].checked);
      boxes.push(element("input", { type: "checkbox", onchange, style: { accentColor: color } }));
      const text = (label && label !== name ? `${label}: ${name}` : name) + (fixed ? " (laid)" : "");
      return element("label", { title: "Show or hide", style: { overflowWrap: "anywhere" } }, boxes[index], text);
    });
    this.#controls = { pull, step, status, together, apart, boxes };
    const stepping = moves.length ? [status, bar(together, previous, next, apart, stepLabel)] : [];
    const zooming = [button("Zoom in", () => this.zoom(1.25)), button("Zoom out", () => this.zoom(0.8))];
    return [...stepping, bar(pullLabel, ...zooming, button("Reset view", () => this.reset())), bar(...entries)];
  }

  #listen() {
    const canvas = this.#canvas;
    const span = () => Math.hypot(...[...this.#pointers.values()].reduce((a, b) => plus(a, b, -1)));
    canvas.onpointerdown = (event) => {
      if (event.button) return;
      canvas.setPointerCapture(event.pointerId);
      this.#pointers.set(event.pointerId, [event.clientX, event.clientY]);
    };
    canvas.onpointermove = ({ pointerId, clientX, clientY }) => {
      if (!this.#pointers.has(pointerId)) return;
      const [[x, y], before] = [this.#pointers.get(pointerId), span()];
      this.#pointers.set(pointerId, [clientX, clientY]);
      if (this.#pointers.size === 1) this.turn(0.5 * (x - clientX), 0.5 * (clientY - y));
      else if (this.#pointers.size === 2 && before) this.zoom(span() / before);
    };
    canvas.onpointerup = canvas.onpointercancel = (event) => this.#pointers.delete(event.pointerId);
    canvas.onwheel = (event) => {
      if (document.activeElement !== canvas && !event.ctrlKey) return; // the page must still scroll
      event.preventDefault();
      this.zoom(event.deltaY < 0 ? 1.1 : 1 / 1.1);
    };
    const actions = {
      arrowleft: () => this.turn(10, 0),
      arrowright: () => this.turn(-10, 0),
      arrowup: () => this.turn(0, -10),
      arrowdown: () => this.turn(0, 10),
      "+": () => this.zoom(1.25),
      "=": () => this.zoom(1.25),
      "-": () => this.zoom(0.8),
      n: () => this.#stepBy(1),
      p: () => this.#stepBy(-1),
      home: () => this.goTo(0),
      end: () => this.goTo(this.#model.moves.length),
      " ": () => this.play(this.#playing ? 0 : this.#time === this.#model.moves.length ? -1 : 1),
    };
    canvas.onkeydown = (event) => {
      const action = actions[event.key.toLowerCase()];
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      event.stopPropagation();
      action();
    };
  }

  #changed() {
    this.#showControls();
    clearTimeout(this.#timer);
    if (this.#frame) return;
    this.#lastTick = performance.now();
    this.#frame = requestAnimationFrame(() => this.#tick());
  }

  #tick() {
    const now = performance.now();
    const reach = (now - this.#lastTick) / 1000 / SECONDS_A_MOVE;
    this.#lastTick = now;
    this.#time = clamp(this.#goal, this.#time - reach, this.#time + reach);
    const arrived = this.#time === this.#goal;
    if (arrived) this.#playing = 0;
    this.#showControls();
    this.#draw("moving", MOVING_PIXELS, devicePixelRatio);
    this.#frame = arrived ? 0 : requestAnimationFrame(() => this.#tick());
    if (arrived) this.#timer = setTimeout(() => this.#draw("resting", RESTING_PIXELS, 2 * devicePixelRatio), 120);
  }

  #showControls() {
    const { pull, step, status, together, apart, boxes } = this.#controls;
    const { moves } = this.#model;
    const reached = this.#playing ? (this.#backward ? Math.floor : Math.ceil)(this.#time) : this.#goal;
    const number = this.#backward ? reached + 1 : reached;
    const words = moves[number - 1]?.[this.#backward ? "undo" : "text"];
    const heading = `Step ${number} of ${moves.length}${this.#backward ? ", in reverse" : ""}`;
    const resting = this.#time === 0 && this.#goal === 0;
    const say = (node, text) => node.textContent === text || (node.textContent = text);
    const told = resting || !words ? (reached ? "Apart." : "Assembled.") : `${heading}: ${words}`;
    say(status, this.#pulled ? "Pulled apart." : told);
    say(together, this.#playing < 0 ? "Pause" : "Play together");
    say(apart, this.#playing > 0 ? "Pause" : "Play apart");
    pull.value = 100 * this.#pulled;
    step.value = reached;
    boxes.forEach((box, piece) => (box.checked = !this.#hidden.has(piece)));
  }

  // How far each piece is from its place, and the ball of space that has to be in sight.
  #pose() {
    const { pieces, moves, frames, pulledFrame } = this.#model;
    const done = Math.floor(this.#time);
    const eased = (1 - Math.cos(Math.PI * (this.#time - done))) / 2;
    const offsets = pieces.map(() => [0, 0, 0]);
    moves.slice(0, done + 1).forEach((move, index) => {
      for (const piece of move.pieces) offsets[piece] = plus(offsets[piece], move.by, index < done ? 1 : eased);
    });
    const frame = blend(frames[done], frames[done + 1] ?? frames[done], eased);
    const pulled = offsets.map((offset, piece) => blend(offset, pieces[piece].out, this.#pulled));
    return [pulled, blend(frame, pulledFrame, this.#pulled)];
  }

  #draw(kind, mostPixels, sharpest) {
    const canvas = this.#canvas;
    if (!canvas.clientWidth || !canvas.clientHeight) return;
    const ratio = Math.min(sharpest, Math.sqrt(mostPixels / (canvas.clientWidth * canvas.clientHeight)));
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.ceil(side * ratio));
    let buffer = this.#buffers[kind];
    if (buffer?.width !== width || buffer.height !== height) buffer = this.#buffers[kind] = new DepthBuffer(width, height);
    const [offsets, frame] = this.#pose();
    const camera = new Camera(this.#view, frame, width, height);
    const solids = frontFaces(this.#model.solids, camera);
    buffer.clear();
    this.#model.pieces.forEach((piece, index) => {
      if (!this.#hidden.has(index)) drawPiece(buffer, camera, solids, piece, index, offsets[index]);
    });
    buffer.outline(clamp(Math.round(camera.scale / 28), 1, Math.ceil(1.5 * ratio)));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const [pen, ink] = [canvas.getContext("2d"), getComputedStyle(canvas).color];
    pen.putImageData(buffer.image, 0, 0);
    writeLabels(pen, buffer, camera, this.#model, ratio, ink);
    drawAxes(pen, camera, ratio, ink);
  }
}
