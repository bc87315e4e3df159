const OUTCOMES = ["failed", "untested", "unjudged", "passed"];
const FEWEST_TO_FILTER = 12;

function closeRows(table) {
  for (const button of table.querySelectorAll("button[aria-expanded=true]")) button.click();
}

function sortBy(heading) {
  const table = heading.closest("table");
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  closeRows(table);
  const byName = new Intl.Collator("en", { numeric: true }).compare;
  const keyed = [...table.tBodies[0].rows].map((row) => {
    const { textContent: text, dataset } = row.cells[heading.cellIndex];
    return { row, text, value: Number(dataset.v), empty: text === "" || text === "-" };
  });
  // Gaps come last in either direction.
  keyed.sort((a, b) => a.empty - b.empty || isNaN(a.value) - isNaN(b.value) || sign * (a.value - b.value || byName(a.text, b.text)));
  table.tBodies[0].replaceChildren(...keyed.map(({ row }) => row));
  table.parentNode.scrollTop = 0;
}

function addFilter(table) {
  const bar = table.parentNode.insertAdjacentElement("beforebegin", document.createElement("p"));
  bar.className = "filter";
  // After Back the browser would put the old choices in again, without applying them.
  const name = Object.assign(add(bar, "input"), { type: "search", autocomplete: "off", placeholder: "Filter by name", ariaLabel: "Filter by name" });
  const outcome = Object.assign(add(bar, "select"), { autocomplete: "off", ariaLabel: "Filter by outcome" });
  add(outcome, "option", "any outcome").value = "";
  OUTCOMES.forEach((word) => add(outcome, "option", word));
  const count = Object.assign(add(bar, "span"), { role: "status" });
  name.oninput = outcome.onchange = () => {
    closeRows(table);
    const rows = [...table.tBodies[0].rows];
    const has = (row, word) => row.querySelector("td." + word);
    const fits = (row) => (outcome.value === "passed" ? !OUTCOMES.slice(0, -1).some((word) => has(row, word)) : !outcome.value || has(row, outcome.value));
    for (const row of rows) row.hidden = !(row.cells[0].textContent.toLowerCase().includes(name.value.trim().toLowerCase()) && fits(row));
    count.textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
  };
}

function toggle(button) {
  const row = button.closest("tr");
  const wasOpen = button.ariaExpanded === "true";
  button.ariaExpanded = !wasOpen;
  if (wasOpen) return row.nextElementSibling.remove();
  const more = row.insertAdjacentElement("afterend", document.createElement("tr"));
  more.className = "more";
  const cell = Object.assign(add(more, "td"), { colSpan: row.cells.length });
  add(cell, "div").append(button.nextElementSibling.content.cloneNode(true));
}

for (const table of document.querySelectorAll("table")) {
  for (const heading of table.tHead.rows[0].cells) {
    heading.tabIndex = 0;
    heading.onclick = () => sortBy(heading);
    heading.onkeydown = (event) => {
      if (event.key === "Enter" || event.key === " ") {
        event.preventDefault();
        sortBy(heading);
      }
    };
  }
  table.querySelectorAll("button").forEach((button) => (button.onclick = () => toggle(button)));
  if (table.rows.length > FEWEST_TO_FILTER && table.querySelector(OUTCOMES.map((word) => "td." + word))) addFilter(table);
}
