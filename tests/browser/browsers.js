import assert from "node:assert/strict";
import { chromium, firefox } from "playwright-core";

/**
 * Starts the browser at the path in FIREFOX, or else that in CHROMIUM.
 * @param {string} [downloadsPath] For Firefox.
 */
export function launch(downloadsPath) {
  const { FIREFOX, CHROMIUM } = process.env;
  // This channel works an ordinary Firefox, through WebDriver BiDi.
  if (FIREFOX)
    return firefox.launch({ executablePath: FIREFOX, channel: "moz-firefox", downloadsPath });
  assert(CHROMIUM, "set CHROMIUM to the browser's path, or use .ci/checks/browser.sh");
  return chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
}
