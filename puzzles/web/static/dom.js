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
  return made;
}

export const prompt = (text) => element("p", { className: "prompt" }, text);

/** Fill a box with a note of some `tone` (good, warning, bad or plain); with no lines, empty it. */
export function note(box, tone = "", ...lines) {
  box.className = lines.length ? `note ${tone}` : "";
  box.replaceChildren(...lines.map((line) => element("p", {}, sentence(line))));
}

/** The messages of the Python API start in lower case, and have no full stop. */
export function sentence(text) {
  const capitalized = /^[a-z]+[ :,]/.test(text) ? text[0].toUpperCase() + text.slice(1) : text;
  return /[.?!…]$/.test(text) ? capitalized : `${capitalized}.`;
}

/** Say what went wrong outside a search, or with no error, that nothing did. */
export function complain(error) {
  $("alert").textContent = error ? sentence(error.message) : "";
  if (error) $("alert").scrollIntoView({ block: "nearest" });
}

export function speak(text) {
  $("spoken").textContent = text;
}

/** Grey a button out. Unlike `disabled`, this does not throw a keyboard user's focus off it. */
export function allow(button, allowed) {
  button.setAttribute("aria-disabled", !allowed);
}

export function onClick(button, action) {
  button.addEventListener("click", () => button.ariaDisabled !== "true" && action());
}

/** Replace the buttons in a box, keeping the focus at the same place among them. */
export function refill(box, children) {
  const place = [...box.children].indexOf(document.activeElement);
  box.replaceChildren(...children);
  if (place >= 0) children[Math.min(place, children.length - 1)]?.focus();
}

export const grouped = (count) => BigInt(count).toLocaleString("en-US");

export const plural = (count, noun) => `${grouped(count)} ${noun}${BigInt(count) === 1n ? "" : "s"}`;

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
