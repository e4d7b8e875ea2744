// The end of a match, on a phone and on the room's screen.

import { h, line } from "./dom.js";
import { icon } from "./pieces.js";

const CONFETTI = 14;

/** @param {Podium} podium */
export function podium({ headline, summary, steps }) {
  const items = steps.map(({ place, label, names, wins }) =>
    h(
      `li.step.is-place-${place}`,
      {},
      h(
        "div.step-names",
        {},
        place === 1 && icon("crown"),
        names.map((name) => h("bdi.fit", {}, name)),
      ),
      h("div.step-block", {}, h("b", {}, label), h("span", {}, wins)),
    ),
  );
  const confetti = Array.from({ length: CONFETTI }, () => h("i", {}));
  return h(
    "section.podium",
    {},
    h("div.confetti", {}, confetti),
    h("h2", {}, line(headline)),
    h("ol", {}, items),
    h("p", {}, line(summary)),
  );
}
