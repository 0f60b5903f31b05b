// Who is deciding. Each tab has its own name, and a new tab starts with the last that was typed.

import { $ } from "./dom.js";

// A cookie, because other storage is lost with the port. It holds the default that it replaced.
const COOKIE = /(?:^|; )dac-reviewer=([^;]*)/;

export function askName(given) {
  const last = new URLSearchParams(document.cookie.match(COOKIE)?.[1]);
  sessionStorage.reviewer ||= (last.get("given") === given && last.get("typed")) || given;
  $("reviewer").value = sessionStorage.reviewer;
  $("reviewer").addEventListener("input", () => {
    const typed = (sessionStorage.reviewer = $("reviewer").value);
    document.cookie = `dac-reviewer=${new URLSearchParams({ given, typed })}; path=/; max-age=31536000; samesite=strict`;
  });
}

export function reviewer() {
  const name = $("reviewer").value.trim().split(/\s+/).join(" ");
  if (!name) $("reviewer").focus();
  return name;
}
