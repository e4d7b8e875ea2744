// The phone's question, under its cards: the timer, the choices, and the buttons beside them.

import { h, line } from "./dom.js";
import { button, guarded, portrait, timer } from "./pieces.js";
import { reactionButtons } from "./reactions.js";
import { parts, secondsLeft } from "./state.js";

const MOST_WIDE_CHOICES = 4;
const MOST_WIDE_TARGETS = 2;
const LITTLE_TIME = 10; // seconds. Until then, only the menu offers more.

/** @param {Prompt} prompt */
export function promptBox({ id, isUrgent, title, text, note, advice, choices, aside, moreTime }) {
  const mostWide = picksSeat() ? MOST_WIDE_TARGETS : MOST_WIDE_CHOICES;
  const isCompact = choices.length > mostWide || !isUrgent;
  const group = { role: "group", "aria-label": parts.words.choices, ".is-compact": isCompact };
  return h(
    "div.prompt",
    {},
    timer(),
    h(
      "div.pair",
      {},
      h(
        "div.asking",
        { "aria-live": "polite", "aria-atomic": "true" },
        h("h2", {}, line(title)),
        text.length > 0 && h("p", {}, line(text)),
        advice.length > 0 && h("p.advice", {}, line(advice)),
      ),
      h(
        "div.asides",
        {},
        moreTime && secondsLeft() <= LITTLE_TIME && button(moreTime, "grave"),
        aside && button(aside),
      ),
    ),
    note.length > 0 && h("p.note", {}, line(note)),
    choices.length > 0 && h("div.choices", { ...group, "data-key": id }, choices.map(choiceButton)),
    !isUrgent && reactionButtons(guarded()),
  );
}

export function picksSeat() {
  return Boolean(parts.prompt?.choices.some((choice) => typeof choice.seat === "number"));
}

/** @param {Choice} choice */
function choiceButton({ id, label, details, coins, gist, cards = [], isBarred, isMinor, tone }) {
  const thumbs = cards.map((card) => h(`span.thumb.of-${card}`, {}, portrait(card)));
  const powers = cards.length === 1 && parts.characters[cards[0]].powers.join(" · ");
  return h(
    tone ? `button.choice.is-toned.of-${tone}` : "button.choice",
    { ".is-minor": Boolean(isMinor), "data-tap": id, disabled: isBarred, ...guarded() },
    thumbs.length > 0 && h("span.thumbs", {}, thumbs),
    h(
      "span.choice-words",
      {},
      h("span.choice-name", {}, h("b", {}, line(label)), " ", coins && h("b", {}, line(coins))),
      " ",
      h("small", {}, details?.length ? line(details) : powers),
      " ",
      gist?.length && h("small.gist", {}, line(gist)),
    ),
  );
}
