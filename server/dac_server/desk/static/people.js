// The owner's part: people, their links, and whether the desk may fetch.

import { send } from "./review/api.js";
import { $, agree, differs, fill, h } from "./review/dom.js";
import { acting, desk, when } from "./state.js";

const ROLES = { reviewer: "Reviewer", editor: "Editor", owner: "Owner" };
const options = (chosen) => Object.entries(ROLES).map(([value, label]) => h("option", { value, selected: value === chosen }, label));

function showLink({ name, link, days }) {
  fill($("invitation-title"), `A link for ${name}`);
  fill($("invitation-hint"), `Send it to them alone. It works once, for ${days} days, and is not shown again.`);
  fill($("copy"), "Copy");
  $("link").value = link;
  $("invitation").showModal();
  $("link").select();
}

export function listenToPeople() {
  fill($("new-role"), options("reviewer"));
  $("new-email").hidden = !desk.company;
  const invite = async () => {
    showLink(await send("invite", {}, { name: $("new-name").value, role: $("new-role").value, email: $("new-email").value }));
    $("invite").reset();
  };
  $("invite").addEventListener("submit", acting(invite));
  $("fetching").addEventListener("change", acting(() => send("settings", {}, { fetch: $("fetching").checked })));
  $("copy").addEventListener("click", () => {
    $("link").select();
    // The newer clipboard is missing on a page without https.
    if (document.execCommand("copy")) fill($("copy"), "Copied");
  });
}

export function drawPeople(people, fetching) {
  $("team").hidden = false;
  $("fetching").checked = fetching;
  if (differs($("people"), people)) fill($("people"), people.map(row));
}

function row({ id, name, role, email, joined, revoked, linkExpires }) {
  const change = (action) => send("person", {}, { id, action });
  const button = (label, act) => h("button", { class: "quiet", "aria-label": `${label}: ${name}`, click: acting(act) }, label);
  const revoke = async () => (await agree(`${name} will be signed out and lose their drafts. Their decisions stay.`, "Revoke")) && change("revoke");
  const other = id !== desk.person.id && !revoked;
  return h(
    "tr",
    { class: revoked ? "revoked" : null },
    h("th", { scope: "row" }, name, email && h("small", {}, email)),
    h("td", {}, other ? h("select", { "aria-label": `Role of ${name}`, change: acting(({ target }) => change(target.value)) }, options(role)) : ROLES[role]),
    h("td", {}, revoked ? "Revoked" : joined ? "Has joined" : "Has not joined", linkExpires && h("small", {}, `A link is open until ${when(1000 * linkExpires)}`)),
    h(
      "td",
      {},
      button(revoked ? "Invite again" : "New link", async () => showLink(await change("link"))),
      linkExpires && button("Withdraw link", () => change("withdraw")),
      other && button("Revoke", revoke),
    ),
  );
}
