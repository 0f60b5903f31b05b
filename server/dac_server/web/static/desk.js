// How the page differs on a team's desk: the name is not typed, and there is a way home.

import { headers } from "./api.js";
import { $, fill, h } from "./dom.js";

export function joinDesk(reviewer, { token }) {
  if (!location.hash) location.replace("/");
  addEventListener("hashchange", () => location.reload());
  headers["X-CSRFToken"] = token;
  Object.assign($("reviewer"), { value: reviewer, readOnly: true, title: "The name that you are signed in with" });
  $("name").before(h("a", { id: "home", href: "/" }, "Desk"));
  $("remove").title = "Take this source out. A copy stays among the draft's versions";
  fill($("offline"), "The desk cannot be reached. Your decisions are saved, and this tab goes on when it is back.");
}
