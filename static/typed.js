// No action loses what was typed into another form, whether it swaps a part of the page or loads the page again.

const { person, signIn } = document.getElementById("main").dataset;
const STORED = `typed-by-${person}`;
const NEVER_KEPT = "[type=hidden], [type=password], [type=file], button, fieldset, [hx-preserve]";

// Two forms that post to one address differ in the name of their first field or of their button.
function keyOf(form) {
  const names = ["input:not([type=hidden]), select, textarea", "button"].map((kind) => form.querySelector(kind)?.name);
  return form.getAttribute("id") ?? [form.getAttribute("action"), ...names].join(" ");
}

const isTicked = (field) => field.matches("[type=checkbox], [type=radio]");
const isWords = (field) => field.matches("textarea, [type=text], input:not([type])");
const postingForms = (part) => [...part.querySelectorAll("form[method=post]")];

function isChanged(field) {
  if (isTicked(field)) return field.checked !== field.defaultChecked;
  if (!field.options) return field.value !== field.defaultValue;
  return field.selectedIndex !== Math.max([...field.options].findIndex((option) => option.defaultSelected), 0);
}

function typedIn(form) {
  // A form that came back refused shows its sender's words as if they were its own.
  const isUnsent = form.hasAttribute("data-unsent");
  return [...form.elements]
    .filter((field) => !field.matches(NEVER_KEPT) && (isUnsent || isChanged(field)))
    .map((field) => ({
      form: keyOf(form),
      name: field.name,
      value: field.value,
      checked: field.checked,
      isWords: isWords(field),
    }));
}

function fieldFor({ form, name, value }) {
  const fields = postingForms(document).find((one) => keyOf(one) === form)?.elements ?? [];
  return [...fields].find((field) => field.name === name && (!isTicked(field) || field.value === value));
}

function restore(typed) {
  const homeless = [];
  for (const one of typed) {
    const field = fieldFor(one);
    if (!field) {
      if (one.isWords && one.value) homeless.push(one.value);
      continue;
    }
    if (isTicked(field)) field.checked = one.checked;
    else if (!field.options || [...field.options].some((option) => option.value === one.value)) field.value = one.value;
    field.closest("details")?.setAttribute("open", "");
  }
  if (homeless.length) keepInView(homeless.join("; "));
}

// The form has gone, as when a colleague resolved the item. Its words wait as a note.
function keepInView(words) {
  const note = document.getElementById("annotate-note");
  if (note) note.value = [note.value, words].filter(Boolean).join("; ");
  document.getElementById("kept-words").textContent = words;
  document.getElementById("kept").hidden = false;
}

// A swap. The form that asked for it is the server's to draw.
const swapping = new WeakMap();

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const sender = detail.requestConfig.elt.closest("form");
  const others = postingForms(detail.target).filter((form) => !sender || keyOf(form) !== keyOf(sender));
  swapping.set(detail.xhr, others.flatMap(typedIn));
});

document.addEventListener("htmx:afterSwap", ({ detail }) => {
  restore(swapping.get(detail.xhr) ?? []);
  swapping.delete(detail.xhr);
});

// A page load. It is kept in this tab only, and only until the next page of the console.
window.addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.method !== "post") return;
  const kept = {
    path: location.pathname,
    sent: typedIn(event.target),
    others: postingForms(document).filter((form) => form !== event.target).flatMap(typedIn),
    focus: event.submitter?.matches("[data-keeps-focus]") && event.submitter.id,
  };
  if (event.target.matches("[data-signs-out]")) sessionStorage.removeItem(STORED);
  else sessionStorage.setItem(STORED, JSON.stringify(kept));
});

const kept = JSON.parse(sessionStorage.getItem(STORED));
sessionStorage.removeItem(STORED);
if (kept?.path === location.pathname) {
  const wasTurnedAway = document.referrer.startsWith(location.origin + signIn);
  restore([...kept.others, ...(wasTurnedAway ? kept.sent : [])]);
}
if (kept?.focus) document.getElementById(kept.focus)?.focus();
