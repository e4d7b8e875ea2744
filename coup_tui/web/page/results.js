// After a game, on a phone and on the room's screen.

import { h, line } from "./dom.js";
import { cast, panel, readyMark, wins } from "./pieces.js";
import { local, parts } from "./state.js";

const TIME_A_TURN = 6000; // ms
const USUAL_ROWS = 10; // Those who have left make more.

/** @param {Results} results */
export function winner({ headline, verdict, hand }) {
  const words = h(
    "div",
    {},
    h("h2", {}, h("div.fit", {}, line(headline))),
    h("p", {}, line(verdict)),
  );
  return h("section.winner", {}, words, hand.length > 0 && cast(hand));
}

export function evening() {
  const { words } = parts;
  const heads = [words.game, words.bluffs, words.wins, words.ready].map((text) =>
    h("th", { scope: "col" }, text),
  );
  const rows = (parts.standings || []).map((row) =>
    h(
      "tr",
      { ".has-left": row.hasLeft },
      h("td.place", {}, row.place && String(row.place)),
      h("th", { scope: "row" }, h("bdi.fit", {}, row.name)),
      h("td", {}, row.finish),
      h("td", {}, row.bluffs),
      h("td", {}, wins(row.wins)),
      h("td", {}, row.hasLeft ? h("small", {}, words.gone) : readyMark(row.isReady)),
    ),
  );
  const table = h(
    "table",
    {},
    h("thead", {}, h("tr", {}, h("td", { colspan: 2 }), heads)),
    h("tbody", { ".is-crowded": rows.length > USUAL_ROWS }, rows),
  );
  return panel("evening", words.evening, null, table);
}

export function awards() {
  const items = (parts.awards || []).map(({ title, deed }) =>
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
