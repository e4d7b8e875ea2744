// Before a table: a name, or a list of tables.

import { h } from "./dom.js";
import { buttonList, cast, logo, panel, textField } from "./pieces.js";
import { parts } from "./state.js";

/** @param {Entrance} entrance */
export function entrance({ title, cards, message, field, fault, trust, buttons = [], tables }) {
  const controls = buttonList(buttons);
  const listed = tables?.map((table) =>
    h(
      "li",
      {},
      h("span.member-name", {}, h("bdi", {}, table.title), h("small", {}, table.facts)),
      h("span.pair", {}, buttonList(table.buttons)),
    ),
  );
  return h(
    "div.entrance",
    {},
    logo(),
    !tables && cast(cards),
    title && h("h2", {}, h("bdi", {}, title)),
    listed?.length && panel("tables", parts.words.tables, null, h("ul", {}, listed)),
    message && h("p.message", { role: "status" }, message),
    h(
      "form.column",
      {},
      field && [textField(field), h("p.fault", { role: "alert" }, fault)],
      controls,
    ),
    trust && h("p.trust", {}, trust),
  );
}
