// A name or a large word is never cut: it is made smaller, and past a point it takes two lines.

const SMALLEST = "0.6rem";
const ROOM = 0.97; // Letters do not shrink quite in proportion.

/** What each was last fitted for. @type {WeakMap<Element, string>} */
const fitted = new WeakMap();

/** @param {Element} element */
function stateOf(element) {
  return `${innerWidth}:${innerHeight}:${element.clientWidth}:${element.textContent}`;
}

/** @param {Element} element */
function sizeOf(element) {
  return Number.parseFloat(getComputedStyle(element).fontSize);
}

/** @param {Element} page */
export function fitTexts(page) {
  const all = /** @type {HTMLElement[]} */ ([...page.querySelectorAll(".fit")]);
  const changed = all.filter((element) => fitted.get(element) !== stateOf(element));
  // All are reset, then measured, then set: each switch between those lays the page out again.
  for (const element of changed) element.removeAttribute("style");
  const tooWide = changed.filter((element) => element.scrollWidth > element.clientWidth);
  const sizes = tooWide.map((each) => (ROOM * sizeOf(each) * each.clientWidth) / each.scrollWidth);
  for (const [place, { style }] of tooWide.entries()) {
    style.fontSize = `max(${sizes[place]}px, ${SMALLEST})`;
    style.lineHeight = "1";
    style.overflowWrap = "anywhere";
    style.whiteSpace = "normal";
  }
  for (const element of changed) fitted.set(element, stateOf(element));
}
