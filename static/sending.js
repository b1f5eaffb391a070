// Sending a form: once at a time, and still after signing in again in another tab.

// A page that is leaving can be stopped, and its forms must then work again.
const LEAVING_MS = 10_000;
const leaving = new WeakSet();

function csrfToken() {
  return document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
}

// After htmx, which has by then taken the forms that it sends itself.
window.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || !form.elements.form_token) return;
  // The server would act once anyway, but the browser would drop its first answer, which may hold an Undo or a key.
  if (leaving.has(form)) return event.preventDefault();
  leaving.add(form);
  setTimeout(() => leaving.delete(form), LEAVING_MS);
  form.elements.csrfmiddlewaretoken.value = csrfToken() ?? form.elements.csrfmiddlewaretoken.value;
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.parameters.csrfmiddlewaretoken && csrfToken()) detail.parameters.csrfmiddlewaretoken = csrfToken();
  // A poll or a live check is meant to be repeated.
  if (detail.triggeringEvent?.type !== "submit") delete detail.parameters.form_token;
});

// Back has brought a page out of the browser's memory, and what is sent from it now is a new request.
window.addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  for (const token of document.getElementsByName("form_token")) {
    token.value += "+";
    leaving.delete(token.form);
  }
});
