// Requests to the server. Addresses are relative, so each carries the token.

export const address = (route, query) => `api/${route}?${new URLSearchParams(query)}`;

export const headers = {}; // On the desk, the proof that a request comes from its own page.

export async function ask(route, query = {}, options = {}) {
  let response;
  try {
    response = await fetch(address(route, query), { headers, ...options });
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new Error("The server cannot be reached, so nothing was done.");
  }
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  const fault = response.status === 413 ? "That is past the limit on size, so nothing was done." : `The server failed (${response.status}). See its terminal.`;
  const error = new Error(answer?.error ?? fault);
  throw Object.assign(error, { explained: Boolean(answer), status: response.status, run: response.headers.get("Dac-Run") });
}

export function send(route, query, body = {}) {
  return ask(route, query, { method: "POST", body: body instanceof File ? body : JSON.stringify(body) });
}

// A server that has restarted has a new token, which address.py works out in the same way.
export async function rejoin({ secret, port }, run) {
  const bytes = (text) => new TextEncoder().encode(text);
  const key = await crypto.subtle.importKey("raw", bytes(secret), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const signed = new Uint8Array(await crypto.subtle.sign("HMAC", key, bytes(`${port} ${run}`)));
  const token = Array.from(signed.slice(0, 16), (byte) => byte.toString(16).padStart(2, "0")).join("");
  history.replaceState(null, "", `/${token}/${location.hash}`);
}
