/** What the server has sent. */
export const parts = /** @type {Parts} */ ({});

/** What only this page knows. */
export const local = {
  isScreen: location.pathname.toLowerCase().startsWith("/screen"),
  isOffline: false,
  isSettling: false,
  isStoryOpen: false,
  isPeeking: false,
  isWholeStory: false,
  /** The key of the last line of chat that has been seen. */
  read: -1,
  /** The server's clock, less this page's, in seconds. */
  clockOffset: 0,
};

export function secondsLeft() {
  const now = performance.now() / 1000 + local.clockOffset;
  return parts.countdown ? Math.max(parts.countdown.ends - now, 0) : 0;
}
