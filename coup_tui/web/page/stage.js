// The middle of the table. Each highlight has its moment, and no prompt ever waits for one.

import { h, line, textOf } from "./dom.js";
import { cardFace, longMark } from "./pieces.js";
import { play } from "./sound.js";
import { local } from "./state.js";

const PACE = local.isScreen ? 1100 : 700; // ms
const MOST_WAITING = 4;

/** @type {Highlight[]} */
let waiting = [];
/** @type {Highlight | undefined} */
let shown;
let number = 0;
let timer = 0;

/**
 * @param {StoryItem[]} items
 * @param {boolean} isNews false for a story that is told again
 * @param {() => void} onChange
 */
export function queueHighlights(items, isNews, onChange) {
  const fresh = items.flatMap((item) => item.highlight || []);
  const all = [...waiting, ...fresh];
  waiting = all.filter((each, place) => each.isDramatic || place === all.length - 1);
  waiting = isNews ? waiting.slice(-MOST_WAITING) : [];
  if (!isNews) shown = fresh.pop();
  else if (!timer) showNext(onChange);
}

/** Beside a question, an earlier moment would mislead. */
export function skipToLatest() {
  if (waiting.length) number += 1;
  shown = waiting.pop() || shown;
  waiting = [];
}

/** @param {() => void} onChange */
function showNext(onChange) {
  const next = waiting.shift();
  timer = 0;
  if (!next) return;
  const isNew =
    !shown || textOf([...shown.who, ...shown.word]) !== textOf([...next.who, ...next.word]);
  shown = next;
  if (isNew) number += 1;
  if (local.isScreen && next.isDramatic) play(next.word[0][1]);
  const pace = next.isDramatic ? PACE : PACE / 2;
  timer = window.setTimeout(() => {
    showNext(onChange);
    onChange();
  }, pace);
}

/** A screen reader has the story instead. */
export function stage() {
  if (!shown?.word.length)
    return h("div.stage", {}, h("span.watermark", { "aria-hidden": "true" }));
  const tone = shown.word[0][1];
  return h(
    `div.stage.is-${tone}`,
    { "data-key": number, "aria-hidden": "true" },
    shown.card && cardFace(shown.card, shown.dead),
    h(
      "div.stage-words",
      {},
      h("div.who", {}, line(shown.who)),
      h("div.word", {}, h("div", longMark(textOf(shown.word)), line(shown.word))),
      h("div.sentence", {}, line(shown.sentence)),
    ),
  );
}
