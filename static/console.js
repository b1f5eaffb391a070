// Small improvements. Every page works without them.

document.cookie = `time_zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/; max-age=31536000; samesite=lax`;

for (const button of document.querySelectorAll("[data-print]")) {
  button.hidden = false;
  button.addEventListener("click", () => window.print());
}

const trouble = document.getElementById("trouble");
let troubleWasAWrite = false;

function showTrouble(status) {
  const reasons = [...trouble.children];
  const reason = reasons.find((one) => one.dataset.trouble === String(status)) ?? reasons.at(-1);
  for (const one of reasons) one.hidden = one !== reason;
  trouble.hidden = false;
}

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  const isWrite = detail.requestConfig.verb !== "get";
  if (detail.successful) {
    // A poll that succeeds must not hide the news that an action failed.
    if (isWrite || !troubleWasAWrite) trouble.hidden = true;
  }
});

for (const failure of ["htmx:responseError", "htmx:sendError"]) {
  document.addEventListener(failure, ({ detail }) => {
    troubleWasAWrite = detail.requestConfig.verb !== "get" || (troubleWasAWrite && !trouble.hidden);
    showTrouble(detail.xhr.status);
  });
}

document.addEventListener("htmx:afterSwap", ({ detail }) => {
  if (detail.target.id === "item") htmx.trigger(document.body, "changed");
});

// Starting on one of an item's forms reserves the item. A radio button waits for its click, as the new tag may move it.
for (const start of ["focusin", "input"]) {
  document.addEventListener(start, ({ target }) => {
    const reserve = document.getElementById("reserve");
    const isStart = start === "input" || target.matches("[type=text], textarea");
    if (reserve && isStart && target.closest("#item form")) htmx.trigger(reserve, "begun");
  });
}

// A button is disabled while its form is sent, which drops the focus before htmx can carry it over.
document.addEventListener("htmx:afterSettle", ({ detail }) => {
  const pressed = detail.requestConfig?.triggeringEvent?.submitter?.id;
  if (pressed && document.activeElement === document.body) document.getElementById(pressed)?.focus();
});
