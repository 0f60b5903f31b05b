// Requests to the server. Addresses are relative, so each carries the token.

export const address = (route, query) => `api/${route}?${new URLSearchParams(query)}`;

export async function ask(route, query = {}, options = {}) {
  let response;
  try {
    response = await fetch(address(route, query), options);
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new Error("The server cannot be reached, so nothing was done.");
  }
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  const error = new Error(answer?.error ?? `The server failed (${response.status}). See its terminal.`);
  throw Object.assign(error, { explained: Boolean(answer) });
}

export function send(route, query, body = {}) {
  return ask(route, query, { method: "POST", body: body instanceof File ? body : JSON.stringify(body) });
}
