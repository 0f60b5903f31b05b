// Starting the home page: signing in, and then following the desk.

import { drawBoard, listenToBoard } from "./board.js";
import { drawPeople, listenToPeople } from "./people.js";
import { ask, headers, send } from "./review/api.js";
import { $, agree, fill, h, toast } from "./review/dom.js";
import { acting, desk } from "./state.js";
import { listenToUploads } from "./upload.js";

function door(title, ...content) {
  for (const id of ["board", "team", "sign-out"]) $(id).hidden = true;
  fill($("door"), h("h2", {}, title), content).hidden = false;
}

async function join(token, current) {
  history.replaceState(null, "", "/");
  try {
    const { name, role } = await send("invitation", {}, { token });
    const click = acting(async () => location.assign((await send("join", {}, { token })).next));
    door(
      `Welcome, ${name}`,
      h("p", {}, `This link signs you in to the desk as ${role === "reviewer" ? "a" : "an"} ${role}. It works once, so use the browser that you will work in.`),
      current && current.name !== name && h("p", {}, h("b", {}, `It signs out ${current.name}, who is signed in here.`)),
      h("button", { class: "primary", click }, "Sign in"),
    );
  } catch (error) {
    door("This link does not work", h("p", { role: "alert" }, error.message), current && h("a", { href: "/" }, `Go on as ${current.name}`));
  }
}

let asked = 0;

async function refresh() {
  if (!desk.person) return;
  const turn = ++asked;
  try {
    const [board, team] = await Promise.all([ask("board"), desk.person.role === "owner" && ask("people")]);
    if (turn !== asked) return;
    if (board.role !== desk.person.role) return location.reload();
    $("offline").hidden = true;
    drawBoard((desk.board = board));
    if (team) drawPeople(team.people, board.fetch);
  } catch (error) {
    if ([401, 403].includes(error.status)) location.reload();
    else $("offline").hidden = false;
  }
}

async function signOut() {
  const question = "You will need a new link from the desk's owner to sign in again.";
  if (!desk.company && !(await agree(question, "Sign out"))) return;
  await send("sign-out");
}

async function start() {
  const { person, token, company, notice, limits } = await ask("me");
  Object.assign(desk, { company, limits, refresh });
  headers["X-CSRFToken"] = token;
  addEventListener("hashchange", () => location.reload());
  const invitation = new URLSearchParams(location.hash.slice(1)).get("join");
  if (invitation) return join(invitation, person);
  if (!person) {
    return door(
      "You are not signed in",
      notice && h("p", { role: "alert" }, h("b", {}, notice)),
      company ? h("p", {}, h("a", { href: "oidc/start" }, "Sign in with your company account")) : h("p", {}, "Open the personal link that the desk's owner gave you, or ask for a new one."),
    );
  }
  if (notice) toast(notice, true);
  desk.person = person;
  fill($("me"), `${person.name}, ${person.role}`);
  $("sign-out").hidden = false;
  $("sign-out").addEventListener("click", acting(signOut));
  listenToBoard();
  listenToUploads();
  listenToPeople();
  document.addEventListener("visibilitychange", refresh);
  for (;;) {
    if (!document.hidden) await refresh();
    await new Promise((done) => setTimeout(done, 1500));
  }
}

start().catch((error) => door("The desk cannot be opened", h("p", { role: "alert" }, error.message)));
