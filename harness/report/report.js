// Adds searching, sorting and paging to each list, and keeps the searches and the open row in the address.
// The page is whole without it.
"use strict";
document.documentElement.classList.add("scripted");

const FIRST_ROWS = 12;
const MORE_ROWS = 100;
const collator = new Intl.Collator("en", {numeric: true});

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Whether the text holds the word, in which * stands for anything.
function matches(text, word) {
  let from = 0;
  return word.split("*").every(part => {
    const at = text.indexOf(part, from);
    from = at + part.length;
    return at >= 0;
  });
}

// All but the commands, which would make every row match such words as "check" and "gpu".
function searchedText(row) {
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  let text = "";
  while (walker.nextNode())
    if (walker.currentNode.parentNode.tagName !== "PRE") text += walker.currentNode.data + " ";
  return text.replaceAll("\u00ad", "").toLowerCase();
}

// A number, a text, or null for a cell without a figure.
function sortKey(cell) {
  const value = cell.dataset.v;
  if (value === undefined) return (cell.querySelector("summary") ?? cell).textContent;
  return value === "" ? null : Number(value);
}

const summaryOf = row => row.querySelector("summary")?.textContent;

// Such as #checked=knn+fail&open=checked:ID. A link to a section or a row has no "=".
const addressState = () => new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");

function remember(key, value) {
  const state = addressState();
  if (value) state.set(key, value);
  else state.delete(key);
  history.replaceState(null, "", `#${state}`);
}

class List {
  constructor(box) {
    this.box = box;
    this.body = box.querySelector("tbody");
    this.headings = [...box.querySelectorAll("th")];
    this.unsorted = [...this.body.rows].map(row => ({row}));
    this.anchors = new Map([...this.body.querySelectorAll("span[id]")].map(mark => [mark.id, mark.closest("tr")]));
    this.items = this.unsorted;
    this.cell = null;
    this.limit = FIRST_ROWS;

    const label = `Search ${this.items.length.toLocaleString("en")} ${box.firstChild.getAttribute("aria-label")}`;
    this.search = element("input", {type: "search", placeholder: label, spellcheck: false, oninput: () => this.find()});
    this.search.setAttribute("aria-label", label);
    this.chip = element("button", {title: "Show all cases again", onclick: () => this.choose(null, "")});
    this.count = element("output");
    this.more = element("button", {onclick: () => this.show(this.limit + MORE_ROWS)}, "Show more");
    this.all = element("button", {onclick: () => this.show(Infinity)}, "Show all");
    if (this.items.length > 1) {
      box.prepend(element("div", {className: "tools"}, this.search, this.chip));
      box.append(element("div", {className: "tools"}, this.more, this.all, this.count));
    }
    this.headings.forEach((heading, column) =>
      heading.append(element("button", {onclick: () => this.sort(column)}, ...heading.childNodes)));
    this.body.addEventListener("click", event => this.noteOpening(event.target.closest("summary")));
    this.show();
    box.classList.add("ready");
  }

  found() {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    return this.items.filter(item =>
      (this.cell === null || item.row.dataset.cell === this.cell) &&
      words.every(word => matches(item.text ??= searchedText(item.row), word)));
  }

  find() {
    remember(this.box.id, this.search.value);
    this.show();
  }

  // The click comes before the row opens or closes.
  noteOpening(summary) {
    if (summary) remember("open", summary.parentNode.open ? "" : `${this.box.id}:${summary.textContent}`);
  }

  // Opens a row and goes to it, also if the search or the paging hides it.
  reveal(row) {
    if (!this.found().some(item => item.row === row)) this.choose(null, "");
    this.show(Math.max(this.limit, this.found().findIndex(item => item.row === row) + 1));
    row.querySelector("details").open = true;
    remember("open", `${this.box.id}:${summaryOf(row)}`);
    row.scrollIntoView();
  }

  // Follows the address. Returns whether that names one of this list's rows.
  follow(state, anchor) {
    this.search.value = state.get(this.box.id) ?? "";
    this.show();
    const wanted = state.get("open") ?? "";
    const named = wanted.startsWith(`${this.box.id}:`) &&
      this.items.find(({row}) => `${this.box.id}:${summaryOf(row)}` === wanted)?.row;
    const row = named || this.anchors.get(anchor);
    if (row) this.reveal(row);
    return Boolean(row);
  }

  show(limit = FIRST_ROWS) {
    const found = this.found();
    const shown = document.createDocumentFragment();
    this.body.replaceChildren();
    for (const item of found.slice(0, limit)) shown.append(item.row);
    this.body.append(shown);
    this.limit = limit;
    this.chip.hidden = this.cell === null;
    this.more.hidden = found.length <= limit;
    this.all.hidden = found.length <= limit + MORE_ROWS;
    this.count.value = found.length === 0 ? "No case matches" :
      `${Math.min(limit, found.length).toLocaleString("en")} of ${found.length.toLocaleString("en")}`;
  }

  // Clicks go from rising to falling, and then back to the page's own order.
  sort(column) {
    const heading = this.headings[column];
    const order = {null: "ascending", ascending: "descending"}[heading.getAttribute("aria-sort")];
    for (const other of this.headings) other.removeAttribute("aria-sort");
    this.items = [...this.unsorted];
    if (order) {
      heading.setAttribute("aria-sort", order);
      const sign = order === "ascending" ? 1 : -1;
      for (const item of this.items) item.key = sortKey(item.row.cells[column]);
      this.items.sort(({key: a}, {key: b}) =>
        a === null || b === null ? (a === null) - (b === null) :
        sign * (typeof a === "number" ? a - b : collator.compare(a, b)));
    }
    this.show(this.limit);
  }

  // Keeps only the cases of one cell of the matrix.
  choose(cell, title) {
    this.cell = cell;
    this.chip.textContent = `${title} ✕`;
    this.search.value = "";
    this.find();
  }
}

document.addEventListener("DOMContentLoaded", () => {
  const lists = new Map([...document.querySelectorAll(".list")].map(box => [box.id, new List(box)]));
  const followAddress = () => {
    const state = addressState(), anchor = location.hash.slice(1);
    const all = [...lists.values()];
    if (!anchor.includes("=") && !all.some(list => list.anchors.has(anchor))) {
      for (const list of all) if (list.search.value) remember(list.box.id, list.search.value);
      document.getElementById(anchor)?.scrollIntoView();
    } else if (!all.map(list => list.follow(state, anchor)).includes(true)) {
      all.find(list => list.search.value)?.box.scrollIntoView();
    }
  };
  addEventListener("hashchange", followAddress);
  followAddress();
  document.querySelector(".matrix")?.addEventListener("click", event => {
    const link = event.target.closest("a");
    if (!link) return;
    event.preventDefault();
    lists.get("checked").choose(link.hash.replace("#cell-", ""), link.title);
    document.getElementById("checked").scrollIntoView();
  });
});
