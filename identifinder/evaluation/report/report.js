"use strict";
const PAGE = 20;
const filters = document.getElementById("filters");
const classes = filters.querySelector("select");
const search = filters.querySelector("input");
const kinds = [...filters.querySelectorAll("button")];
let kind = "";
let cell = null; // The gold and predicted class of a chosen cell of the confusion matrix.

const lists = [...document.querySelectorAll("ol.errors")].map((list) => ({
  entries: [...list.children].map((item) => ({
    item,
    ...item.dataset,
    names: [...item.querySelectorAll(".heading .gold, .heading .predicted")]
      .map((name) => name.textContent.toLowerCase())
      .join("\n"),
  })),
  status: list.parentNode.querySelector(".status"),
  more: list.parentNode.querySelector(".more"),
  limit: PAGE,
}));

const fitsKind = (entry, wanted) => !wanted || entry.kind === wanted;
const fitsClass = (entry) =>
  !classes.value || entry.gold === classes.value || entry.predicted === classes.value;
const fitsCell = (entry) =>
  !cell || (entry.gold === cell.gold && entry.predicted === cell.predicted);
const fitsSearch = (entry) => entry.names.includes(search.value.trim().toLowerCase());
const occurrences = (entries) => entries.reduce((sum, entry) => sum + Number(entry.count), 0);
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

function draw(list) {
  const fitting = list.entries.filter(
    (entry) => fitsKind(entry, kind) && fitsClass(entry) && fitsCell(entry) && fitsSearch(entry),
  );
  const shown = new Set(fitting.slice(0, list.limit));
  for (const entry of list.entries) entry.item.hidden = !shown.has(entry);
  list.more.hidden = fitting.length <= list.limit;
  const repeats = fitting.length < occurrences(fitting);
  const different = repeats ? `, ${fitting.length.toLocaleString("en")} different` : "";
  const where = cell ? " in the chosen cell of the matrix" : "";
  list.status.textContent = `${counted(occurrences(fitting), "error")}${where}${different}`;
}

function filter(chosenCell = null) {
  cell = chosenCell;
  const ofAnyKind = lists[0].entries.filter((entry) => fitsClass(entry) && fitsSearch(entry));
  for (const button of kinds) {
    const entries = ofAnyKind.filter((entry) => fitsKind(entry, button.dataset.kind));
    button.querySelector("b").textContent = occurrences(entries).toLocaleString("en");
    button.setAttribute("aria-pressed", button.dataset.kind === kind);
  }
  for (const list of lists) {
    list.limit = PAGE;
    draw(list);
  }
}

classes.addEventListener("change", () => filter());
search.addEventListener("input", () => filter());
for (const button of kinds) {
  button.addEventListener("click", () => {
    kind = button.dataset.kind;
    filter();
  });
}
for (const link of document.querySelectorAll(".matrix a")) {
  link.addEventListener("click", () => {
    kind = link.dataset.kind;
    classes.value = link.dataset.gold || link.dataset.predicted;
    search.value = "";
    filter(link.dataset);
  });
}
for (const list of lists) {
  list.more.addEventListener("click", () => {
    list.limit += 5 * PAGE;
    draw(list);
  });
}
filter();
filters.hidden = false;
