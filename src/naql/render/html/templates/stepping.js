// The current match, and moving both panes to it.

const narrow = matchMedia("(max-width: 860px)");
const parts = cards.map(() => []);
$$("[data-match]").forEach((element) => parts[element.dataset.match].push(element));
let current = 0;
let currentWord = -1;

const tagOf = (index) => parts[index].find((element) => element.matches("a.tag"));
const scrollerOf = (pane) => (narrow.matches && pane === ownText ? window : pane);
const topOf = (thing) => thing.getBoundingClientRect().top;

/** Scroll a pane until `thing` is at height `y` on the screen. */
function bring(pane, thing, y, corrections = 3) {
  scrollerOf(pane).scrollBy(0, topOf(thing) - y);
  // Text that scrolls into view gets its true height only then.
  cancelAnimationFrame(pane.correction);
  if (corrections) pane.correction = requestAnimationFrame(() => bring(pane, thing, y, corrections - 1));
}

const readingLine = () => (narrow.matches ? 80 : topOf(ownText) + 90);

function bringSource(index, y) {
  const [pane, card] = [$("#matches"), cards[index]];
  const mark = $(".theirs mark", card);
  if (!mark?.checkVisibility()) return bring(pane, card, topOf(pane) + 4);
  // The card's heading stays in view, unless that would push the match itself out.
  const depth = topOf(mark) - topOf(card);
  if (depth > pane.clientHeight * 0.6) return bring(pane, mark, topOf(pane) + (narrow.matches ? 10 : 90));
  const lowest = narrow.matches ? 0 : topOf(pane) + pane.clientHeight - card.offsetHeight - 12;
  bring(pane, card, Math.max(topOf(pane) + 4, Math.min(y - depth, lowest)));
}

function makeCurrent(index) {
  parts[current].forEach((element) => element.classList.remove("current"));
  [current, currentWord] = [index, -1];
  parts[current].forEach((element) => element.classList.add("current"));
  $("#position").textContent = `${current + 1} of ${cards.length}`;
  emphasiseLinkedWords(cards[current]);
}

/** `still` names the pane that the reader is pointing at, which must not move. */
function goTo(index, still) {
  makeCurrent(index);
  unlight();
  $(".source-pane").classList.add("opened");
  if (still !== "own" || narrow.matches) bring(ownText, tagOf(index), readingLine());
  if (still !== "theirs") bringSource(index, still === "own" ? topOf(tagOf(index)) : readingLine());
}

function step(by) {
  const isShut = narrow.matches && !$(".source-pane.opened");
  goTo(isShut ? current : (current + by + cards.length) % cards.length);
}

/** Where a long passage has carried a word's counterpart out of view, scroll it back. */
function reveal(pane, range) {
  const view = pane.getBoundingClientRect();
  const bottom = narrow.matches && pane === ownText ? topOf($(".source-pane")) : view.bottom;
  const top = Math.max(view.top, 0);
  if (topOf(range) < top + (narrow.matches ? 40 : 80) || topOf(range) > bottom - 50) bring(pane, range, (top + bottom) / 2);
}

function stepWord(by) {
  const [card, links] = [cards[current], wordLinks(cards[current])];
  if (!links.length || card.matches(".dismissed")) return;
  currentWord = (Math.max(currentWord, by < 0 ? 0 : -1) + by + links.length) % links.length;
  const [own, theirs] = rangesOf(card, links[currentWord]);
  reveal(ownText, own);
  reveal($("#matches"), theirs);
  light(card, OWN, links[currentWord][0]);
}

function followClick(event) {
  const element = event.target.closest("[data-match]");
  if (!element || event.target.closest("button") || !getSelection().isCollapsed) return;
  event.preventDefault();
  const index = +element.dataset.match;
  const still = element.matches(".match") ? "theirs" : element.closest("#document") && "own";
  const offset = event.target.closest(".text mark") && offsetAt(event.clientX, event.clientY);
  if (offset === null || index !== current || !$(".source-pane.opened")) goTo(index, still);
  if (offset === null || cards[index].matches(".dismissed")) return;
  const side = still === "own" ? OWN : THEIRS;
  const [link] = [wordLinks, sentenceLinks].flatMap((links) => holding(links(cards[index]), side, offset));
  if (link) reveal(side === OWN ? $("#matches") : ownText, rangesOf(cards[index], link)[side === OWN ? 1 : 0]);
  light(cards[index], side, offset);
}

function showInStrip() {
  const view = ownText.getBoundingClientRect();
  const offsetOfLine = (y) => {
    const paragraph = lastUpTo(paragraphsIn(ownText), y, topOf);
    const box = paragraph.getBoundingClientRect();
    const through = Math.min(1, Math.max(0, (y - box.top) / box.height));
    return (100 * (+paragraph.dataset.at + through * paragraph.textContent.length)) / document.body.dataset.length;
  };
  const [first, last] = [Math.max(view.top, 0), Math.min(view.bottom, innerHeight)].map(offsetOfLine);
  $("#in-view").style.cssText = `left:${first}%;width:${Math.min(last, 100) - first}%`;
}

function onKeys(actions) {
  addEventListener("keydown", (event) => {
    // The code stands in for the letter under an Urdu or Hindi keyboard layout.
    const action = actions[event.key.toLowerCase()] ?? (/^[ -~]/.test(event.key) ? null : actions[event.code.slice(3).toLowerCase()]);
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event);
  });
}

$("#print").onclick = () => print();
addEventListener("beforeprint", () => {
  $$("details").forEach((details) => (details.open = true));
  if (ownText) unlight();
});

if (ownText) {
  addEventListener("scroll", showInStrip, { capture: true, passive: true });
  requestAnimationFrame(showInStrip);
  $(".strip").onclick = ({ target, currentTarget, offsetX }) => {
    const offset = (offsetX / currentTarget.clientWidth) * document.body.dataset.length;
    if (target === currentTarget) bring(ownText, paragraphAt(ownText, offset), readingLine());
  };
  for (const button of $$("[data-show]")) {
    const [[start, end]] = rows(button.dataset.show, 2);
    button.onclick = () => {
      const range = rangeOf(ownText, start, Math.max(end, start + 1));
      bring(ownText, range, readingLine());
      paint("word", [range], 2);
    };
  }
}

if (cards.length) {
  $("main").addEventListener("click", followClick);
  $("#next").onclick = () => step(1);
  $("#previous").onclick = () => step(-1);
  for (const row of $$(".source")) {
    $(".name", row).onclick = () => {
      const own = cards.filter((card) => card.dataset.source === row.dataset.source).map((card) => +card.dataset.match);
      goTo(own.find((index) => index > current) ?? own[0]);
    };
  }
  const [forward, back] = [() => step(1), () => step(-1)];
  onKeys({
    j: forward, n: forward, arrowright: forward,
    k: back, p: back, arrowleft: back,
    w: (event) => stepWord(event.shiftKey ? -1 : 1),
    escape: () => $(".source-pane").classList.remove("opened"),
  });
  $("#close").onclick = () => $(".source-pane").classList.remove("opened");
  makeCurrent(0);
  if (!narrow.matches && topOf(tagOf(0)) > innerHeight - 120) goTo(0);
}
