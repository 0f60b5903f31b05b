// What the parts of the home page share.

import { toast } from "./review/dom.js";

// `refresh` asks the server again, and draws what it says.
export const desk = { person: null, company: false, limits: {}, board: { drafts: [], people: [] }, refresh: null };

export const edits = () => desk.person.role !== "reviewer";
export const fileName = (path) => path.split("/").at(-1);
export const pageOf = (name) => `review/#${encodeURIComponent(name)}`;
export const when = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

// A handler that tells of its failure, and then shows what is true.
export const acting = (act, tell = toast) => async (event) => {
  if (event.type === "submit") event.preventDefault();
  try {
    await act(event);
  } catch (error) {
    tell(error.message, true);
  }
  await desk.refresh();
};
