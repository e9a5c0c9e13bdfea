// The file that `semline level --angles` reads.
const FORMULA = /^[=+\-@'\s＝＋－＠]/, PATH_OR_EXTENSION = /[/\\]|\.[a-z]{3,}$/i;

// Behind "./", a spreadsheet takes a name for neither a formula, a number nor a date.
function nameCell(name) {
  const text = FORMULA.test(name) || !PATH_OR_EXTENSION.test(name) ? `./${name}` : name;
  return `"${text.replaceAll('"', '""')}"`;
}

function downloadAngles() {
  const rows = cards.filter(card => canTurn(card) && (card.own || decisionOf(card))).map(card => {
    const isGiven = ["undecided", "overruled"].includes(stateOf(card));
    return `${nameCell(card.name)},${isGiven ? card.angle : decisionOf(card).angle ?? ""}\r\n`;
  });
  // Without the byte order mark, Excel would not read it as UTF-8.
  const file = new Blob(["\ufeffimage,angle\r\n", ...rows], {type: "text/csv"});
  element("a", {href: URL.createObjectURL(file), download: "angles.csv"}).click();
  isSaved = true;
}
