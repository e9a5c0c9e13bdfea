// Where the reviewer is: the filter, the search and the photo. A tab keeps them across a reload.
const FILTERS = {
  "All": () => true,
  "Undecided": card => canTurn(card) && !decisionOf(card),
  "Turned": card => card.levelled,
  "Unsure": card => card.unsure,
  "Left alone": card => !card.failed && !card.levelled,
  "Failed": card => card.failed,
  "Not applied": isInConflict,
};
const PLACE = `semline:place:${location.pathname}`;
let filter = "All", shown = cards, index = 0;

const current = () => shown[index];
const folded = text => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

// The list is fixed until it is filtered again, so that a photo stays while it is being adjusted.
function applyFilter(name) {
  const wanted = folded($("search").value.trim());
  filter = name;
  shown = cards.filter(card => FILTERS[name](card) && folded(card.name).includes(wanted));
  index = 0;
}

function storePlace() {
  const place = {filter, search: $("search").value, name: current()?.name};
  try { sessionStorage.setItem(PLACE, JSON.stringify(place)); } catch { /* It is a convenience. */ }
}

function restorePlace() {
  let place = null;
  try { place = JSON.parse(sessionStorage.getItem(PLACE)); } catch { /* Start at the top. */ }
  if (!place) return;
  $("search").value = place.search;
  applyFilter(place.filter);
  // The photo may have left the filter since; then it is the next one's turn.
  const rest = new Set(cards.slice(Math.max(0, cards.findIndex(card => card.name === place.name))));
  index = Math.max(0, shown.findIndex(card => rest.has(card)));
}
