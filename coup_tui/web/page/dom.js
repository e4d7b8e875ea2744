// Other people's words only ever become text nodes. Nothing here parses markup.

/** @typedef {Node | string | null | undefined | false | 0} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

const SVG_TAGS = ["svg", "path", "rect"];

/**
 * @param {string} selector a tag and its classes, such as "li.seat"
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG_TAGS.includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) continue;
    if (name.startsWith(".")) classes.push(name.slice(1));
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  if (classes.length) element.setAttribute("class", classes.join(" "));
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/** @param {Line | null | undefined} runs */
export function line(runs) {
  return (runs || []).map(([text, tone]) => {
    const words = tone.split(" ").filter(Boolean);
    // A name is bold, and one in another direction of writing must not reorder its sentence.
    const tag = words.includes("bold") ? "bdi" : "span";
    return words.length
      ? h([tag, ...words.map((word) => `tone-${word}`)].join("."), {}, text)
      : text;
  });
}

/** @param {Line} runs */
export function textOf(runs) {
  return runs.map(([text]) => text).join("");
}

/**
 * Make one element's children like another's. Those that stay keep their focus, what has been
 * typed into them, and how far they are scrolled. A new `data-key` makes a new element.
 * @param {Element} shown
 * @param {Element} wanted
 */
export function update(shown, wanted) {
  const spare = [...shown.childNodes];
  const children = [...wanted.childNodes].map((node) => {
    const place = spare.findIndex((old) => isSameKind(old, node));
    return place < 0 ? node : updated(spare.splice(place, 1)[0], node);
  });
  for (const old of spare) old.remove();
  children.forEach((child, place) => {
    if (shown.childNodes[place] !== child) shown.insertBefore(child, shown.childNodes[place]);
  });
}

/**
 * @param {Node} old
 * @param {Node} node
 */
function isSameKind(old, node) {
  if (!(old instanceof Element && node instanceof Element)) return old.nodeName === node.nodeName;
  const hasSameKey = old.getAttribute("data-key") === node.getAttribute("data-key");
  return old.tagName === node.tagName && old.classList[0] === node.classList[0] && hasSameKey;
}

/**
 * @param {ChildNode} old
 * @param {ChildNode} node
 */
function updated(old, node) {
  if (old.isEqualNode(node)) return old;
  if (!(old instanceof Element && node instanceof Element)) {
    old.nodeValue = node.nodeValue;
    return old;
  }
  for (const name of old.getAttributeNames()) {
    if (!node.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of node.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const chosen = node instanceof HTMLSelectElement && node.value;
  update(old, node);
  if (chosen && old instanceof HTMLSelectElement) old.value = chosen;
  return old;
}
