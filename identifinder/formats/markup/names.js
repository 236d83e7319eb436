"use strict";
const MOST_MARKED = 5000; // More ranges than this make typing lag.
const form = document.querySelector("form");
const [search, classes, summary] = form.elements;
const boxes = [...document.querySelectorAll("input[type=checkbox]")];
const articles = [...document.querySelectorAll("article")];
const texts = new Map();
let ranges = [];
let current = -1;

// An element's text without the labels' captions, and the nodes that hold it.
function textOf(element) {
  if (!texts.has(element)) {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    const parts = [];
    let text = "";
    for (let node, last; (node = walker.nextNode()); ) {
      if (node.parentNode.matches("mark > span")) continue;
      const block = node.parentNode.closest("h2, dt, dd, div");
      if (block !== last) text += "\0";
      parts.push({ node, start: text.length });
      text += node.data;
      last = block;
    }
    texts.set(element, { text, parts });
  }
  return texts.get(element);
}

function* matchesIn(element, pattern) {
  const { text, parts } = textOf(element);
  let place = 0;
  const point = (offset, isEnd) => {
    while (parts[place + 1]?.start + isEnd <= offset) place++;
    return [parts[place].node, offset - parts[place].start];
  };
  for (const match of text.matchAll(pattern)) {
    yield [point(match.index, 0), point(match.index + match[0].length, 1)];
  }
}

// With every class on, the search covers all the text. Otherwise it covers the names still shown.
function filter() {
  const words = search.value.trim().replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+");
  const pattern = new RegExp(words || "[^\\0]+", "giu");
  const shown = boxes.filter((box) => box.checked).map((box) => `mark.${box.id}`);
  const narrowed = classes.value !== "" || (shown.length > 0 && shown.length < boxes.length);
  const active = narrowed || words !== "";
  let [matches, documents] = [0, 0];
  [ranges, current] = [[], -1];
  for (const article of articles) {
    const before = matches;
    for (const scope of narrowed ? article.querySelectorAll(shown) : active ? [article] : []) {
      for (const [start, end] of matchesIn(scope, pattern)) {
        if (matches++ >= MOST_MARKED) continue;
        const range = new Range();
        range.setStart(...start);
        range.setEnd(...end);
        ranges.push(range);
      }
    }
    article.hidden = active && matches === before;
    documents += !article.hidden;
  }
  CSS.highlights?.clear();
  if (words) CSS.highlights?.set("match", new Highlight(...ranges));
  const [found, kept, all] = [matches, documents, articles.length].map((n) => n.toLocaleString("en"));
  summary.value = active ? `${found} found, in ${kept} of ${all} documents` : "";
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!ranges.length) return;
  const range = ranges[(current = (current + 1) % ranges.length)];
  CSS.highlights?.set("current", new Highlight(range));
  range.startContainer.parentNode.closest("article").scrollIntoView();
  scrollBy(0, range.getBoundingClientRect().top - innerHeight / 2);
});
search.addEventListener("input", filter);
classes.addEventListener("change", () => {
  for (const box of boxes) box.checked = [box.id, ""].includes(classes.value);
  filter();
});
for (const box of boxes) {
  box.addEventListener("change", () => {
    const checked = boxes.filter((each) => each.checked);
    classes.value = checked.length === 1 ? checked[0].id : "";
    filter();
  });
}
form.hidden = false;
