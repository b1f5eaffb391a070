from harborconsole.conversations.models import Mark, Turn
from harborconsole.reviews.models import Item
from tests.support.api import ACCOUNT, signed_in
from tests.support.forms import press

COVERED = "CLM-24-0913 is covered, subject to the 500 USD collision deductible."


def test_each_attempt_has_its_own_evidence_and_its_own_mark(api, operator):
    assert [api.turn(COVERED, account=ACCOUNT)["action"] for _ in range(2)] == ["retry", "retry"]
    api.tool("get_claim_status", claim_number="CLM-24-0913")
    assert api.turn(COVERED)["action"] == "allow"
    page = signed_in(operator).get(f"/items/{Item.objects.get().pk}/")
    before, _, after = page.text.partition("At attempts 1 and 2")[2].partition("At attempt 3")

    assert ("No receipt came" in before, "HC-DEC-50412" in before) == (True, False)
    assert ("No receipt came" in after, "HC-DEC-50412" in after) == (False, True)
    assert all(f'action="/replies/{turn.pk}/mark/"' in page.text for turn in Turn.objects.all())
    press(page, "Right to allow")
    assert Mark.objects.get().turn == Turn.objects.latest("pk")
