// Pointing at a word lights it, its counterpart, and the two sentences. A link is [start, end, sourceStart, sourceEnd].

const ownText = $("#document");
const cards = $$(".match");
const OWN = 0;
const THEIRS = 2;
const MOST_EMPHASISED = 1500;
let litBoxes = [];

const wordLinks = remembered((card) => rows(card.dataset.links, 4).sort((one, other) => one[0] - other[0]));
const sentenceLinks = remembered((card) => rows(card.dataset.sentences, 4));
const holding = (links, side, offset) => links.filter((link) => link[side] <= offset && offset <= link[side + 1]);
const rangesOf = (card, link) => [rangeOf(ownText, link[0], link[1]), rangeOf($(".theirs", card), link[2], link[3])];

function light(card, side, offset) {
  const words = holding(wordLinks(card), side, offset).map((link) => rangesOf(card, link));
  paint("word", words.flat(), 2);
  lightSentences(holding(sentenceLinks(card), side, offset).flatMap((link) => rangesOf(card, link)));
  drawThreads(words);
}

function lightSentences(ranges) {
  paint("sentence", ranges);
  // A highlight covers only letters, which would leave gaps around each word that has a wider gloss.
  litBoxes.forEach((box) => box.classList.remove("lit"));
  litBoxes = ranges.flatMap((range) =>
    $$(".glossed", range.startContainer.parentElement.closest("p")).filter((box) => range.intersectsNode(box)),
  );
  litBoxes.forEach((box) => box.classList.add("lit"));
}

function unlight() {
  paint("word", []);
  lightSentences([]);
  drawThreads([]);
}

function drawThreads(pairs) {
  const view = ownText.getBoundingClientRect();
  const curves = pairs
    .map((pair) => pair.map((range) => range.getBoundingClientRect()))
    .filter((boxes) => boxes.every((box) => box.width && box.top > view.top && box.bottom < view.bottom))
    .map(([own, theirs]) => {
      // It runs between the lines of text, and bends only in the gutter.
      const [from, to] = [own.top - 1, theirs.top - 1];
      const [left, right] = [view.right - 28, view.right + 36];
      const middle = (left + right) / 2;
      return `M${own.left} ${from}H${left}C${middle} ${from} ${middle} ${to} ${right} ${to}H${theirs.right}`;
    });
  $("#thread path").setAttribute("d", curves.join(""));
}

function emphasiseLinkedWords(card) {
  const links = card.dataset.kind === "verbatim" ? [] : wordLinks(card).slice(0, MOST_EMPHASISED);
  paint("linked", links.map((link) => rangeOf(ownText, link[0], link[1])), 1);
}

function lightUnderPointer(event) {
  const mark = event.target.closest?.(".text mark");
  const offset = mark && offsetAt(event.clientX, event.clientY);
  if (offset === null) return unlight();
  light(cards[mark.closest("[data-match]").dataset.match], mark.closest(".theirs") ? THEIRS : OWN, offset);
}

if (ownText) {
  $("main").addEventListener("pointermove", lightUnderPointer);
  $("main").addEventListener("pointerleave", (event) => event.pointerType === "mouse" && unlight());
  $("main").addEventListener("wheel", unlight, { passive: true });
  paint("disguise", rows(ownText.dataset.disguises, 2).slice(0, 5000).map((span) => rangeOf(ownText, ...span)));
}
