// The middle of the table. The server holds each moment for a while, and no tap waits for one.

import { h, line, textOf } from "./dom.js";
import { cardFace, icon } from "./pieces.js";
import { parts } from "./state.js";

/**
 * Its animation starts again whenever this changes.
 * @param {Highlight | undefined} shown
 */
export function keyOf(shown) {
  return shown && textOf([...shown.who, ...shown.word]);
}

/** A screen reader has the story instead. */
export function stage() {
  const shown = parts.stage;
  if (parts.game?.isPaused && !shown?.isMoment) {
    const word = h("div.word", {}, parts.words.paused);
    return h("div.stage.is-paused", { "aria-hidden": "true" }, icon("pause"), word);
  }
  if (!shown?.word.length)
    return h("div.stage", {}, h("span.watermark", { "aria-hidden": "true" }));
  return h(
    `div.stage.of-${shown.tone}`,
    { ".is-moment": shown.isMoment, "data-key": keyOf(shown), "aria-hidden": "true" },
    shown.card && cardFace(shown.card, shown.dead),
    h(
      "div.stage-words",
      {},
      h("div.who", {}, h("div.fit", {}, line(shown.who))),
      h("div.word", {}, h("div.fit", {}, line(shown.word))),
      h("div.sentence", {}, line(shown.sentence)),
    ),
  );
}
