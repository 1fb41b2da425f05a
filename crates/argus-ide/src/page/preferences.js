// Small choices that survive a reload. Each tab keeps its own, and a new tab gets the latest.
// A browser may refuse to store anything; the page then starts from its defaults.

/** The folder that the page is served from. Sites that share a host keep apart by it. */
export const SITE = new URL(".", location.href).pathname;

/** @param {string} name */
export function preference(name) {
  const key = `argus ${SITE} ${name}`;
  try {
    return sessionStorage.getItem(key) ?? localStorage.getItem(key);
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {string} value
 */
export function prefer(name, value, { thisTabOnly = false } = {}) {
  const key = `argus ${SITE} ${name}`;
  try {
    sessionStorage.setItem(key, value);
    if (!thisTabOnly) localStorage.setItem(key, value);
  } catch {
    // Nothing that the user made is lost.
  }
}

/**
 * The entries of a storage whose keys start with a prefix, by the rest of their keys.
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} prefix
 * @returns {Map<string, string>}
 */
export function storedUnder(storage, prefix) {
  try {
    const entries = Object.entries(window[storage]).filter(([key]) => key.startsWith(prefix));
    return new Map(entries.map(([key, value]) => [key.slice(prefix.length), value]));
  } catch {
    return new Map();
  }
}
