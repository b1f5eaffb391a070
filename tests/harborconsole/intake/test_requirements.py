"""The claims owner's documents page."""

import pytest

from harborconsole.intake.models import Document, Draft, Product, Upload
from harborconsole.intake.requirements import loss_types_for, requirements_for
from tests.support.api import signed_in

PAGE = "/settings/documents/"


@pytest.fixture
def client(owner):
    return signed_in(owner)


def opened(client):
    """The requirements form as a browser would send it."""
    return {field.name: field.value() for field in client.get(PAGE).context["required"]} | {"required": ""}


def key(name):
    return Document.objects.get(key=name).pk


@pytest.mark.parametrize("satisfies", ["VAT_Receipt", "vat_receipt", "vat-receipt", "Till slip"])
def test_a_key_with_capitals_takes_uploads(api, client, satisfies):
    client.post(PAGE, {"document": "", "label": "till slip", "key": "VAT_Receipt"})
    api.upload(satisfies=satisfies)

    assert Upload.objects.get().document.key == "VAT_Receipt"


def test_a_name_that_an_upload_could_not_tell_from_another_is_refused(client):
    response = client.post(PAGE, {"document": "", "label": "crime number", "key": "Police-Report"})

    assert "could not tell this from “police report copy”" in response.text
    assert Document.objects.count() == 4


def test_a_renamed_document_shows_in_open_drafts(api, client):
    draft, row = api.draft()["draft_id"], f"document-{key('damage_photos')}"
    client.post(PAGE, {row: "", f"{row}-label": "pictures", f"{row}-key": "damage_photos"})

    assert "Pictures: not provided" in client.get(f"/drafts/{draft}/").text


def test_a_product_can_be_added_and_renamed_but_for_the_one_that_serves_the_rest(client):
    client.post(PAGE, {"product": "", "product-name": "Boat", "product-loss_types": ["collision"]})
    assert loss_types_for("boat") == ["collision"]
    assert "already exists" in client.post(PAGE, {"product": "", "product-name": "BOAT"}).text

    for name in ("boat", Product.OTHER):
        row = f"product-{Product.objects.get(name=name).pk}"
        client.post(PAGE, {row: "", f"{row}-name": f"new {name}", f"{row}-loss_types": ["theft"]})
    assert {product.name for product in Product.objects.filter(loss_types=["theft"])} == {"new boat", "other"}


def test_open_drafts_take_a_changed_requirement_at_once_and_filed_ones_never(api, client):
    filed, waiting = api.draft("c1"), api.draft("c2")
    api.confirm(filed), api.submit(filed)
    client.post(PAGE, opened(client) | {f"WATER-{key('police_report')}": "before"})
    pages = [client.get(f"/drafts/{draft['draft_id']}/").text for draft in (filed, waiting)]

    assert ["Police report copy: not provided" in page for page in pages] == [False, True]
    assert Draft.objects.get(number=waiting["draft_id"]).waits_on == "files"


def test_a_tab_that_was_left_open_undoes_nothing(client):
    stale = opened(client)
    client.post(PAGE, {"document": "", "label": "till slip", "key": "slip"})
    client.post(PAGE, opened(client) | {f"THEFT-{key('slip')}": "before", f"THEFT-{key('police_report')}": ""})
    client.post(PAGE, stale | {f"THEFT-{key('proof_of_ownership')}": "before"})

    assert [(one.key, one.may_follow) for one in requirements_for("theft")] == [
        ("proof_of_ownership", False),
        ("slip", False),
    ]
