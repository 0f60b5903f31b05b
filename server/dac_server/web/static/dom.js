// Every element is made here, from text and never from markup, so that users' text stays text.

export const $ = (id) => document.getElementById(id);

export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

const drawn = new WeakMap();

// Drawing only on a change keeps the focus, the selection and screen readers undisturbed.
export function differs(element, data) {
  const now = JSON.stringify(data);
  if (drawn.get(element) === now) return false;
  drawn.set(element, now);
  return true;
}

export const key = (name) => h("kbd", { "aria-hidden": true }, name);

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export function agree(question, answer) {
  fill($("question"), question);
  fill($("agree"), answer);
  $("asking").returnValue = "";
  $("asking").showModal();
  return new Promise((done) => $("asking").addEventListener("close", () => done($("asking").returnValue === "yes"), { once: true }));
}

// Words in the styles that the server names. A note's mark is raised for screen readers too.
export const styled = (runs) => runs.map(([piece, styles]) => (styles ? h(styles.includes("raised") ? "sup" : "span", { class: styles }, piece) : piece));

let timer;

export function toast(message, failed = false) {
  fill($("toast"), h("p", { class: failed && "failed", click: () => fill($("toast")) }, message));
  clearTimeout(timer);
  timer = setTimeout(() => fill($("toast")), failed ? 15000 : 3500);
}
