// Takes requests to `argusc serve`. The static site has another file of this name, with the same exports.

import { Refusal, Unreachable } from "./refusal.js";

const WATCH_MILLISECONDS = 2000;

/**
 * @param {string} route
 * @param {unknown} request
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function send(route, request, signal) {
  const [headers, body] = [{ "content-type": "application/json" }, JSON.stringify(request)];
  let response, text;
  try {
    response = await fetch(`api/${route}`, { method: "POST", headers, body, signal });
    text = await response.text();
  } catch {
    signal?.throwIfAborted();
    throw new Unreachable("the server does not answer; start `argusc serve` again");
  }
  if (!response.ok) throw new Refusal(text);
  return JSON.parse(text);
}

/**
 * Calls `refresh` whenever the exercises may have changed, or the server may have gone or come back.
 * @param {() => void} refresh
 */
export function watch(refresh) {
  addEventListener("focus", refresh);
  setInterval(() => document.hidden || refresh(), WATCH_MILLISECONDS);
}
