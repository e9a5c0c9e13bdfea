// Keys, mouse and touch, and the start of the page.
const DOUBLE_CLICK = 500;  // milliseconds
const DRAG_THRESHOLD = 4, DEGREES_PER_PIXEL = 0.04;

for (const [id, action] of Object.entries(ACTIONS)) $(id).onclick = action;
// These go to another photo, which the second half of a double click must not hit.
for (const id of ["accept", "reject", "undo"]) {
  let clickedAt = -Infinity;
  $(id).onclick = ({detail, timeStamp}) => {
    if (detail > 1 && timeStamp - clickedAt < DOUBLE_CLICK) return;
    clickedAt = timeStamp;
    ACTIONS[id]();
  };
}

const nudge = step => () => turnFrom(shownAngle(current()) ?? 0, step);
const REPEATING_KEYS = {
  arrowleft: ACTIONS.previous, arrowright: ACTIONS.next,
  "[": nudge(-0.1), "]": nudge(0.1), "-": nudge(-0.1), "+": nudge(0.1),
};
const KEYS = {
  ...REPEATING_KEYS,
  a: ACTIONS.accept, r: ACTIONS.reject, s: ACTIONS.suggest, u: ACTIONS.undo, g: ACTIONS.grid,
  "/": () => $("search").select(),
};

function actionOf(event, key) {
  // On many keyboards the brackets need AltGr, which Windows reports as Ctrl and Alt.
  if (event.metaKey || (event.ctrlKey && !event.altKey)) return key === "s" && ACTIONS.save;
  if (event.target === $("angle") || event.target === $("search")) {
    return ["enter", "escape"].includes(key) && (() => event.target.blur());
  }
  const isBrowsers = event.altKey && !"[]".includes(key);
  return !isBrowsers && current() && KEYS[key];
}

addEventListener("keydown", event => {
  const key = event.key.toLowerCase(), action = actionOf(event, key);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || key in REPEATING_KEYS) action();
});

// A field of type "number" would drop a decimal comma.
$("angle").oninput = () => {
  const text = $("angle").value.trim().replace(",", ".").replace("−", "-").replace(/°$/, "");
  const isNumber = /^[-+]?(\d+\.?\d*|\.\d+)$/.test(text);
  $("angle").ariaInvalid = !isNumber;
  if (isNumber) adjust(Number(text));
};
$("angle").onblur = () => {
  $("angle").ariaInvalid = false;
  $("angle").value = shownAngle(current()) ?? 0;
};

function isSideways(start, now) {
  const across = Math.abs(now.clientX - start.clientX), down = Math.abs(now.clientY - start.clientY);
  return across >= DRAG_THRESHOLD && across > down;
}

// The slider jumps to a finger as it lands. That counts only once the finger slides or lifts,
// since it may be about to scroll the page.
let landing = null;
$("slider").onpointerdown = event => { landing = event.pointerType === "mouse" ? null : event; };
$("slider").onpointermove = event => { if (landing && isSideways(landing, event)) slide(); };
$("slider").onpointerup = () => {
  if (landing) slide();
  $("slider").blur();  // so that keys scroll the page again
};
$("slider").onpointercancel = () => { landing = null; draw(); };
$("slider").oninput = () => { if (!landing) slide(); };

function slide() {
  landing = null;
  adjust($("slider").valueAsNumber);
}

let drag = null;
$("after").onpointerdown = event => {
  if (!event.isPrimary || event.button) return;
  drag = {start: event, angle: shownAngle(current()) ?? 0, isTurning: false};
  $("after").setPointerCapture(event.pointerId);
};
$("after").onpointermove = event => {
  if (!drag || !event.isPrimary) return;
  drag.isTurning ||= isSideways(drag.start, event);
  if (drag.isTurning) turnFrom(drag.angle, (event.clientX - drag.start.clientX) * DEGREES_PER_PIXEL);
};
$("after").onpointerup = $("after").onpointercancel = () => { drag = null; };

function show(name) {
  applyFilter(name);
  browseTo(0);
}
$("search").oninput = () => show(filter);
$("filters").append(...Object.keys(FILTERS).map(name =>
  element("button", {value: name, onclick: () => show(name)}, `${name} `, element("b", {}))));

$("before").firstElementChild.onload = () => { if (current() && !current().size) draw(); };
addEventListener("resize", draw);
addEventListener("storage", () => { if (isStored) loadDecisions(); draw(); });
addEventListener("beforeunload", event => { if (!isStored && !isSaved) event.preventDefault(); });
loadDecisions();
restorePlace();
draw();
