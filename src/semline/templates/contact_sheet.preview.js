// The photo before and after. Warps go from the result's pixels to the photo's, as semline's do.
const toMatrix = ([[a, b, c], [d, e, f], [g, h, i]]) =>
  new DOMMatrix([a, d, 0, g, b, e, 0, h, 0, 0, 1, 0, c, f, 0, i]);

function largestCrop([width, height], angle) {
  const radians = angle * Math.PI / 180, elongation = Math.max(width / height, height / width);
  const scale = 1 / (Math.cos(radians) + Math.abs(Math.sin(radians)) * elongation);
  return new DOMMatrix().translate(width / 2, height / 2).rotate(-angle)
    .scale(scale * width, scale * height).translate(-0.5, -0.5);
}

// From the result's unit square to the photo's pixels. Every crop but the largest comes from the
// table that semline made for the photo; between its intervals the nearest one stands in.
function warpAt(card, angle) {
  if (angle === null || angle === runAngle(card)) {
    const [matrix, columns, rows] = card.warp;
    return {warp: toMatrix(matrix).scale(columns, rows), isExact: true};
  }
  const largest = largestCrop(card.size, angle);
  if (angle === 0 || !card.crops?.length) return {warp: largest, isExact: true};
  const distance = ({first, last}) => Math.max(first - angle, angle - last, 0);
  const nearest = card.crops.reduce((a, b) => distance(b) < distance(a) ? b : a);
  return {warp: largest.multiply(toMatrix(nearest.homography)), isExact: distance(nearest) === 0};
}

function drawAfter(card) {
  const image = $("after").firstElementChild;
  image.style.transform = "";
  $("verdict").textContent = `After: ${statusOf(card)}`;
  if (!canTurn(card)) return;
  const {warp, isExact} = warpAt(card, shownAngle(card));
  const {width, height} = $("after").getBoundingClientRect();
  image.style.transform = new DOMMatrix().scale(width, height)
    .multiply(warp.inverse()).scale(card.size[0] / width, card.size[1] / height);
  if (!isExact) $("verdict").append(", crop approximate");
}

function drawPair(card) {
  $("pair").hidden = !card.preview;
  if (!card.preview) return;
  const images = $("pair").querySelectorAll("img");
  for (const image of images) if (image.getAttribute("src") !== card.preview) image.src = card.preview;
  const [width, height] = card.size ?? [images[0].naturalWidth || 3, images[0].naturalHeight || 2];
  $("pair").style.setProperty("--shape", width / height);
  $("pair").classList.toggle("wide", width >= height);
  ["x1", "y1", "x2", "y2"].forEach((end, i) => $("line").setAttribute(end, card.line?.[i] ?? 0));
  drawAfter(card);
}
