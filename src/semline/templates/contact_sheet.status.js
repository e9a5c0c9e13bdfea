// How a photo's decision stands to the run:
//   agreed     the run has that angle
//   pending    it waits for a real run
//   missed     a real run came after it, and was not given it
//   overruled  a run after it was given another angle
function stateOf(card) {
  const decision = decisionOf(card);
  if (!decision) return "undecided";
  if (decision.angle === null ? !card.own : decision.angle === runAngle(card)) return "agreed";
  if (card.own && card.angle !== decision.given) return "overruled";
  return isDryRun || decision.edition === edition ? "pending" : "missed";
}

const isInConflict = card => ["missed", "overruled"].includes(stateOf(card));
const shownAngle = card => stateOf(card) === "pending" ? decisionOf(card).angle : runAngle(card);

function statusOf(card) {
  if (card.failed) return "failed";
  const state = stateOf(card), change = describe(card, shownAngle(card));
  if (state === "undecided") return card.unsure ? `? ${change}` : change;
  if (isInConflict(card)) return `${change}, not as decided`;
  return state === "pending" && !isDryRun ? `✓ to be ${change}` : `✓ ${change}`;
}

// What to say where the decision and the run differ, and the picture cannot show both.
function noteOf(card) {
  const state = stateOf(card), run = describe(card, runAngle(card));
  const yours = () => `Your decision (${describe(card, decisionOf(card).angle)})`;
  if (state === "missed") return `${yours()} was not given to this run. Saving includes it.`;
  if (state === "overruled") return `${yours()} gave way to a later angle. Saving leaves it out.`;
  return state === "pending" && !isDryRun ? `Not applied yet: the photo was ${run}.` : "";
}
