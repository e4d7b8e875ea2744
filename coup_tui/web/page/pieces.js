// What the phone and the room's screen both draw.

import { h, line, textOf } from "./dom.js";
import { reactionAt } from "./reactions.js";
import { local, parts, secondsLeft } from "./state.js";

/** @type {Record<string, string>} */
const ICONS = {
  menu: "M4 7h16M4 12h16M4 17h16",
  rules: "M8.5 9a3.5 3.5 0 1 1 5.2 3c-1.1.7-1.7 1.3-1.7 2.6M12 18.5v.1",
  chat: "M4 5h16v11h-9l-4 4v-4h-3z",
  close: "M6 6l12 12M18 6L6 18",
  check: "M5 12.5l5 5 9-11",
  send: "M5 12h14M13 6l6 6-6 6",
  more: "M12 5.5v.5M12 11.75v.5M12 18v.5",
  pause: "M9 6.5v11M15 6.5v11",
  crown: "M4 18h16l1-11-5 4-4-7-4 7-5-4z",
};

/** @param {string} name */
export function icon(name) {
  return h(
    "svg.icon",
    { viewBox: "0 0 24 24", "aria-hidden": "true" },
    h("path", { d: ICONS[name] }),
  );
}

/**
 * @param {Button} button
 * @param {string} style
 * @param {import("./dom.js").Attributes} more
 */
export function button({ id, label }, style = "quiet", more = {}) {
  return h(`button.button.${style}`, { type: "button", "data-tap": id, ...more }, line(label));
}

/**
 * The first is the main one.
 * @param {Button[]} buttons
 */
export function buttonList(buttons) {
  return buttons.map((each, place) => button(each, place ? "quiet" : "main"));
}

/**
 * One that is off says why.
 * @param {Command} command
 * @param {import("./dom.js").Attributes} more
 */
export function command({ id, label, value, isMain, isBarred, reason }, more = {}) {
  if (isBarred) return h("p.is-off", {}, h("b", {}, textOf(label)), " ", h("small", {}, reason));
  const attributes = { type: "button", "data-tap": id, ".main": Boolean(isMain), ...more };
  return h("button.button", attributes, line(label), value?.length && h("small", {}, line(value)));
}

/** For a button that takes another's place under the thumb. It takes no tap at first. */
export function guarded() {
  return { "data-answer": true, "aria-disabled": local.isSettling && "true" };
}

/**
 * @param {Button} button
 * @param {string} name
 */
export function iconButton({ id, label }, name) {
  const attributes = { type: "button", "data-tap": id, "aria-label": textOf(label) };
  return h("button.tool", attributes, icon(name));
}

/**
 * @param {Field} field
 * @param {boolean} isLabelShown
 */
export function textField({ label, limit, value, isSecret }, isLabelShown = true) {
  const input = h("input", {
    type: isSecret ? "password" : "text",
    maxlength: limit,
    value,
    autocomplete: "off",
    enterkeyhint: "go",
    placeholder: !isLabelShown && label,
  });
  return h("label.field", {}, h("span", { ".unseen": !isLabelShown }, label), input);
}

/** @param {Row} row */
export function picker({ label, values }) {
  const options = values.map((each) => h("option", { value: each.id }, textOf(each.label)));
  const value = values.find((each) => each.isChosen)?.id;
  return h("span.picker", {}, h("select", { "aria-label": textOf(label), value }, options));
}

/** @param {Row} row */
export function optionRow(row) {
  const { label, value, help, values } = row;
  const change = row.button && {
    type: "button",
    "data-tap": row.button.id,
    "aria-label": `${textOf(label)}: ${textOf(value)}`,
  };
  return h(
    "li.option",
    { "data-key": row.id },
    h("span.option-name", {}, line(label)),
    values.length
      ? picker(row)
      : h(change ? "button.value" : "span.value", change || {}, line(value)),
    help && h("small", {}, help),
  );
}

/** @param {string} character */
export function portrait(character) {
  return h("img.portrait", {
    src: parts.characters[character].portrait,
    alt: "",
    draggable: "false",
  });
}

/**
 * @param {string} character
 * @param {boolean} isDead
 */
export function cardFace(character, isDead = false) {
  const { name, powers } = parts.characters[character];
  const facts = isDead ? [parts.words.lost] : powers;
  const picture = { role: "img", "aria-label": [name, ...facts].join(", ") };
  return h(
    `span.card.of-${character}`,
    { ...picture, ".is-dead": isDead, "data-key": `${character}:${isDead}` },
    portrait(character),
    h(
      "span.card-words",
      {},
      h("b", {}, name),
      facts.map((text) => h("small", {}, text)),
    ),
  );
}

export function cardBack() {
  const attributes = { role: "img", "aria-label": parts.words.hiddenCard };
  return h("span.card.of-back", attributes, h("span.mystery", {}, "?"));
}

/** @param {string[] | undefined} characters */
export function cast(characters) {
  return (
    characters &&
    h(
      "div.cast",
      {},
      characters.map((character) => cardFace(character)),
    )
  );
}

/** @param {Seat} seat */
export function purse({ coins, purse }) {
  const attributes = { role: "img", "aria-label": purse, "data-key": coins };
  return h("span.purse", attributes, h("span.coin", {}), String(coins));
}

/** @param {Seat} seat */
export function sideMark({ side }) {
  if (!side) return null;
  const { name, mark } = parts.sides[side];
  return h(`span.side.tone-${side}`, { role: "img", "aria-label": name, title: name }, mark);
}

/**
 * @param {Seat} seat
 * @param {boolean} isShort
 */
export function claims(seat, isShort) {
  const names = seat.claims.map((character) => {
    const { name, short } = parts.characters[character];
    return h(`span.tone-${character}`, {}, ` ${isShort || seat.claims.length > 2 ? short : name}`);
  });
  return (
    names.length > 0 &&
    h("span.claims", {}, h("span.said", { ".unseen": isShort }, parts.words.said), names)
  );
}

/**
 * @param {Seat[]} seats
 * @param {number} few how many have room for large cards
 */
export function seatList(seats, few) {
  const isFew = seats.length <= few;
  const tiles = seats.map((seat) => {
    const cards = seat.cards.map((card) =>
      card.character ? cardFace(card.character, card.isDead) : cardBack(),
    );
    const choice = parts.prompt?.choices.find((each) => each.seat === seat.number);
    const tile = h(
      choice ? "button.seat" : "div.seat",
      {
        ".is-active": seat.isActive,
        ".is-targeted": seat.isTargeted,
        ".is-out": seat.isOut,
        "data-tap": choice?.id,
        ...(choice && guarded()),
      },
      h("span.seat-name", {}, sideMark(seat), h("bdi.fit", {}, seat.name)),
      seat.tag && h("span.tag", {}, seat.tag),
      h("span.holdings", {}, cards, !seat.isOut && purse(seat)),
      h(
        "span.seat-news",
        {},
        h("span.status", {}, line(seat.status)),
        claims(seat, !(isFew || local.isScreen)),
      ),
      reactionAt(seat),
    );
    return h("li", { "data-key": seat.number }, tile);
  });
  return h(
    "ul.seats",
    {
      "aria-label": parts.words.seats,
      ".is-few": isFew,
      ".is-paused": Boolean(parts.game?.isPaused),
      "data-count": seats.length,
    },
    tiles,
  );
}

export function timer() {
  if (!parts.countdown) return null;
  const left = Math.ceil(Math.min(secondsLeft(), parts.countdown.length));
  const bar = { max: parts.countdown.length, value: left, "aria-label": parts.words.timeLeft };
  return h(
    "div.timer",
    { ".is-short": left <= 5, "data-key": parts.countdown.ends },
    h("progress", bar),
    h("span.seconds", { "aria-hidden": "true" }, clock(left)),
  );
}

/** @param {number} seconds */
function clock(seconds) {
  if (seconds < 100) return String(seconds);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {StoryItem[]} items */
export function storyLines(items) {
  const shown = items.filter((item) => !(item.kind === "secret" && parts.game?.isHidden));
  return shown.map((item) =>
    h(`p.told.is-${item.kind || "event"}`, { "data-key": item.key }, line(item.line)),
  );
}

/** @param {number} count */
export function recentStory(count) {
  const lines = storyLines((parts.story || []).slice(-count));
  return h("div.recent.from-bottom", {}, h("div", { role: "log" }, lines));
}

/** @param {Ways} ways */
function qrCode({ code }) {
  const box = `0 0 ${code.size} ${code.size}`;
  return h(
    "svg.code",
    { viewBox: box, role: "img", "aria-label": parts.words.code, "shape-rendering": "crispEdges" },
    h("rect", { width: code.size, height: code.size, fill: "#fff" }),
    h("path", { d: code.path, fill: "#000" }),
  );
}

/** @param {Ways} ways */
export function waysIn(ways) {
  const list = ways.best.flatMap(([kind, way]) => [h("dt", {}, kind), h("dd", {}, way)]);
  const remarks = ways.remarks.map((text) => h("p.tone-muted", {}, text));
  return h("div.ways", {}, qrCode(ways), h("div.ways-text", {}, h("dl", {}, list), remarks));
}

/** @param {boolean | null} isReady null for somebody who does not play next */
export function readyMark(isReady) {
  const label = isReady ? parts.words.ready : parts.words.notReady;
  if (isReady === null) return h("span.mark.is-absent", {});
  const attributes = { role: "img", "aria-label": label, ".is-ready": isReady };
  return h("span.mark", attributes, isReady && icon("check"));
}

/** @param {number} count */
export function wins(count) {
  const attributes = { role: "img", "aria-label": `${parts.words.wins}: ${count}` };
  return count > 0 && h("span.wins", attributes, `★\u00a0${count}`);
}

/** @param {Member[]} members */
export function memberList(members) {
  const rows = members.map((member) =>
    h(
      "li.member",
      { "data-key": member.id },
      readyMark(member.isReady),
      h(
        "span.member-name",
        {},
        h("span.fit", {}, line(member.name)),
        h("small", {}, line(member.tags)),
      ),
      wins(member.wins),
      member.options && iconButton(member.options, "more"),
    ),
  );
  return h("ul.members", {}, rows);
}

/**
 * @param {string} name
 * @param {string} title
 * @param {import("./dom.js").Child} corner
 * @param {(import("./dom.js").Child | import("./dom.js").Child[])[]} body
 */
export function panel(name, title, corner, ...body) {
  const heading = h("div.panel-head", {}, h("h2", {}, title), corner && h("span", {}, corner));
  return h(`section.panel.${name}`, { "data-key": name }, heading, ...body);
}

export function logo() {
  return h("div.logo", {}, icon("crown"), h("h1", {}, "Coup"), h("p", {}, parts.words.motto));
}
