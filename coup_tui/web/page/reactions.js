// One-tap reactions: their buttons, and the bubbles that show them for a few seconds.
// A screen reader has them in the story.

import { h, line } from "./dom.js";
import { parts } from "./state.js";

/** @param {import("./dom.js").Attributes} more */
export function reactionButtons(more) {
  const buttons = (parts.chat?.reactions || []).map(({ id, label }) =>
    h("button", { type: "button", "data-tap": id, ...more }, h("span", {}, line(label))),
  );
  return h("div.reacting", { role: "group", "aria-label": parts.words.react }, buttons);
}

/** @param {Seat} seat */
export function reactionAt({ player }) {
  const label = parts.reactions?.find(({ name }) => name === player)?.label;
  return label && h("span.bubble", { "data-key": label, "aria-hidden": "true" }, label);
}

/** Those of people who have no seat to show them at. */
export function otherReactions() {
  const seated = (parts.seats || []).map((seat) => seat.player);
  const bubbles = (parts.reactions || [])
    .filter(({ name }) => !seated.includes(name))
    .map(({ name, label }) =>
      h("span.bubble", { "data-key": name + label }, h("bdi", {}, name), " ", label),
    );
  return h("div.bubbles", { "aria-hidden": "true" }, bubbles);
}
