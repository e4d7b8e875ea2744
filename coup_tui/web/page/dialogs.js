// What opens over the page: the server's dialog, or the whole story with the chat.

import { h, line } from "./dom.js";
import {
  button,
  cast,
  command,
  icon,
  iconButton,
  optionRow,
  storyLines,
  textField,
  waysIn,
} from "./pieces.js";
import { reactionButtons } from "./reactions.js";
import { local, parts } from "./state.js";

export function openDialog() {
  if (parts.dialog) return serversDialog(parts.dialog);
  return local.isStoryOpen && parts.chat ? storyDialog(parts.chat) : null;
}

/** @param {Dialog} dialog */
function serversDialog(dialog) {
  const paragraphs = (/** @type {Line[]} */ lines = []) =>
    lines.map((each) => h("p", {}, line(each)));
  const actions = dialog.actions?.flatMap(({ name, text }) => [
    h("dt", {}, name),
    h("dd", {}, line(text)),
  ]);
  const steps = dialog.steps?.flatMap(({ told, rule, isTurn }) => [
    h("p.told", { ".is-turn": isTurn }, line(told)),
    rule.length > 0 && h("p.rule", {}, line(rule)),
  ]);
  const commands = (/** @type {boolean} */ areOff, /** @type {string} */ selector) => {
    const own = (dialog.commands || []).filter((each) => Boolean(each.isBarred) === areOff);
    return (
      own.length > 0 &&
      h(
        selector,
        {},
        own.map((each) => command(each)),
      )
    );
  };
  const body = h(
    "div.dialog-body",
    { tabindex: 0 },
    paragraphs(dialog.paragraphs),
    cast(dialog.cards),
    actions && h("dl.actions", {}, actions),
    paragraphs(dialog.more),
    steps?.length && h("div.steps", {}, steps),
    commands(false, "div.commands"),
    commands(true, "div.column"),
    dialog.rows && h("ul", {}, dialog.rows.map(optionRow)),
    dialog.ways && waysIn(dialog.ways),
  );
  const answers = dialog.answers.map((each, place) =>
    button(each, dialog.field || place ? "main" : "grave"),
  );
  const foot = h(
    "form.dialog-foot",
    {},
    dialog.field && textField(dialog.field, false),
    dialog.field && h("p.fault", { role: "alert" }, dialog.fault),
    h(answers.length > 1 ? "div.column" : "div.pair", {}, answers, button(dialog.close)),
  );
  const closing = { "data-tap": dialog.close.id };
  return frame(dialog.id, dialog.title, closing, Boolean(dialog.isBusy), [body, foot]);
}

/** @param {NonNullable<Parts["chat"]>} chat */
function storyDialog({ field, send }) {
  const closing = { "data-toggle": "isStoryOpen" };
  const close = h(
    "button.tool.corner",
    { ...closing, "aria-label": parts.words.close },
    icon("close"),
  );
  // It is laid out from the bottom, so that it stays at the newest line by itself.
  const lines = h(
    "div.dialog-body.from-bottom",
    { tabindex: 0 },
    h("div", { role: "log" }, storyLines(parts.story || [])),
  );
  const form = h(
    "form.say",
    { "data-clears": true },
    textField(field, false),
    iconButton(send, "send"),
  );
  const title = parts.game ? parts.words.story : parts.words.chat;
  return frame("story", title, closing, false, [close, lines, reactionButtons(closing), form]);
}

/**
 * @param {string} key
 * @param {string} title
 * @param {Record<string, string>} closing what makes an element close it
 * @param {boolean} isBusy
 * @param {import("./dom.js").Drawn[]} content
 */
function frame(key, title, closing, isBusy, content) {
  const awaited = parts.prompt?.isUrgent && h("button.awaited", closing, parts.words.awaited);
  return h(
    "div.overlay",
    { "data-key": key, ".is-busy": isBusy },
    h("div.backdrop", isBusy ? {} : closing),
    h(
      "div.dialog",
      { role: "dialog", "aria-modal": "true", "aria-labelledby": "dialog-title", tabindex: -1 },
      h("h2", { id: "dialog-title" }, h("bdi", {}, title)),
      h("div.alerts", { role: "status" }, awaited),
      content,
    ),
  );
}
