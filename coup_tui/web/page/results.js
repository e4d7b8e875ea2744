// After a game, on a phone and on the room's screen.

import { h, line, textOf } from "./dom.js";
import { cast, longMark, panel, readyMark, wins } from "./pieces.js";
import { local, parts } from "./state.js";

const TIME_A_TURN = 6000; // ms

/** @param {Results} results */
export function winner({ headline, verdict, hand }) {
  const words = h(
    "div",
    {},
    h("h2", {}, h("div", longMark(textOf(headline)), line(headline))),
    h("p", {}, line(verdict)),
  );
  return h("section.winner", {}, words, hand.length > 0 && cast(hand));
}

export function evening() {
  const { words } = parts;
  const heads = [words.bluffs, words.wins, words.ready].map((text) =>
    h("th", { scope: "col" }, text),
  );
  const rows = (parts.standings || []).map((row) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, h("bdi", longMark(row.name), row.name)),
      h("td", {}, row.bluffs),
      h("td", {}, wins(row.wins)),
      h("td", {}, readyMark(row.isReady)),
    ),
  );
  const table = h(
    "table",
    {},
    h("thead", {}, h("tr", {}, h("td", {}), heads)),
    h("tbody", {}, rows),
  );
  return panel("evening", words.evening, null, table);
}

/** @param {Results} results */
export function awards({ awards }) {
  const items = awards.map(({ title, deed }) =>
    h("li", {}, h("b.tone-gold", {}, `★ ${title}`), h("span", {}, line(deed))),
  );
  return items.length > 0 && panel("awards", parts.words.awards, null, h("ul", {}, items));
}

/**
 * Nobody scrolls the room's screen, so each turn comes to the top for a while.
 * @param {Results["truth"]} told
 */
function rotated(told) {
  const starts = told.flatMap((item, place) => (item.isTurn ? [place] : []));
  const first = starts[Math.floor(performance.now() / TIME_A_TURN) % starts.length] || 0;
  return [...told.slice(first), ...told.slice(0, first)];
}

/** @param {Results} results */
export function truth({ truth, count, views }) {
  const hasBluffs = truth.some((item) => item.hasBluff);
  const isWhole = local.isWholeStory || !hasBluffs;
  const told = truth.filter((item) => isWhole || item.hasBluff);
  const lines = (local.isScreen ? rotated(told) : told).map((item) =>
    h("p.told", { ".is-turn": item.isTurn }, line(item.line)),
  );
  const toggle = { type: "button", "data-toggle": "isWholeStory" };
  return panel(
    "truth",
    parts.words.truth,
    null,
    h("p.count", {}, line(count)),
    hasBluffs && !local.isScreen && h("button.button.quiet", toggle, views[isWhole ? 0 : 1]),
    h("div.truth-lines", {}, lines),
  );
}
