const $ = id => document.getElementById(id);
const cards = JSON.parse($("cards").textContent);
const PAGE = 60, STEEPEST = 45, DEGREES_A_PIXEL = 0.04;
const FILTERS = {
  "All": () => true,
  "Turned": card => card.levelled,
  "Unsure": card => card.unsure,
  "Left alone": card => !card.failed && !card.levelled,
  "Failed": card => card.failed,
};
let shown = cards, index = 0, sheetStart = null;
const current = () => shown[index];
const canTurn = card => Boolean(card?.warp);
const angleOf = card => card.chosen ?? card.angle;
// With --upright a photo can change at an angle of 0, though your own 0 leaves it alone. Accepting
// that change is therefore the choice null, which leaves the photo to semline.
const isAsPlanned = card => card.chosen == null || (card.chosen !== 0 && card.chosen === card.angle);
const isOnlyStretched = card => isAsPlanned(card) && card.levelled && card.angle === 0;
const degrees = angle => `${angle}°`.replace("-", "−");

// Decisions outlive a reload, as long as the one that they correct still stands.
const STORE = `semline:${location.pathname}`;
const idOf = card => `${card.key}:${card.angle}`;
let isStored = true, isSaved = true;
try {
  const stored = JSON.parse(localStorage.getItem(STORE)) ?? {};
  for (const card of cards) card.chosen = stored[idOf(card)];
} catch { isStored = false; }

function store() {
  const decided = cards.filter(card => card.chosen !== undefined);
  try {
    localStorage.setItem(STORE, JSON.stringify(Object.fromEntries(decided.map(c => [idOf(c), c.chosen]))));
  } catch { isStored = false; }
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// The matrix from the result's pixels to the photo's, and the result's size. For an angle of your
// own this is the largest crop, which is what the real run makes by default.
function warpOf(card) {
  const angle = angleOf(card);
  if (isAsPlanned(card)) return card.warp;
  const [width, height] = card.size, turn = angle * Math.PI / 180;
  const cos = Math.cos(turn), sin = Math.sin(turn);
  const scale = 1 / (cos + Math.abs(sin) * Math.max(width / height, height / width));
  const columns = width * scale, rows = height * scale;
  const x = (width - cos * columns - sin * rows) / 2, y = (height + sin * columns - cos * rows) / 2;
  return [[[cos, sin, x], [-sin, cos, y], [0, 0, 1]], columns, rows];
}

function drawAfter(card) {
  const frame = $("after"), image = frame.firstElementChild;
  image.style.transform = "";
  frame.style.setProperty("--shape", $("before").style.getPropertyValue("--shape"));
  if (!canTurn(card)) return;
  const [[[a, b, c], [d, e, f], [g, h, i]], columns, rows] = warpOf(card);
  frame.style.setProperty("--shape", columns / rows);
  const {width, height} = frame.getBoundingClientRect();
  const toResult = new DOMMatrix([a, d, 0, g, b, e, 0, h, 0, 0, 1, 0, c, f, 0, i]).inverse();
  image.style.transform = new DOMMatrix().scale(width / columns, height / rows)
    .multiply(toResult).scale(card.size[0] / width, card.size[1] / height);
}

function statusOf(card) {
  if (card.failed) return "failed";
  const isTurned = isAsPlanned(card) ? card.levelled : angleOf(card) !== 0;
  const change = isOnlyStretched(card) ? "made upright" : `turned ${degrees(angleOf(card))}`;
  const status = isTurned ? change : "left alone";
  return card.chosen !== undefined ? `✓ ${status}` : card.unsure ? `? ${status}` : status;
}

function drawSheet() {
  const start = index - index % PAGE, page = shown.slice(start, start + PAGE);
  if (start !== sheetStart) {
    sheetStart = start;
    $("sheet").replaceChildren(...page.map((card, place) => {
      const image = element("img", {alt: "", loading: "lazy", ...card.preview && {src: card.preview}});
      const onclick = () => { go(start + place); scrollTo(0, 0); };
      const labels = [element("span", {}, card.name), element("span", {})];
      return element("li", {}, element("button", {title: card.name, onclick}, image, ...labels));
    }));
  }
  $("sheet").querySelectorAll("button").forEach((button, place) => {
    const card = page[place];
    button.ariaCurrent = card === current();
    button.className = card.chosen !== undefined ? "decided" : card.failed ? "failed" : card.unsure ? "unsure" : "";
    button.lastChild.textContent = statusOf(card);
  });
  $("pages").hidden = shown.length <= PAGE;
  $("range").textContent = `${start + 1} to ${start + page.length} of ${shown.length}`;
  $("earlier").disabled = start === 0;
  $("later").disabled = start + PAGE >= shown.length;
}

function drawPhoto(card) {
  $("name").textContent = $("name").title = card.name;
  $("position").textContent = `${index + 1} of ${shown.length}`;
  $("previous").disabled = index === 0;
  $("next").disabled = index === shown.length - 1;
  const lost = card.dropped?.length ? ` The turned copy cannot carry: ${card.dropped.join(", ")}.` : "";
  const reason = card.failed ? card.reason : `${card.reason[0].toUpperCase()}${card.reason.slice(1)}.`;
  $("reason").textContent = (card.unsure ? "Unsure. " : "") + reason + lost;
  $("reason").className = card.unsure ? "unsure" : "";
  $("pair").hidden = !card.preview;
  $("controls").hidden = !canTurn(card);
  $("verdict").textContent = `After: ${statusOf(card)}`;
  if (!card.preview) return;

  const images = $("pair").querySelectorAll("img");
  for (const image of images) if (image.getAttribute("src") !== card.preview) image.src = card.preview;
  const [width, height] = card.size ?? [images[0].naturalWidth || 3, images[0].naturalHeight || 2];
  $("before").style.setProperty("--shape", width / height);
  $("pair").classList.toggle("wide", width >= height);
  ["x1", "y1", "x2", "y2"].forEach((end, i) => $("line").setAttribute(end, card.line?.[i] ?? 0));
  drawAfter(card);

  $("slider").value = angleOf(card);
  if (document.activeElement !== $("angle")) $("angle").value = angleOf(card);
  $("suggest").disabled = card.suggested === null;
  $("suggest").firstChild.textContent = card.suggested === null ? "Suggested" : `Suggested ${degrees(card.suggested)}`;
  $("undo").disabled = card.chosen === undefined;
}

function draw() {
  const decided = cards.filter(card => card.chosen !== undefined).length;
  $("save").textContent = decided ? `Save ${decided} decision${decided > 1 ? "s" : ""}` : "Save decisions";
  $("empty").hidden = shown.length > 0;
  $("photo").hidden = shown.length === 0;
  if (shown.length) drawPhoto(current());
  drawSheet();
}

function go(place) {
  $("angle").blur();
  index = Math.max(0, Math.min(shown.length - 1, place));
  draw();
}

function choose(angle) {
  if (!canTurn(current())) return;
  const limited = Math.max(-STEEPEST, Math.min(STEEPEST, angle));
  current().chosen = angle == null ? angle : Math.round(100 * limited) / 100;
  isSaved = false;
  $("saved").hidden = true;
  store();
  draw();
}

function save() {
  // Behind "./", a spreadsheet cannot take a name for a formula.
  const cell = name => `"${(/^[=+\-@\s]/.test(name) ? `./${name}` : name).replaceAll('"', '""')}"`;
  const rows = cards.filter(card => canTurn(card) && (card.own || card.chosen !== undefined))
    .map(card => `${cell(card.name)},${card.chosen === null ? "" : angleOf(card)}\r\n`);
  const file = new Blob(["\ufeffimage,angle\r\n", ...rows], {type: "text/csv"});
  element("a", {href: URL.createObjectURL(file), download: "angles.csv"}).click();
  isSaved = true;
  $("saved").hidden = false;
}

const decide = angle => { choose(angle); go(index + 1); };
const nudge = step => () => choose(angleOf(current()) + step);
const ACTIONS = {
  previous: () => go(index - 1),
  next: () => go(index + 1),
  earlier: () => go(sheetStart - PAGE),
  later: () => go(sheetStart + PAGE),
  accept: () => decide(isOnlyStretched(current()) ? null : angleOf(current())),
  reject: () => decide(0),
  suggest: () => current().suggested !== null && choose(current().suggested),
  undo: () => choose(undefined),
  grid: () => { $("grid").ariaPressed = $("photo").classList.toggle("gridded"); },
  save,
};
const KEYS = {
  arrowleft: ACTIONS.previous, arrowright: ACTIONS.next, a: ACTIONS.accept, r: ACTIONS.reject,
  s: ACTIONS.suggest, u: ACTIONS.undo, g: ACTIONS.grid, "[": nudge(-0.1), "]": nudge(0.1),
  "-": nudge(-0.1), "+": nudge(0.1),
};
for (const [id, action] of Object.entries(ACTIONS)) $(id).onclick = action;

addEventListener("keydown", event => {
  const key = event.key.toLowerCase(), isCommand = event.ctrlKey || event.metaKey;
  const isTyping = event.target === $("angle") || (event.target === $("slider") && key.startsWith("arrow"));
  const action = isCommand ? key === "s" && save : !isTyping && !event.altKey && shown.length && KEYS[key];
  if (action) { event.preventDefault(); action(); }
});
$("slider").oninput = $("angle").oninput = ({target}) => {
  if (!Number.isNaN(target.valueAsNumber)) choose(target.valueAsNumber);
};
$("angle").onblur = () => { $("angle").value = angleOf(current()); };
$("angle").onkeydown = event => { if (event.key === "Enter") $("angle").blur(); };

let drag = null;
$("after").onpointerdown = event => {
  if (!event.isPrimary || event.button) return;
  drag = {x: event.clientX, angle: angleOf(current()), chosen: current().chosen, hasMoved: false};
  $("after").setPointerCapture(event.pointerId);
};
$("after").onpointermove = event => {
  const distance = drag && event.isPrimary ? event.clientX - drag.x : 0;
  if (drag && (drag.hasMoved ||= Math.abs(distance) > 3)) choose(drag.angle + distance * DEGREES_A_PIXEL);
};
// The browser cancels a touch that turns out to be a scroll.
$("after").onpointercancel = () => { if (drag?.hasMoved) choose(drag.chosen); drag = null; };
$("after").onpointerup = () => { drag = null; };

$("filters").append(...Object.entries(FILTERS).map(([name, test]) => {
  const onclick = () => {
    for (const other of $("filters").children) other.ariaPressed = other === button;
    [shown, sheetStart] = [cards.filter(test), null];
    go(0);
  };
  const count = element("b", {}, String(cards.filter(test).length));
  const button = element("button", {onclick, ariaPressed: name === "All"}, `${name} `, count);
  return button;
}));
$("before").firstElementChild.onload = () => { if (current() && !current().size) draw(); };
addEventListener("resize", draw);
addEventListener("beforeunload", event => { if (!isStored && !isSaved) event.preventDefault(); });
$("photo").classList.add("gridded");
draw();
