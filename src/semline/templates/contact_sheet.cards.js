// What the run says about each photo, and how that is put into words.
const $ = id => document.getElementById(id);
const {cards, isDryRun, edition} = JSON.parse($("run").textContent);

const canTurn = card => Boolean(card?.warp);
const degrees = angle => `${angle}°`.replace("-", "−");
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// The angle that asks for what the run did. With --upright a photo can change at an angle of 0,
// though your own 0 leaves it alone. That change is null, which leaves the photo to semline.
const runAngle = card => card.levelled && card.angle === 0 ? null : card.angle;

// The angle that the run was given for the photo, if any.
const givenAngle = card => card.own ? card.angle : null;

function describe(card, angle) {
  if (angle === null) return card.levelled && !card.angle ? "made upright" : "left to semline";
  return angle === 0 ? "left alone" : `turned ${degrees(angle)}`;
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
