// The phone: one thumb, upright. What has to be answered is at the bottom.

import { h, line } from "./dom.js";
import { entrance } from "./entrance.js";
import * as draw from "./pieces.js";
import { awards, evening, truth, winner } from "./results.js";
import { stage } from "./stage.js";
import { local, parts } from "./state.js";

const RECENT_LINES = 8;
const MOST_WIDE_SEATS = 4;
const MOST_WIDE_CHOICES = 4;
const MOST_WIDE_TARGETS = 2;
const MOST_ACTIONS_WITH_NEWS = 8; // With more, a short phone's seats lose their last line.

export function phone() {
  const { lobby, game, prompt, results } = parts;
  if (lobby) return [bar(), ...lobbyPage(lobby)];
  if (game && prompt) return [bar(), ...gamePage(game, prompt)];
  if (results) return [bar(), ...resultsPage(results)];
  const tools = h("header.corner", {}, toolButtons());
  return [tools, middle("entrance", parts.entrance && entrance(parts.entrance))];
}

/**
 * @param {string} key
 * @param {(import("./dom.js").Child | import("./dom.js").Child[])[]} content
 */
function middle(key, ...content) {
  const isTight = (parts.prompt?.choices.length || 0) > MOST_ACTIONS_WITH_NEWS;
  return h(
    `main.middle.in-${key}`,
    { "data-key": key, tabindex: 0, ".is-tight": isTight },
    ...content,
  );
}

function toolButtons() {
  return (parts.tools || []).map((tool) => draw.iconButton(tool, tool.icon));
}

function bar() {
  const { game, words, story = [] } = parts;
  const unread = story.filter((item) => item.kind === "chat" && item.key > local.read).length;
  const chat = h(
    "button.tool",
    {
      "data-toggle": "isStoryOpen",
      "aria-label": game ? `${words.story}, ${words.chat}` : words.chat,
    },
    draw.icon("chat"),
    unread > 0 && h("span.badge", {}, String(unread)),
  );
  const title = h(
    "div.bar-title",
    {},
    h("h1", {}, parts.title),
    game && h("small", {}, line(game.facts)),
  );
  return h("header.bar", {}, title, chat, toolButtons());
}

/** @param {Lobby} lobby */
function lobbyPage({ members, count, options, actions, ready, status, basics, cards }) {
  const { words, ways } = parts;
  const controls = actions.map((row) =>
    h(
      "div.pair",
      {},
      row.button && draw.button(row.button),
      row.values.length > 0 && draw.picker(row),
    ),
  );
  return [
    middle(
      "lobby",
      draw.panel(
        "people",
        words.seats,
        count,
        draw.memberList(members),
        h("div.column", {}, controls),
      ),
      draw.panel(
        "primer",
        words.primer,
        null,
        basics.map((text) => h("p", {}, line(text))),
        draw.cast(cards),
      ),
      draw.panel("options", words.rules, null, h("ul", {}, options.map(draw.optionRow))),
      ways && draw.panel("friends", words.scan, null, draw.waysIn(ways)),
    ),
    h(
      "footer.dock",
      {},
      draw.recentStory(2),
      h("p.waiting", { role: "status" }, line(status)),
      ready && draw.button(ready, ready.isQuiet ? "quiet" : "main", draw.guarded()),
    ),
  ];
}

/**
 * @param {Game} game
 * @param {Prompt} prompt
 */
function gamePage(game, prompt) {
  const seats = parts.seats || [];
  return [
    game.warning && h("p.warning", { role: "alert" }, game.warning),
    middle(
      "game",
      draw.seatList(seats, MOST_WIDE_SEATS),
      h("p.fine", {}, line(game.unseen)),
      h(
        "div.lately",
        { ".is-asking": prompt.choices.length > 0 },
        stage(),
        draw.recentStory(RECENT_LINES),
      ),
    ),
    h(
      "footer.dock.in-game",
      { ".is-urgent": prompt.isUrgent, "data-key": "game" },
      parts.hand && hand(parts.hand, game.isHidden),
      promptBox(prompt),
    ),
  ];
}

/**
 * @param {Seat} seat
 * @param {boolean} isHidden
 */
function hand(seat, isHidden) {
  const { words } = parts;
  const isCovered = isHidden && !local.isPeeking && !seat.isOut;
  const cards = seat.cards.map(({ character, isDead }) =>
    character && (isDead || !isCovered) ? draw.cardFace(character, isDead) : draw.cardBack(),
  );
  const own = h("span.own", {}, draw.purse(seat), draw.sideMark(seat));
  const held = isHidden
    ? h("button.held", { "data-peek": true }, cards, isCovered && h("span.hint", {}, words.press))
    : h("div.held", {}, cards);
  return h(
    "section.hand",
    { "aria-label": words.hand, ".is-crowded": cards.length > 2 },
    held,
    own,
  );
}

/** @param {Prompt} prompt */
function promptBox({ id, title, text, note, choices, back }) {
  const isCompact = choices.length > (back ? MOST_WIDE_TARGETS : MOST_WIDE_CHOICES);
  const group = { role: "group", "aria-label": parts.words.choices, ".is-compact": isCompact };
  return h(
    "div.prompt",
    {},
    draw.timer(),
    h(
      "div.pair",
      {},
      h(
        "div.asking",
        { "aria-live": "polite", "aria-atomic": "true" },
        h("h2", {}, line(title)),
        text.length > 0 && h("p", {}, line(text)),
      ),
      back && draw.button(back),
    ),
    note.length > 0 && (back || !choices.length) && h("p.note", {}, line(note)),
    choices.length > 0 && h("div.choices", { ...group, "data-key": id }, choices.map(choiceButton)),
  );
}

/** @param {Choice} choice */
function choiceButton({ id, label, details, coins, gist, cards = [], isBarred, isChallenge }) {
  const thumbs = cards.map((card) => h(`span.thumb.of-${card}`, {}, draw.portrait(card)));
  const powers = cards.length === 1 && parts.characters[cards[0]].powers.join(" · ");
  return h(
    "button.choice",
    {
      ".is-challenge": isChallenge,
      "data-tap": id,
      disabled: isBarred,
      ...draw.guarded(),
    },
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

/** @param {Results} results */
function resultsPage(results) {
  const onward = draw.buttonList(parts.onward || [], draw.guarded());
  const record =
    results.download && h("a.button.quiet", { href: "/record", download: true }, results.download);
  return [
    middle("results", winner(results), evening(), awards(results), truth(results), record),
    h("footer.dock", {}, draw.recentStory(2), h("div.pair", {}, onward)),
  ];
}
