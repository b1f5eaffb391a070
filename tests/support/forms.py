"""Send a page's forms as a browser would, hidden fields and all."""

from html.parser import HTMLParser


class _Forms(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.forms, self.select, self.in_button = [], "", False
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name, value = given.get("name"), given.get("value") or ""
        if tag == "form":
            self.forms.append({"action": given.get("action"), "fields": {}, "buttons": []})
        if not self.forms or "form" in given:
            return
        fields, is_tickable = self.forms[-1]["fields"], given.get("type") in ("checkbox", "radio")
        if tag == "input" and name and ("checked" in given or not is_tickable):
            fields.setdefault(name, []).append(value or ("on" if is_tickable else ""))
        elif tag == "select":
            self.select = name
        elif tag == "option" and (self.select not in fields or "selected" in given):
            fields[self.select] = [value]
        elif tag == "button":
            self.forms[-1]["buttons"].append(["", {name: value} if name else {}])
            self.in_button = True

    def handle_endtag(self, tag):
        self.in_button &= tag != "button"

    def handle_data(self, text):
        if self.in_button:
            self.forms[-1]["buttons"][-1][0] += text


def press(page, label, *, follow=True, **typed):
    """Press the first button that starts so, on a page that Django's client got. The page stays as it was."""
    here = page.wsgi_request.get_full_path()
    for form in _Forms(page.text).forms:
        for text, pressed in form["buttons"]:
            if text.strip().startswith(label):
                data, came_from = form["fields"] | pressed | typed, {"Referer": f"http://testserver{here}"}
                return page.client.post(form["action"] or here, data, follow=follow, headers=came_from)
    raise AssertionError(f"{here} has no button “{label}”")


def address(page):
    return page.wsgi_request.get_full_path()
