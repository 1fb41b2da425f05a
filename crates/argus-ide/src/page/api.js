// The page's requests, which Rust answers. Positions in a program are indices into its JavaScript string.

import { send } from "./backend.js";
import { Refusal, Unreachable } from "./refusal.js";

/** @import { Routes } from "./types.js" */

export { Refusal };

export const connection = {
  /** Why the latest request got no answer, or "" if it got one. */
  fault: "",
  onChange: () => {},
};

/** @param {string} fault */
function setFault(fault) {
  if (connection.fault === fault) return;
  connection.fault = fault;
  connection.onChange();
}

/**
 * @template {keyof Routes} Route
 * @param {Route} route
 * @param {Routes[Route][0]} request
 * @param {AbortSignal} [signal]
 * @returns {Promise<Routes[Route][1]>}
 */
export async function ask(route, request, signal) {
  try {
    const reply = await send(route, request, signal);
    setFault("");
    return reply;
  } catch (error) {
    if (error instanceof Refusal) setFault(error instanceof Unreachable ? error.message : "");
    throw error;
  }
}

/**
 * Makes a job that never overlaps itself. Calls that come while it runs have it run once more, so
 * however fast the user types, no requests pile up.
 * @param {() => Promise<void>} job
 */
export function oneAtATime(job) {
  let [busy, wanted] = [false, false];
  return async function request() {
    wanted = true;
    if (busy) return;
    [busy, wanted] = [true, false];
    try {
      await job();
    } finally {
      busy = false;
      if (wanted) request();
    }
  };
}
