"use strict";

// Each row of a table is a tbody, so that its detail moves with it.
function sortBy(heading) {
  const table = heading.closest("table");
  const isText = "text" in heading.dataset;
  const now = heading.getAttribute("aria-sort");
  const ascending = now ? now === "descending" : isText;
  const rows = [...table.tBodies].map((body) => {
    const cell = body.rows[0].cells[heading.cellIndex];
    const text = cell.dataset.value ?? cell.textContent.trim();
    return { body, text, number: text === "-" ? -1 : Number(text.replaceAll(",", "")) };
  });
  rows.sort((a, b) => (ascending ? 1 : -1) * (isText ? a.text.localeCompare(b.text) : a.number - b.number));
  for (const { body } of rows) table.insertBefore(body, table.tFoot);
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
}

function showDetail(body, shown) {
  const button = body.querySelector(".row button");
  if (!button) return;
  button.setAttribute("aria-expanded", shown);
  body.rows[1].hidden = !shown;
}

function switchTheme() {
  const root = document.documentElement.dataset;
  const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = dark ? "light" : "dark";
}

// A narrow page shows each cell after its heading.
for (const cell of document.querySelectorAll("tbody td:not([colspan]), tfoot td")) {
  cell.dataset.heading = cell.closest("table").tHead.rows[0].cells[cell.cellIndex].textContent;
}

document.addEventListener("click", ({ target }) => {
  const heading = target.closest("thead th:has(button)");
  const body = target.closest(".row")?.parentElement;
  const bar = target.closest(".chart a");
  if (heading) sortBy(heading);
  else if (body) showDetail(body, body.rows[1].hidden);
  else if (bar) showDetail(document.querySelector(bar.hash), true);
  else if (target.id === "theme") switchTheme();
});
