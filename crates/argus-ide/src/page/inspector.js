// The pane below the editor: the program's problems, or during a run its call stack.

import { byId, counted, make, prose, smallButton } from "./dom.js";

/** @import { Problem } from "./types.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Moment } from "./player.js" */

const STATUS = {
  idle: "",
  running: "Running",
  paused: "Paused",
  stopped: "Stopped",
  ended: "Ended",
};

/** The second click of a double click would land on the next problem's Fix. */
const DOUBLE_CLICK_MILLISECONDS = 500;
let fixedAt = -Infinity;

/** @param {string} reason */
export function showUnchecked(reason) {
  byId("problem-count").textContent = "Not checked";
  byId("problems").replaceChildren(make("li", "unchecked quiet", make("p", "", ...prose(reason))));
}

/**
 * @param {Problem[]} problems
 * @param {Editor} editor
 * @param {() => boolean} isCurrent Whether the text is still the one that has these problems.
 */
export function showProblems(problems, editor, isCurrent) {
  const tally = ["error", "warning"].flatMap((severity) => {
    const count = problems.filter((problem) => problem.severity === severity).length;
    return count ? [counted(count, severity)] : [];
  });
  byId("problem-count").textContent = tally.join(", ") || "No problems";

  const rows = problems.map(({ severity, message, line, range, label, related, help, fix }) => {
    const details = [label, ...related.map((other) => `line ${other.line}: ${other.label}`), help];
    const words = make("div", "", make("p", "", ...prose(message)));
    for (const detail of details) if (detail) words.append(make("p", "quiet", ...prose(detail)));
    const place = smallButton(`Line ${line}`, () => editor.select(range));
    const row = make("li", severity, place, words);
    if (!fix) return row;
    const apply = (/** @type {MouseEvent} */ { detail: clicks, timeStamp }) => {
      if (clicks > 1 || timeStamp - fixedAt < DOUBLE_CLICK_MILLISECONDS || !isCurrent()) return;
      fixedAt = timeStamp;
      editor.replace(fix.range, fix.replacement);
    };
    row.append(smallButton("Fix", apply));
    return row;
  });
  byId("problems").replaceChildren(...rows);
}

/**
 * @param {Moment | null} moment
 * @param {keyof STATUS} status
 */
export function showStack(moment, status) {
  byId("problems-pane").hidden = moment !== null;
  byId("stack-pane").hidden = moment === null;
  if (!moment) return byId("stack").replaceChildren();

  const { stack, depth, statement, answer, actions } = moment.frame;
  const rows = stack.map(([procedure, line]) => {
    const name = make("code", "", moment.names[procedure]);
    return make("li", "", name, " ", make("span", "quiet", `line ${line}`));
  });
  if (statement) {
    const verdict = answer === null ? [] : [" is ", make("strong", "", String(answer))];
    rows[0].append(" ", make("span", "next", make("code", "", statement), ...verdict));
  }
  if (depth > stack.length) {
    rows.push(make("li", "quiet", `and ${counted(depth - stack.length, "more call")}`));
  }
  byId("stack").replaceChildren(...rows);
  const counts = [counted(moment.index, "statement"), counted(actions, "action")];
  byId("progress").textContent = [STATUS[status], ...counts].join(" · ");
}
