// What the keys and buttons do.

const scrollPair = (pages) => () => byId("pair").scrollBy(0, 0.8 * pages * byId("pair").clientHeight);
const FILE_ACTIONS = { save, undo, load: () => byId("file").click() };
const DECIDING = { match, reject, clear, none: rejectRest };
const MOVING = {
  back: () => step(-1),
  skip: () => step(1),
  up: () => choose(state.choice - 1),
  down: () => choose(state.choice + 1),
  conflicts: () => nextConflict(),
  pageUp: scrollPair(-1),
  pageDown: scrollPair(1),
  top: () => byId("pair").scrollTo(0, 0),
  bottom: () => byId("pair").scrollTo(0, byId("pair").scrollHeight),
};
const KEYS = {
  m: "match", n: "reject", x: "none", c: "clear", u: "undo", s: "save", l: "load", k: "conflicts",
  arrowleft: "back", arrowright: "skip", arrowup: "up", arrowdown: "down",
  pageup: "pageUp", pagedown: "pageDown", home: "top", end: "bottom",
};
const CONTROL_KEYS = { s: "save", z: "undo" };

// A second click, or a key held down, would act on a pair that nobody has seen. So those may only move.
function act(name, isRepeat) {
  if (isRepeat && !(name in MOVING)) return;
  if (name in FILE_ACTIONS) FILE_ACTIONS[name]();
  else if (state.cases.length) (DECIDING[name] ?? MOVING[name])();
}

function actionOf(event) {
  if (event.ctrlKey || event.metaKey) return CONTROL_KEYS[event.key.toLowerCase()];
  if (event.key === " " && !event.target.closest("button")) return event.shiftKey ? "pageUp" : "pageDown";
  return KEYS[event.key.toLowerCase()];
}

for (const name of Object.keys({ ...FILE_ACTIONS, ...DECIDING, ...MOVING })) {
  byId(name)?.addEventListener("click", (event) => act(name, event.detail > 1));
}
document.addEventListener("keydown", (event) => {
  if (event.altKey) return;
  if (event.key === "Enter" && event.repeat) return event.preventDefault(); // it would click a focused button again
  if (/^[1-9]$/.test(event.key) && !event.ctrlKey && !event.metaKey && state.cases.length) return choose(event.key - 1);
  const name = actionOf(event);
  if (!name) return;
  event.preventDefault();
  act(name, event.repeat);
});
// A clicked button would keep the focus, and decide again at a touch of the space bar.
document.addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
byId("file").addEventListener("change", async ({ target }) => {
  if (target.files.length) await load(target.files[0]);
  target.value = "";
});
window.addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());

carryIn();
