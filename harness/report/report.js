// Adds searching, sorting and paging to each list. The page is whole without it.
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

class List {
  constructor(box) {
    this.body = box.querySelector("tbody");
    this.headings = [...box.querySelectorAll("th")];
    this.unsorted = [...this.body.rows].map(row => ({row}));
    this.items = this.unsorted;
    this.cell = null;
    this.limit = FIRST_ROWS;

    const label = `Search ${this.items.length.toLocaleString("en")} ${box.firstChild.getAttribute("aria-label")}`;
    this.search = element("input", {type: "search", placeholder: label, spellcheck: false, oninput: () => this.show()});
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
    this.show();
    box.classList.add("ready");
  }

  show(limit = FIRST_ROWS) {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const found = this.items.filter(item =>
      (this.cell === null || item.row.dataset.cell === this.cell) &&
      words.every(word => matches(item.text ??= searchedText(item.row), word)));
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
    this.show();
  }
}

document.addEventListener("DOMContentLoaded", () => {
  const lists = new Map([...document.querySelectorAll(".list")].map(box => [box.id, new List(box)]));
  document.querySelector(".matrix")?.addEventListener("click", event => {
    const link = event.target.closest("a");
    if (!link) return;
    event.preventDefault();
    lists.get("checked").choose(link.hash.replace("#cell-", ""), link.title);
    document.getElementById("checked").scrollIntoView();
  });
});
