"use strict";
// naql counts code points and the DOM counts UTF-16 units. These convert, for text laid out by markup.py.

const $ = (selector, root = document) => root.querySelector(selector);
const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];
const codePoints = (text) => [...text].length;

function remembered(make) {
  const made = new WeakMap();
  return (key) => made.get(key) ?? made.set(key, make(key)).get(key);
}

/** "1,2,3,4" as [[1, 2], [3, 4]]. */
function rows(list, width) {
  const numbers = list ? list.split(",").map(Number) : [];
  return Array.from({ length: numbers.length / width }, (_, row) => numbers.slice(row * width, (row + 1) * width));
}

/** The last item whose key is at most `value`, or else the first. */
function lastUpTo(items, value, key) {
  let low = 0;
  for (let high = items.length - 1; low < high; ) {
    const middle = (low + high + 1) >> 1;
    if (key(items[middle]) <= value) low = middle;
    else high = middle - 1;
  }
  return items[low];
}

const paragraphsIn = remembered((root) => $$("p[data-at]", root));
const paragraphAt = (root, offset) => lastUpTo(paragraphsIn(root), offset, (paragraph) => +paragraph.dataset.at);

const textNodesIn = remembered((paragraph) => {
  const walker = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT);
  const nodes = [];
  for (let at = +paragraph.dataset.at; walker.nextNode(); at += codePoints(walker.currentNode.data)) {
    nodes.push({ node: walker.currentNode, at });
  }
  return nodes;
});

function placeOf(root, offset, isEnd) {
  const inside = isEnd ? offset - 1 : offset;
  const { node, at } = lastUpTo(textNodesIn(paragraphAt(root, inside)), inside, (entry) => entry.at);
  let units = 0;
  for (let passed = at; passed < offset && units < node.length; passed++) {
    units += node.data.codePointAt(units) > 0xffff ? 2 : 1;
  }
  return [node, units];
}

function rangeOf(root, start, end) {
  const range = new Range();
  range.setStart(...placeOf(root, start, false));
  range.setEnd(...placeOf(root, end, true));
  return range;
}

/** The offset nearest to a point on the screen, if there is text there. */
function offsetAt(x, y) {
  const caret = document.caretPositionFromPoint?.(x, y) ?? document.caretRangeFromPoint?.(x, y);
  const node = caret?.offsetNode ?? caret?.startContainer;
  const paragraph = node?.parentElement?.closest("p[data-at]");
  const entry = paragraph && textNodesIn(paragraph).find((each) => each.node === node);
  return entry ? entry.at + codePoints(node.data.slice(0, caret.offset ?? caret.startOffset)) : null;
}

/** Paints ranges without touching the DOM, which keeps joined letters joined and long passages quick. */
function paint(name, ranges, priority = 0) {
  if (!CSS.highlights) return;
  const highlight = new Highlight();
  highlight.priority = priority;
  ranges.forEach((range) => highlight.add(range));
  CSS.highlights.set(name, highlight);
}
