// What a reviewer can do, and undo.
const MAX_ANGLE = 45;
let undoSteps = [];  // each a `card`, its `earlier` decision, and whether it `isAdjustment`
let hasBrowsed = true;  // since the last change

function goTo(place) {
  $("angle").blur();
  index = Math.max(0, Math.min(shown.length - 1, place));
  draw();
}

function browseTo(place) {
  hasBrowsed = true;
  goTo(place);
}

function change(angle, isAdjustment) {
  const card = current(), last = undoSteps.at(-1);
  if (!canTurn(card)) return;
  const isSameStep = isAdjustment && last?.isAdjustment && last.card === card;
  if (!isSameStep) undoSteps.push({card, earlier: decisionOf(card), isAdjustment});
  setAngle(card, angle);
  hasBrowsed = false;
  $("saved").hidden = true;
  draw();
}

function adjust(angle) {
  const limited = Math.max(-MAX_ANGLE, Math.min(MAX_ANGLE, angle));
  change(Number(limited.toFixed(3)), true);
}

// A table of crops is in tenths of a degree, so steps land on those.
function turnFrom(angle, step) {
  const digits = current().crops?.length ? 1 : 2;
  adjust(Number((angle + step).toFixed(digits)));
}

function decideAndMoveOn(angle) {
  change(angle, false);
  goTo(index + 1);
}

// The last change, unless the reviewer has since gone to a decided photo to take that one back.
function nextUndo() {
  const isAboutCurrent = (hasBrowsed || !undoSteps.length) && decisionOf(current());
  return isAboutCurrent ? {card: current()} : undoSteps.at(-1);
}

function undo() {
  const step = nextUndo();
  if (!step) return;
  if (step === undoSteps.at(-1)) undoSteps.pop();
  else undoSteps = undoSteps.filter(({card}) => card !== step.card);
  setDecision(step.card, step.earlier);
  $("saved").hidden = true;
  if (!shown.includes(step.card)) {
    $("search").value = "";
    applyFilter("All");
  }
  goTo(shown.indexOf(step.card));
}

const ACTIONS = {
  previous: () => browseTo(index - 1),
  next: () => browseTo(index + 1),
  earlier: () => browseTo(pageStart() - PAGE_SIZE),
  later: () => browseTo(pageStart() + PAGE_SIZE),
  accept: () => decideAndMoveOn(shownAngle(current())),
  reject: () => decideAndMoveOn(0),
  suggest: () => current().suggested !== null && adjust(current().suggested),
  restore: () => change(decisionOf(current()).angle, false),
  undo,
  grid: () => { $("grid").ariaPressed = $("photo").classList.toggle("gridded"); },
  save: () => { downloadAngles(); $("saved").hidden = false; },
};
