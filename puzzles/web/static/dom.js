// Small helpers for the page. Text always goes in as text, never as markup.

const SVG = "http://www.w3.org/2000/svg";

export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function svgElement(tag, attributes = {}) {
  const made = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

/** An element for a picture that the server's renderer drew. */
export function picture(svg) {
  const made = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  made.style.setProperty("--natural", `${made.getAttribute("width")}px`);
  made.style.setProperty("--natural-height", `${made.getAttribute("height")}px`);
  return made;
}

export const prompt = (text) => element("p", { className: "prompt" }, text);

const drawnFrom = new WeakMap();

/** Whether what `node` shows was drawn from anything other than these. If so, the caller draws it anew. */
export function isStale(node, ...inputs) {
  const before = drawnFrom.get(node);
  drawnFrom.set(node, inputs);
  return before?.length !== inputs.length || inputs.some((input, index) => input !== before[index]);
}

/** Fill a box with a note of some `tone` (good, warning, bad or plain); with no lines, empty it. */
export function note(box, tone = "", ...lines) {
  if (!isStale(box, tone, ...lines)) return;
  box.className = lines.length ? `note ${tone}` : "";
  box.replaceChildren(...lines.map((line) => (line.nodeType ? line : element("p", {}, sentence(line)))));
}

export function say(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * A field whose value counts as it is typed, so that nothing is left to happen on the click that follows.
 * `onType` is given the text, and a gesture that lasts until the field is left. The result shows a value.
 */
export function typed(input, onType) {
  let [gesture, value, isTyping] = [{}, "", false];
  input.addEventListener("input", () => {
    isTyping = true;
    try {
      onType(input.value, gesture);
    } finally {
      isTyping = false;
    }
  });
  input.addEventListener("change", () => {
    gesture = {};
    if (input.type === "number") input.value = value; // which may have been out of range
  });
  return (shown, owner) => {
    value = shown;
    if (isStale(input, shown, owner) && !isTyping) input.value = shown;
  };
}

/** The messages of the Python API start in lower case, and have no full stop. */
export function sentence(text) {
  const opened = /^[a-z]+[ :,]/.test(text) ? capitalized(text) : text;
  return /[.?!…]$/.test(text) ? opened : `${opened}.`;
}

export function speak(text) {
  $("spoken").textContent = text;
}

/** Grey a button out. Unlike `disabled`, this does not throw a keyboard user's focus off it. */
export function allow(button, allowed) {
  button.setAttribute("aria-disabled", !allowed);
}

/** Grey a button or an option out if there is a `refusal`, which it then tells when it is pointed at. */
export function offer(control, refusal, isReady = true) {
  control.title = refusal ? sentence(refusal) : "";
  if (control.matches("button")) allow(control, isReady && !refusal);
  else control.disabled = Boolean(refusal) && !control.selected && !control.checked;
}

export function onClick(button, action) {
  button.addEventListener("click", () => button.ariaDisabled !== "true" && action());
  return button;
}

export const button = (text, action, properties = {}) =>
  onClick(element("button", { type: "button", ...properties }, text), action);

export const radio = (name, value, text, onchange) =>
  element("label", {}, element("input", { type: "radio", name, value, onchange }), text);

export function choose(group, value) {
  for (const input of group.querySelectorAll("input")) input.checked = input.value === String(value);
}

/** Replace the buttons in a box, keeping the focus at the same place among them. */
export function refill(box, children) {
  const place = [...box.children].indexOf(document.activeElement);
  box.replaceChildren(...children);
  if (place >= 0) children[Math.min(place, children.length - 1)]?.focus();
}

export const grouped = (count) => BigInt(count).toLocaleString("en-US");

export const plural = (count, noun) => `${grouped(count)} ${noun}${BigInt(count) === 1n ? "" : "s"}`;

export const capitalized = (text) => text[0].toUpperCase() + text.slice(1);

export const listed = (words) => new Intl.ListFormat("en-GB").format(words);

/** Use a select as a menu. An arrow key opens it, where it would otherwise choose the first entry at once. */
export function onChoice(select, action) {
  select.addEventListener("keydown", (event) => {
    if (!event.key.startsWith("Arrow") || !select.showPicker) return;
    event.preventDefault();
    select.showPicker();
  });
  select.addEventListener("change", () => {
    const { value } = select;
    select.value = "";
    if (value) action(value);
  });
}
