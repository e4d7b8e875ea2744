// The room's screen: read from across a room, and never touched.

import { h, line } from "./dom.js";
import { entrance } from "./entrance.js";
import * as draw from "./pieces.js";
import { podium } from "./podium.js";
import { otherReactions } from "./reactions.js";
import { awards, evening, truth, winner } from "./results.js";
import { stage } from "./stage.js";
import { parts } from "./state.js";

const STORY_LINES = 14;
const SEATS_IN_A_ROW = 5;
const MOST_ABOVE_AWARDS = 5; // rows of the evening's score, beside the podium

export function screen() {
  const { lobby, game, prompt, results } = parts;
  const tools = (parts.tools || []).map((tool) => draw.iconButton(tool, tool.icon));
  const facts = [parts.match, game?.facts, game?.check, results && parts.status].filter(
    (each) => each?.length,
  );
  const bar = h(
    "header.bar",
    {},
    parts.title && [h("b.brand", {}, "Coup"), h("h1", {}, h("bdi.fit", {}, parts.title))],
    otherReactions(),
    h(
      "span.facts",
      {},
      facts.map((each) => h("span", {}, line(each))),
    ),
    tools,
  );
  if (lobby) return [bar, lobbyPage(lobby)];
  if (game && prompt) return [bar, gamePage(game, prompt)];
  if (results) return [bar, parts.podium ? podiumPage(parts.podium) : resultsPage(results)];
  const door = parts.entrance && entrance(parts.entrance);
  return [bar, h("main.room.in-entrance", { "data-key": "entrance" }, waysPanel(), door)];
}

function waysPanel() {
  return parts.ways && draw.panel("friends", parts.words.scan, null, draw.waysIn(parts.ways));
}

/** @param {Lobby} lobby */
function lobbyPage({ members, count, cards, options }) {
  const queue = members
    .filter((member) => member.isReady === null)
    .map(({ name, tags }) => h("span", {}, line(name), " ", line(tags)));
  const rules = options.map((row) => h("li", {}, line(row.label), " ", line(row.value)));
  return h(
    "main.room.in-lobby",
    { "data-key": "lobby" },
    waysPanel(),
    draw.panel(
      "people",
      parts.words.seats,
      count,
      draw.memberList(members.filter((member) => member.isReady !== null)),
      queue.length > 0 && h("p.queue", {}, queue),
      draw.recentStory(3),
      h("p.waiting", { role: "status" }, line(parts.status)),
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
    h(
      "div.prompt",
      {},
      h("div.fit", {}, h("h2", {}, doing), " ", h("span.note", {}, line(note))),
      draw.timer(),
    ),
    parts.ways && draw.waysIn(parts.ways),
  );
}

/** @param {Podium} shown */
function podiumPage(shown) {
  const ways = parts.ways && draw.waysIn(parts.ways);
  const hasRoom = (parts.standings || []).length <= MOST_ABOVE_AWARDS;
  const beside = h("div.afterwards", {}, evening(), hasRoom && awards());
  return h("main.room.in-podium", { "data-key": "podium" }, podium(shown), beside, ways);
}

/** @param {Results} results */
function resultsPage(results) {
  return h(
    "main.room.in-results",
    { "data-key": "results" },
    winner(results),
    evening(),
    h("div.afterwards", {}, awards(), truth(results)),
    waysPanel(),
  );
}
