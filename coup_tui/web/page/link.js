// The WebSocket to the server. Phones close it when they sleep, and may not say so.

const SILENCE = 2500; // ms; the server speaks every second
const LONGEST_SILENCE = 10000;
const RETRY = 400;
const REFUSED_RETRY = 5000;
const TRY_AGAIN_LATER = 1013;
const REPLACED = 4000; // by a newer tab

export class Link {
  /**
   * @param {string} query
   * @param {(frame: Frame, isFirst: boolean) => void} onFrame
   * @param {() => void} onLoss
   */
  constructor(query, onFrame, onLoss) {
    this.url = `${location.origin.replace("http", "ws")}/socket${query}`;
    this.onFrame = onFrame;
    this.onLoss = onLoss;
    /** @type {WebSocket | null} */
    this.socket = null;
    this.unsent = { message: "", until: 0 };
    this.timer = 0;
    this.patience = SILENCE;
    const wake = () => {
      this.patience = SILENCE;
      if (!document.hidden) this.connect();
    };
    document.addEventListener("visibilitychange", wake);
    window.addEventListener("online", wake);
    window.addEventListener("pageshow", (event) => event.persisted && wake());
    this.connect();
  }

  get isOpen() {
    return this.socket?.readyState === WebSocket.OPEN;
  }

  /**
   * Just after waking there is no socket yet, so the latest tap waits a moment for one.
   * @param {string} id
   * @param {string} text
   */
  tap(id, text = "") {
    // Half an emoji, where a field's limit has cut one, is no text to the server.
    const message = JSON.stringify({ id, text: text.replace(/\p{Surrogate}/gu, "") });
    if (this.isOpen) this.socket?.send(message);
    else this.unsent = { message, until: performance.now() + LONGEST_SILENCE };
  }

  connect() {
    this.hangUp();
    const socket = new WebSocket(this.url);
    let isFirst = true;
    socket.onopen = () => {
      if (performance.now() < this.unsent.until) socket.send(this.unsent.message);
      this.unsent.until = 0;
    };
    socket.onmessage = (event) => {
      this.patience = SILENCE;
      this.after(SILENCE, () => this.lost(0));
      this.onFrame(JSON.parse(event.data), isFirst);
      isFirst = false;
    };
    socket.onclose = (event) => {
      if (event.code === TRY_AGAIN_LATER) this.after(REFUSED_RETRY, () => this.connect());
      else if (event.code === REPLACED) this.rest();
      else this.lost(RETRY);
    };
    this.socket = socket;
    this.after(this.patience, () => this.lost(0));
    this.patience = Math.min(2 * this.patience, LONGEST_SILENCE);
  }

  /** @param {number} delay */
  lost(delay) {
    this.hangUp();
    this.onLoss();
    this.after(delay, () => this.probe());
  }

  /** Until the page is looked at or touched. */
  rest() {
    this.hangUp();
    clearTimeout(this.timer);
    window.addEventListener("pointerdown", () => this.socket || this.connect(), { once: true });
  }

  /** Browsers hold a WebSocket back for seconds once many have failed. They do not a request. */
  probe() {
    const stop = new AbortController();
    setTimeout(() => stop.abort(), 2000);
    fetch("/", { method: "HEAD", cache: "no-store", signal: stop.signal }).then(
      (response) => response.ok && !this.socket && this.connect(),
      () => {},
    );
    this.after(RETRY, () => this.probe());
  }

  hangUp() {
    if (!this.socket) return;
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
    this.socket = null;
  }

  /**
   * @param {number} delay
   * @param {() => void} work in place of whatever was due
   */
  after(delay, work) {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(work, delay);
  }
}
