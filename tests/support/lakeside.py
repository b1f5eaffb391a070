"""A made-up insurer whose tools have their own shapes."""

import json

from guards import Evidence

PROFILE = """
time_zone = "Europe/Dublin"
currency = "EUR"
emergency_number = "112"
facts = ["The claims line, 01 555 0199, is open from 9am to 5pm."]

[references]
claim = ["C/####/###"]

# Reserves stay unsaid.
[[tools]]
name = "*_file"
record = "claim"
each = "file"
may_repeat = ["owner.phone"]
[tools.fields]
number = "ref"
loss = "story"
handler = "owner.name"
stage = { path = "phase", values = { 1 = "draft", 20 = "under_review", 90 = "closed" } }

[[tools]]
name = "rulings"
record = "decision"
[tools.fields]
claim_number = "arguments().ref"
outcome = { path = "verdict", values = { yes = "covered", no = "not_covered" } }
deductible = "excess"

[[tools]]
name = "transfers"
record = "claim_payment"
each = "rows"
[tools.fields]
claim_number = "result().ref"
state = { path = "st", values = { SENT = "issued", HELD = "pending" } }
amount = { path = "cents", minor_units = true }
date = "at"

[[tools]]
name = "sections"
record = "coverage"
fields = { name = "title", deductible = "excess", limit = "sum" }

[[tools]]
name = "bills"
record = "invoice"
fields = { number = "no", state = "state", amount_due = "left", due_date = "due" }

[[tools]]
name = "move_house"
record = "action"
fields = { did = "'changed the postal address'", done = "ok" }

[[tools]]
name = "ask_desk"
record = "handoff"
when = "queued"
fields = { reference = "ticket", about = "topic", callback = "ring" }

[[tools]]
name = "recovery"
record = "other"
fields = { name = "'roadside dispatch'", state = "state" }

[[tools]]
name = "help"
record = "passage"
fields.text = "@"
"""
REF = "C/2026/417"
FILE = {
    "file": {
        "ref": REF,
        "story": "Storm damage to the roof",
        "phase": 20,
        "owner": {"name": "Aoife Brennan", "phone": "01 555 0123"},
        "reserve": 18400,
    }
}


def called(question, tool, result, before=None):
    return (before or Evidence()).heard(question).received(tool, json.dumps(result), arguments=json.dumps({"ref": REF}))
