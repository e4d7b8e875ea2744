// The middle of the table. Each highlight has its moment, and no prompt ever waits for one.

import { h, line, textOf } from "./dom.js";
import { cardFace } from "./pieces.js";
import { play } from "./sound.js";
import { local } from "./state.js";

const PACE = local.isScreen ? 1400 : 700; // ms
const MOST_WAITING = 6;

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
  waiting = isNews ? [...waiting, ...fresh].slice(-MOST_WAITING) : [];
  if (!isNews) shown = fresh.pop();
  else if (!timer) showNext(onChange);
}

/** @param {() => void} onChange */
function showNext(onChange) {
  const next = waiting.shift();
  timer = 0;
  if (!next) return;
  const isNew = !shown || textOf([...shown.who, ...shown.word]) !== textOf([...next.who, ...next.word]);
  shown = next;
  if (isNew) number += 1;
  if (isNew && local.isScreen && next.card) play(next.word[0][1]);
  const pace = isNew && waiting.length < 4 ? PACE : PACE / 2;
  timer = window.setTimeout(() => {
    showNext(onChange);
    onChange();
  }, pace);
}

/** A screen reader has the story instead. */
export function stage() {
  if (!shown?.word.length) return h("div.stage", {}, h("span.watermark", { "aria-hidden": "true" }));
  const tone = shown.word[0][1];
  return h(
    `div.stage.is-${tone}`,
    { "data-key": number, "aria-hidden": "true" },
    shown.card && cardFace(shown.card, shown.dead),
    h(
      "div.stage-words",
      {},
      h("div.who", {}, line(shown.who)),
      h("div.word", {}, line(shown.word)),
      h("div.sentence", {}, line(shown.sentence)),
    ),
  );
}
