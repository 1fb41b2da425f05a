// Steps through the games of a report. Each circle knows the moves between which it is on the board.

const MILLISECONDS_A_MOVE = 220;

/** @param {HTMLElement} replay */
function enliven(replay) {
  const moves = (replay.dataset.moves ?? "").split(" ");
  const circles = replay.querySelectorAll("circle");
  const controls = replay.querySelector(".controls");
  const slider = replay.querySelector("input");
  const status = replay.querySelector("output");
  const play = replay.querySelector(".play");
  if (!controls || !slider || !status || !play) return;
  const last = Number(slider.max);
  /** @type {ReturnType<typeof setInterval> | undefined} */
  let timer;

  /** @param {number} wanted How many moves to show. */
  const show = (wanted) => {
    const move = Math.min(Math.max(wanted, 0), last);
    for (const circle of circles) {
      const from = Number(circle.dataset.from);
      circle.classList.toggle("gone", move < from || move >= Number(circle.dataset.until));
      circle.classList.toggle("latest", move === from);
    }
    slider.valueAsNumber = move;
    const colour = move % 2 === 1 ? "Black" : "White";
    status.value = move === 0 ? "Start" : `${move} of ${last}: ${colour} ${moves[move - 1]}`;
  };

  /** @param {number} move */
  const stopAt = (move) => {
    clearInterval(timer);
    timer = undefined;
    play.textContent = "Play";
    show(move);
  };

  const advance = () => {
    const next = slider.valueAsNumber + 1;
    if (next < last) show(next);
    else stopAt(last);
  };

  play.addEventListener("click", () => {
    if (timer !== undefined) return stopAt(slider.valueAsNumber);
    if (slider.valueAsNumber === last) show(0);
    play.textContent = "Pause";
    timer = setInterval(advance, MILLISECONDS_A_MOVE);
  });
  slider.addEventListener("input", () => stopAt(slider.valueAsNumber));
  for (const button of replay.querySelectorAll("button")) {
    const step = Number(button.dataset.step);
    if (step) button.addEventListener("click", () => stopAt(slider.valueAsNumber + step));
  }
  controls.removeAttribute("hidden");
  show(last);
}

for (const replay of document.querySelectorAll(".replay")) {
  if (replay instanceof HTMLElement) enliven(replay);
}
