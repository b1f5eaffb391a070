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
