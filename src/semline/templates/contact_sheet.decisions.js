// The reviewer's decisions. The browser stores an item for each picture, under its identity, so
// that other runs and other tabs share it. The item has a decision for each file name that a copy
// of the picture has: the `angle`, and what the reviewer saw at the time, which is the page's
// `edition` and the angle that the run was `given`.
const PREFIX = "semline:decisions:";
const items = new Map(), copies = new Map();
let isStored = true, isSaved = true;

for (const {identity} of cards.filter(canTurn)) {
  items.set(identity, {});
  copies.set(identity, (copies.get(identity) ?? 0) + 1);
}

// A picture with no copy on this page keeps its decision when its file is renamed.
function nameInItem(card) {
  const name = card.name.split(/[/\\]/).at(-1), item = items.get(card.identity);
  return name in item || copies.get(card.identity) > 1 ? name : Object.keys(item)[0] ?? name;
}

const decisionOf = card => canTurn(card) ? items.get(card.identity)[nameInItem(card)] : undefined;

function setDecision(card, decision) {
  const item = items.get(card.identity), name = nameInItem(card);
  if (decision) item[name] = decision;
  else delete item[name];
  isSaved = false;
  try {
    localStorage.setItem(PREFIX + card.identity, JSON.stringify(item));
  } catch { isStored = false; }
}

const setAngle = (card, angle) => setDecision(card, {angle, edition, given: givenAngle(card)});

// Release 0.4.0 kept all of a page's decisions in one item.
function migrateDecisions() {
  const item = `semline:${location.pathname}`, cardsByKey = new Map(cards.map(c => [c.key, c]));
  const left = JSON.parse(localStorage.getItem(item));
  if (!left) return;
  for (const [name, angle] of Object.entries(left)) {
    const card = cardsByKey.get(name.split(":")[0]);
    if (!canTurn(card)) continue;
    if (!decisionOf(card)) setDecision(card, {angle, given: null});
    delete left[name];
  }
  if (isStored) localStorage.setItem(item, JSON.stringify(left));
}

function loadDecisions() {
  try {
    for (const identity of items.keys()) {
      items.set(identity, JSON.parse(localStorage.getItem(PREFIX + identity)) ?? {});
    }
    migrateDecisions();
  } catch { isStored = false; }
}
