// Dismissing passages and sources, and the score that is left.

const { reviewUrl, identity } = document.body.dataset;
const dismissed = new Set();
const countedCards = cards.filter((card) => +card.dataset.words);
const cardsBySource = Object.groupBy(countedCards, (card) => card.dataset.source);
const isDismissed = (card) => dismissed.has(+card.dataset.match);
let saving = Promise.resolve();

/** As wording.percent does. */
function percent(share) {
  if (share > 0 && share < 0.01) return share < 0.001 ? "<0.1%" : `${(Math.round(share * 1000) / 10).toFixed(1)}%`;
  return share > 0.99 && share < 1 - 1e-9 ? "99%" : `${Math.round(share * 100)}%`;
}

function shareOf(some) {
  const words = some.reduce((sum, card) => sum + (isDismissed(card) ? 0 : +card.dataset.words), 0);
  return percent(words / document.body.dataset.words);
}

function showScores() {
  $("#score").textContent = shareOf(countedCards);
  for (const row of $$(".source")) {
    const own = cardsBySource[row.dataset.source] ?? [];
    const gone = own.filter(isDismissed).length;
    $(".share", row).textContent = shareOf(own);
    row.classList.toggle("dismissed", gone > 0 && gone === own.length);
    Object.assign($("input", row), { checked: gone < own.length, indeterminate: gone > 0 && gone < own.length, disabled: !own.length });
  }
  for (const row of $$(".kinds [data-kind]")) {
    $(".share", row).textContent = shareOf(countedCards.filter((card) => card.dataset.kind === row.dataset.kind));
  }
  if ($("#other")) $("#other .share").textContent = shareOf(countedCards.filter((card) => card.matches(".s0")));
  const elsewhere = countedCards.filter((card) => isDismissed(card) && "elsewhere" in card.dataset).length;
  $("#reviewed").hidden = !dismissed.size;
  $("#review-note").textContent =
    `After dismissing ${dismissed.size} ${dismissed.size === 1 ? "passage" : "passages"}` +
    (elsewhere ? ` (${elsewhere} also found in other sources).` : ".");
}

function mark(some, gone) {
  for (const card of some) {
    dismissed[gone ? "add" : "delete"](+card.dataset.match);
    parts[card.dataset.match].forEach((element) => element.classList.toggle("dismissed", gone));
    $(".dismiss", card).textContent = gone ? "Restore" : "Dismiss";
  }
  showScores();
}

/** A frame in a notebook, or a strict browser, has no storage. Dismissals then last as long as the page. */
function withStorage(use) {
  try {
    return use(localStorage, `naql-${identity}`);
  } catch {
    return "";
  }
}

function save() {
  if (!reviewUrl) return withStorage((storage, key) => storage.setItem(key, [...dismissed]));
  const request = { method: "PUT", keepalive: true, headers: { "Content-Type": "application/json" } };
  saving = saving
    .then(() => fetch(reviewUrl, { ...request, body: JSON.stringify({ passages: [...dismissed] }) }))
    .then((response) => response.ok, () => false)
    .then((saved) => ($("#unsaved").hidden = saved));
}

function decide(some, gone) {
  mark(some, gone);
  unlight();
  save();
}

if (cards.length) {
  const toggle = (card) => +card.dataset.words && decide([card], !isDismissed(card));
  countedCards.forEach((card) => ($(".dismiss", card).onclick = () => toggle(card)));
  for (const row of $$(".source")) {
    $("input", row).onchange = ({ target }) => decide(cardsBySource[row.dataset.source], !target.checked);
  }
  $("#restore").onclick = () => decide(countedCards, false);
  onKeys({ d: () => toggle(cards[current]) });
  const earlier = reviewUrl ? document.body.dataset.dismissed : withStorage((storage, key) => storage.getItem(key));
  mark(rows(earlier, 1).map(([index]) => cards[index]).filter((card) => +card?.dataset.words), true);
}
