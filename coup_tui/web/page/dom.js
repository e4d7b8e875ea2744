// A drawing is a tree of plain objects, and only what differs from the last one touches the page.
// Other people's words only ever become text nodes. Nothing here parses markup.

/**
 * @typedef {object} Drawn
 * @property {string} tag empty for a text
 * @property {string} kind its tag, first class and `data-key`: only one of a kind replaces it
 * @property {Record<string, string>} attributes
 * @property {Drawn[]} children
 * @property {string} [text]
 * @property {ChildNode} [node] once it is on the page
 */
/** @typedef {Drawn | string | null | undefined | false | 0} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

const SVG_TAGS = ["svg", "path", "rect"];

/**
 * @param {string} selector a tag and its classes, such as "li.seat"
 * @param {Attributes} given a name such as ".is-out" is a class, which it has if the value is true
 * @param {(Child | Child[])[]} content
 * @returns {Drawn}
 */
export function h(selector, given, ...content) {
  const [tag, ...classes] = selector.split(".");
  const kind = `${tag}.${classes[0]}#${given["data-key"]}`;
  /** @type {Record<string, string>} */
  const attributes = {};
  for (const name in given) {
    const value = given[name];
    if (value === false || value === null || value === undefined) continue;
    if (name[0] === ".") classes.push(name.slice(1));
    else attributes[name] = value === true ? "" : String(value);
  }
  if (classes.length) attributes.class = classes.join(" ");
  const children = [];
  for (const part of content) {
    for (const child of Array.isArray(part) ? part : [part]) {
      if (child) children.push(typeof child === "string" ? text(child) : child);
    }
  }
  return { tag, kind, attributes, children };
}

/**
 * @param {string} words
 * @returns {Drawn}
 */
function text(words) {
  return { tag: "", kind: "", attributes: {}, children: [], text: words };
}

/** @param {Line | null | undefined} runs */
export function line(runs) {
  return (runs || []).map(([words, tone]) => {
    if (!tone.trim()) return words;
    // A name is bold, and one in another direction of writing must not reorder its sentence.
    const tag = tone.includes("bold") ? "bdi" : "span";
    return h(tag + ` ${tone}`.trimEnd().replace(/ +/g, ".tone-"), {}, words);
  });
}

/** @param {Line} runs */
export function textOf(runs) {
  return runs.map(([words]) => words).join("");
}

/**
 * Elements that stay keep their focus, what has been typed into them, and how far they are
 * scrolled.
 * @param {Element} parent
 * @param {Drawn[]} shown its children, as they were last drawn
 * @param {Drawn[]} wanted
 */
export function update(parent, shown, wanted) {
  const spare = [...shown];
  const nodes = wanted.map((drawn) => {
    const place = spare.findIndex((old) => old.kind === drawn.kind);
    return nodeFor(drawn, place < 0 ? undefined : spare.splice(place, 1)[0]);
  });
  for (const old of spare) old.node?.remove();
  if (wanted.length === shown.length && wanted.every((each, i) => each.node === shown[i].node)) {
    return;
  }
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/**
 * @param {Drawn} drawn
 * @param {Drawn | undefined} old
 */
function nodeFor(drawn, old) {
  const { tag, attributes } = drawn;
  if (!tag) {
    drawn.node = old?.node || document.createTextNode("");
    if (drawn.text !== old?.text) drawn.node.nodeValue = drawn.text || "";
    return drawn.node;
  }
  const element = /** @type {Element} */ (old?.node || newElement(tag));
  for (const name in old?.attributes) if (!(name in attributes)) element.removeAttribute(name);
  for (const name in attributes) {
    if (attributes[name] !== old?.attributes[name]) element.setAttribute(name, attributes[name]);
  }
  update(element, old?.children || [], drawn.children);
  // Once somebody has picked from it, a list no longer follows its attributes.
  if (element instanceof HTMLSelectElement && attributes.value !== old?.attributes.value) {
    element.value = attributes.value;
  }
  drawn.node = element;
  return element;
}

/** @param {string} tag */
function newElement(tag) {
  return SVG_TAGS.includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
}
