// Make the page show the current photo, its neighbours and the counts.
const PAGE_SIZE = 60;
let thumbnails = [];

const pageStart = () => index - index % PAGE_SIZE;

function thumbnail(card) {
  const image = element("img", {alt: "", loading: "lazy", ...card.preview && {src: card.preview}});
  const onclick = () => { browseTo(shown.indexOf(card)); scrollTo(0, 0); };
  const labels = [element("span", {}, card.name), element("span", {})];
  return element("li", {}, element("button", {title: card.name, onclick}, image, ...labels));
}

function styleOf(card) {
  if (card.failed) return "failed";
  if (decisionOf(card)) return isInConflict(card) ? "warning" : "decided";
  return card.unsure ? "warning" : "";
}

function drawSheet() {
  const start = pageStart(), page = shown.slice(start, start + PAGE_SIZE);
  if (page.length !== thumbnails.length || page.some((card, i) => card !== thumbnails[i])) {
    thumbnails = page;
    $("sheet").replaceChildren(...page.map(thumbnail));
  }
  $("sheet").querySelectorAll("button").forEach((button, i) => {
    button.ariaCurrent = page[i] === current();
    button.className = styleOf(page[i]);
    button.lastChild.textContent = statusOf(page[i]);
  });
  $("pages").hidden = shown.length <= PAGE_SIZE;
  $("range").textContent = `${start + 1} to ${start + page.length} of ${shown.length}`;
  $("earlier").disabled = start === 0;
  $("later").disabled = start + PAGE_SIZE >= shown.length;
}

function reasonOf(card) {
  if (card.failed) return card.reason;
  const reason = `${card.reason[0].toUpperCase()}${card.reason.slice(1)}.`;
  const lost = card.dropped?.length ? ` The turned copy cannot carry: ${card.dropped.join(", ")}.` : "";
  return (card.unsure ? "Unsure. " : "") + reason + lost;
}

function drawControls(card) {
  $("controls").hidden = !canTurn(card);
  if (!canTurn(card)) return;
  $("slider").value = shownAngle(card) ?? 0;
  if (document.activeElement !== $("angle")) $("angle").value = shownAngle(card) ?? 0;
  $("suggest").disabled = card.suggested === null;
  $("suggest").firstChild.textContent = card.suggested === null ? "Suggested" : `Suggested ${degrees(card.suggested)}`;
  $("undo").disabled = !nextUndo();
  $("undo").title = nextUndo()?.card.name ?? "";
  $("note").hidden = !noteOf(card);
  $("note").firstChild.textContent = noteOf(card);
  $("restore").hidden = !isInConflict(card);
}

function drawPhoto(card) {
  $("name").textContent = $("name").title = card.name;
  $("position").textContent = `${index + 1} of ${shown.length}`;
  $("previous").disabled = index === 0;
  $("next").disabled = index === shown.length - 1;
  $("reason").textContent = reasonOf(card);
  $("reason").className = card.unsure ? "warning" : "";
  drawPair(card);
  drawControls(card);
}

function drawHeader() {
  const decided = cards.filter(card => decisionOf(card) && stateOf(card) !== "overruled").length;
  $("save").textContent = decided ? `Save ${counted(decided, "decision")}` : "Save decisions";
  for (const button of $("filters").children) {
    const count = cards.filter(FILTERS[button.value]).length;
    button.lastChild.textContent = count;
    button.ariaPressed = button.value === filter;
    if (button.value === "Not applied") button.hidden = !count && button.value !== filter;
  }
}

function draw() {
  drawHeader();
  $("empty").hidden = shown.length > 0;
  $("photo").hidden = shown.length === 0;
  if (shown.length) drawPhoto(current());
  drawSheet();
  storePlace();
}
