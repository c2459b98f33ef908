// Makes each table sort by a heading and filter by words. Cells are only ever read as text.
"use strict";

const SCALES = { k: 1e3, M: 1e6, G: 1e9, T: 1e12 };

// "45.0 M", "87% of link" or "1.150 (1.120 to 1.180)" as a number.
function numberOf(text) {
    const match = /^(-?[\d.]+(?:e[-+]?\d+)?)(?: ([kMGT])\b)?/.exec(text);
    return match ? Number(match[1]) * (SCALES[match[2]] ?? 1) : 0;
}

// Empty cells go last in either direction, and v0.10 follows v0.9.
function sortBy(table, heading) {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const compare = heading.classList.contains("number")
        ? (a, b) => numberOf(a) - numberOf(b)
        : new Intl.Collator("en", { numeric: true }).compare;
    const rows = [...table.tBodies[0].rows].map((row) => ({ row, text: row.cells[heading.cellIndex].textContent }));
    rows.sort((a, b) => !a.text - !b.text || sign * compare(a.text, b.text));
    table.tBodies[0].append(...rows.map(({ row }) => row));
    for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
}

// Shows the rows that have every word, and returns their count.
function filterBy(table, query) {
    const words = query.toLowerCase().split(/\s+/);
    let shown = 0;
    for (const row of table.tBodies[0].rows) {
        const text = [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase();
        row.hidden = !words.every((word) => text.includes(word));
        shown += !row.hidden;
    }
    return shown;
}

for (const table of document.querySelectorAll("table")) {
    for (const cell of table.querySelectorAll("td")) cell.classList.toggle("long", cell.textContent.length > 50);
    for (const heading of table.tHead.rows[0].cells) {
        heading.tabIndex = 0;
        heading.addEventListener("click", () => sortBy(table, heading));
        heading.addEventListener("keydown", (event) => event.key === "Enter" && sortBy(table, heading));
    }
    const total = table.tBodies[0].rows.length;
    if (total < 2) continue;
    const input = Object.assign(document.createElement("input"), { type: "search", className: "filter", placeholder: "Filter" });
    const count = Object.assign(document.createElement("span"), { className: "note", textContent: `${total} rows` });
    input.setAttribute("aria-label", "Filter the table");
    input.addEventListener("input", () => (count.textContent = `${filterBy(table, input.value)} of ${total} rows`));
    table.parentNode.before(input, count);
}
