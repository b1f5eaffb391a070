// Keyboard shortcuts. An element names its own key in data-key; the rows of a list carry data-row.

const TYPING = "textarea, select, [contenteditable], input:not([type=checkbox], [type=radio])";
const FORMS = { r: "route", e: "resolve" };

function use(element) {
  const field = element.matches("input") ? element : element.querySelector("input[type=radio], input[type=text]");
  if (field) field.focus();
  else (element.querySelector("button") ?? element).click();
}

const focusedRow = () => document.activeElement.closest("tr, li")?.querySelector("[data-row]");

function move(step) {
  const rows = [...document.querySelectorAll("[data-row]")];
  rows[Math.min(Math.max(rows.indexOf(focusedRow()) + step, 0), rows.length - 1)]?.focus();
}

function press(key) {
  const element = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  const row = focusedRow();
  if (key === "j" || key === "k") move(key === "j" ? 1 : -1);
  else if (key === "x" && row) row.closest("tr")?.querySelector("[name=seen]")?.click();
  else if (element) use(element);
  else if (key === "r" && document.querySelector("[name=seen]:checked")) document.getElementById("bulk-note").focus();
  else if (key in FORMS && row?.id.startsWith("row-")) location.assign(`${row.href}#to-${FORMS[key]}`);
  else return false;
  return true;
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target.matches(TYPING)) {
    if (event.key === "Escape") event.target.blur();
  } else if (press(event.key)) event.preventDefault();
});

// Arriving from a list, where r or e was pressed on this item's row. It waits for htmx, which reserves the item.
document.addEventListener("DOMContentLoaded", () => {
  for (const [key, form] of Object.entries(FORMS)) if (location.hash === `#to-${form}`) press(key);
});
