// The page draws the parts that the server sends, and tells it which button was tapped.

import { openDialog } from "./dialogs.js";
import { h, update } from "./dom.js";
import { fitTexts } from "./fit.js";
import { Link } from "./link.js";
import { phone } from "./phone.js";
import { screen } from "./screen.js";
import { allowSound, buzz, play } from "./sound.js";
import { keyOf } from "./stage.js";
import { local, parts, secondsLeft } from "./state.js";

const SETTLE = 350; // ms in which new choices take no answer: a tap was meant for the last ones

const root = document.documentElement;
const page = /** @type {HTMLElement} */ (document.getElementById("page"));
const link = new Link(local.isScreen ? "?screen" : "", take, () => change({ isOffline: true }));
let settledAt = 0;
let pressedAt = Number.POSITIVE_INFINITY;
/** The choice that a finger is on. @type {Element | null} */
let pressed = null;
let nextSecond = 0;
/** @type {Element | null} */
let opener = null;
/** @type {import("./dom.js").Drawn[]} */
let shown = [];

root.className = local.isScreen ? "screen" : "phone";

/**
 * @param {Frame} frame
 * @param {boolean} isFirst it has all the parts, and not only those that have changed
 */
function take({ now, set, append }, isFirst) {
  const before = { ...parts };
  if (before.version && set.version && set.version !== before.version) location.reload();
  if (isFirst) for (const name of Object.keys(parts)) Reflect.deleteProperty(parts, name);
  Object.assign(parts, set);
  if (append.story) parts.story = [...(parts.story || []), ...append.story];
  // The frame that was least delayed gives the best reading of the server's clock.
  const offset = now - performance.now() / 1000;
  local.clockOffset = isFirst ? offset : Math.max(local.clockOffset, offset);
  if (!before.story || Boolean(before.game) !== Boolean(parts.game)) {
    local.isStoryOpen = false;
    markRead();
  }
  if (underThumb(parts) !== underThumb(before)) settle();
  const { stage } = parts;
  if (local.isScreen && stage?.isMoment && keyOf(stage) !== keyOf(before.stage)) play(stage.tone);
  if (parts.prompt?.isUrgent && parts.prompt.topic !== before.prompt?.topic) {
    afterPaint(() => {
      play("asked");
      buzz();
    });
  }
  if (isFirst || Object.keys({ ...set, ...append }).length) change({ isOffline: false });
}

/** @param {Partial<typeof local>} changes */
function change(changes) {
  Object.assign(local, changes);
  draw();
}

/**
 * It changes whenever the buttons at the bottom do.
 * @param {Parts} shown
 */
function underThumb({ prompt, onward }) {
  return prompt ? prompt.id : onward?.map((each) => each.id).join();
}

function markRead() {
  local.read = Math.max(-1, ...(parts.story || []).map((item) => item.key));
}

function settle() {
  const until = performance.now() + SETTLE;
  settledAt = until;
  local.isSettling = true;
  setTimeout(() => settledAt === until && change({ isSettling: false }), SETTLE);
}

function draw() {
  if (!parts.words) return;
  if (local.isStoryOpen) markRead();
  const dialog = openDialog();
  const notices = (parts.notices || []).map(({ key, text }) => h("p", { "data-key": key }, text));
  const reason = parts.farewell || parts.words.offline;
  const told = local.isOffline ? h("p.offline", {}, reason) : notices;
  const wasOpen = page.querySelector(".dialog");
  if (dialog && !wasOpen) opener = document.activeElement;
  const behind = { inert: Boolean(dialog), "aria-hidden": Boolean(dialog) && "true" };
  const view = h(
    "div.view",
    { ...behind, ".in-game": Boolean(parts.game) },
    local.isScreen ? screen() : phone(),
  );
  const drawn = h("div", {}, view, dialog, h("div.notices", { role: "status" }, told));
  update(page, shown, drawn.children);
  shown = drawn.children;
  fitTexts(page);
  moveFocus(wasOpen);
  if (root.lang !== parts.language) root.lang = parts.language;
  afterPaint(nameTheTab);
  clearTimeout(nextSecond);
  const moves = secondsLeft() || (local.isScreen && parts.results);
  if (moves) nextSecond = window.setTimeout(draw, (secondsLeft() % 1 || 1) * 1000 + 10);
}

/** @param {() => void} work */
function afterPaint(work) {
  if (document.hidden) work();
  else requestAnimationFrame(() => setTimeout(work, 1));
}

function nameTheTab() {
  const name = parts.tabTitle ? `► ${parts.tabTitle}` : parts.title || "Coup";
  if (document.title !== name) document.title = name;
}

/** @param {Element | null} wasOpen the dialog before this drawing */
function moveFocus(wasOpen) {
  const open = page.querySelector(".dialog");
  if (open === wasOpen) return;
  const target = open ? open.querySelector(".dialog-foot input") || open : opener;
  if (target instanceof HTMLElement) target.focus({ preventScroll: true });
}

/** @param {Element} button */
function tap(button) {
  const form = button.closest("form");
  const input = form?.querySelector("input");
  const isChat = input && form?.hasAttribute("data-clears");
  if (isChat && !link.isOpen) return; // What has been typed stays.
  link.tap(button.getAttribute("data-tap") || "", input?.value);
  if (isChat) input.value = "";
}

/**
 * @param {Event} event
 * @param {string} selector
 */
function within(event, selector) {
  return event.target instanceof Element ? event.target.closest(selector) : null;
}

page.addEventListener("click", (event) => {
  const button = within(event, "[data-tap]");
  const toggle = within(event, "[data-toggle]")?.getAttribute("data-toggle");
  const isLate = Math.min(pressedAt, performance.now()) < settledAt;
  pressedAt = Number.POSITIVE_INFINITY;
  if (button && !(isLate && button.hasAttribute("data-answer"))) tap(button);
  if (toggle === "isStoryOpen" || toggle === "isWholeStory") change({ [toggle]: !local[toggle] });
  // With no pointer, as by a keyboard or a screen reader, there is nothing to hold down.
  if (within(event, "[data-peek]") && !event.detail) change({ isPeeking: !local.isPeeking });
  allowSound();
  navigator.wakeLock?.request().catch(() => {}); // Only HTTPS has it.
});

page.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLSelectElement) link.tap(target.value);
});

page.addEventListener("submit", (event) => {
  event.preventDefault();
  const first = within(event, "form")?.querySelector("[data-tap]");
  if (first) tap(first);
});

page.addEventListener("pointerdown", (event) => {
  pressedAt = performance.now();
  pressed = within(event, ".choice");
  if (within(event, "[data-peek]")) change({ isPeeking: true });
});

// A choice that goes from under a finger gets no click. The server tells whether it came too late.
window.addEventListener("pointerup", () => {
  if (pressed && !pressed.isConnected) tap(pressed);
  pressed = null;
});

for (const name of ["pointerup", "pointercancel", "blur"]) {
  window.addEventListener(name, () => local.isPeeking && change({ isPeeking: false }));
}

page.addEventListener(
  "contextmenu",
  (event) => within(event, "[data-peek]") && event.preventDefault(),
);

window.addEventListener("resize", () => fitTexts(page));

window.addEventListener("keydown", ({ key }) => {
  pressedAt = performance.now();
  const backdrop = page.querySelector(".backdrop");
  if (key === "Escape" && backdrop instanceof HTMLElement) backdrop.click();
});
