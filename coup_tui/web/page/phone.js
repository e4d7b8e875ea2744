// The phone: one thumb, upright. What has to be answered is at the bottom.

import { h, line } from "./dom.js";
import { entrance } from "./entrance.js";
import * as draw from "./pieces.js";
import { podium } from "./podium.js";
import { picksSeat, promptBox } from "./prompt.js";
import { reactionAt } from "./reactions.js";
import { awards, evening, truth, winner } from "./results.js";
import { stage } from "./stage.js";
import { local, parts } from "./state.js";

const RECENT_LINES = 8;
const MOST_WIDE_SEATS = 4;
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
    h("h1", {}, h("bdi.fit", {}, parts.title)),
    h("small", {}, line(game ? game.facts : parts.match)),
  );
  return h("header.bar", {}, title, chat, toolButtons());
}

/** @param {Lobby} lobby */
function lobbyPage({ members, count, options, actions, basics, cards }) {
  const { words, ways } = parts;
  const controls = actions.map((each) =>
    h("div.pair", {}, draw.command(each), each.picker && draw.picker(each.picker)),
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
    dock(),
  ];
}

/**
 * @param {Game} game
 * @param {Prompt} prompt
 */
function gamePage(game, prompt) {
  const seats = parts.seats || [];
  const isMoment = parts.stage?.isMoment && !picksSeat(); // It must hide no target.
  return [
    game.warning && h("p.warning", { role: "alert" }, game.warning),
    middle(
      "game",
      draw.seatList(seats, MOST_WIDE_SEATS),
      h("p.fine", {}, line(game.unseen)),
      isMoment && stage(),
      h(
        "div.lately",
        { ".is-asking": prompt.isUrgent },
        !parts.stage?.isMoment && stage(),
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
    reactionAt(seat),
  );
}

/** @param {Results} results */
function resultsPage(results) {
  const record =
    results.download && h("a.button.quiet", { href: "/record", download: true }, results.download);
  const top = parts.podium
    ? [podium(parts.podium), evening(), winner(results)]
    : [winner(results), evening()];
  return [middle("results", top, awards(), truth(results), record), dock()];
}

/** Between games: the latest news, what the next game waits for, and the ways on. */
function dock() {
  const onward = (parts.onward || []).map((each) => draw.command(each, draw.guarded()));
  return h(
    "footer.dock",
    {},
    draw.recentStory(2),
    h("p.waiting", { role: "status" }, line(parts.status)),
    h("div.onward", {}, onward),
  );
}
