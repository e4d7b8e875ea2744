// The room's screen: read from across a room, and never touched.

import { h, line } from "./dom.js";
import { entrance } from "./entrance.js";
import * as draw from "./pieces.js";
import { awards, evening, truth, winner } from "./results.js";
import { stage } from "./stage.js";
import { parts } from "./state.js";

const STORY_LINES = 14;
const SEATS_IN_A_ROW = 5;

export function screen() {
  const { lobby, game, prompt, results } = parts;
  const tools = (parts.tools || []).map((tool) => draw.iconButton(tool, tool.icon));
  const bar = h(
    "header.bar",
    {},
    parts.title && [h("b.brand", {}, "Coup"), h("h1", {}, parts.title)],
    h("span.facts", {}, game && [h("span", {}, line(game.facts)), h("span", {}, line(game.check))]),
    tools,
  );
  if (lobby) return [bar, lobbyPage(lobby)];
  if (game && prompt) return [bar, gamePage(game, prompt)];
  if (results) return [bar, resultsPage(results)];
  const door = parts.entrance && entrance(parts.entrance);
  return [bar, h("main.room.in-entrance", { "data-key": "entrance" }, waysPanel(), door)];
}

function waysPanel() {
  return parts.ways && draw.panel("friends", parts.words.scan, null, draw.waysIn(parts.ways));
}

/** @param {Lobby} lobby */
function lobbyPage({ members, count, status, cards, options }) {
  const rules = options.map((row) => h("li", {}, line(row.label), " ", line(row.value)));
  return h(
    "main.room.in-lobby",
    { "data-key": "lobby" },
    waysPanel(),
    draw.panel(
      "people",
      parts.words.seats,
      count,
      draw.memberList(members),
      draw.recentStory(3),
      h("p.waiting", { role: "status" }, line(status)),
    ),
    h("div.in-force", {}, draw.cast(cards), h("ul", { "aria-label": parts.words.rules }, rules)),
  );
}

/**
 * @param {Game} game
 * @param {Prompt} prompt
 */
function gamePage(game, { title, note }) {
  const doing = game.warning ? h("b.tone-danger", {}, game.warning) : line(title);
  return h(
    "main.room.in-game",
    { "data-key": "game" },
    draw.seatList(parts.seats || [], SEATS_IN_A_ROW),
    stage(),
    draw.recentStory(STORY_LINES),
    h("div.prompt", {}, h("h2", {}, doing), h("p.note", {}, line(note)), draw.timer()),
    parts.ways && draw.waysIn(parts.ways),
  );
}

/** @param {Results} results */
function resultsPage(results) {
  return h(
    "main.room.in-results",
    { "data-key": "results" },
    winner(results),
    evening(),
    h("div.afterwards", {}, awards(results), truth(results)),
    waysPanel(),
  );
}
