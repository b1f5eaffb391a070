"""One address for each screen of the demo."""

from tests.support.files import JPEG

FIXED = """
    / /preferences/ /search/?q=covered /search/?q=clm-24-0913 /search/?q=nothingness /items/ /teams/billing/
    /teams/conversation-design/ /queues/blocked_replies/ /queues/blocked_replies/?group=wording
    /queues/stale_observations/ /queues/scanning_attachments/ /queues/conflicted_revisions/ /queues/requests/
    /items/route/?queue=requests /batches/ /replies/ /replies/1/ /spot-checks/ /accounts/ /accounts/HC-CUST-2041/
    /accounts/HC-CUST-3317/ /claims/ /claims/CLM-24-0913/ /conversations/ /conversations/1/ /drafts/
    /studio/preview/ /studio/preview/?record=CLM-24-0952&reply=It+is+under+review. /studio/contracts/
    /studio/contracts/decision/ /studio/wording/ /studio/cases/ /studio/versions/ /studio/chat/ /studio/why/
    /studio/tools/ /studio/tools/mapping/?name=lookup_invoice /studio/tools/profile/
    /settings/ /settings/documents/ /settings/teams/1/ /settings/people/ /settings/keys/ /settings/imports/
    /pilot/ /drafts/stranded/ /settings/triage/1/ /no-such-page/ /sign-in/
    /corrections/policies/HC-HO-440120/ /corrections/claims/CLM-24-0913/ /access/
    /settings/people/1/ /settings/people/1/second-factor/ /settings/signing-in/ /settings/keys/1/revoke/
    /settings/retention/customer/?account=HC-CUST-2041
""".split()


def all_screens(page, demo):
    """`page` is signed in as the claims owner. It makes the things that the demo does not seed."""
    with demo.api() as api:
        items = api.get("/reviews").json()["items"]
        api.post("/accounts", json={"account": "GONE-1", "name": "A former customer"})
        api.post(
            "/conversations/long/uploads",
            data={"account": "HC-CUST-2041", "satisfies": "damage_photos"},
            files={"file": ("x" * 150, JPEG)},
        )
    made = [f"/items/{pk}/" for pk in {item["kind"]: item["id"] for item in items}.values()]
    page.goto("/drafts/")
    made += [link.get_attribute("href") for link in page.locator("[data-row]").all()]

    def made_by(url, button, fill=lambda: None):
        page.goto(url)
        fill()
        with page.expect_navigation() as answer:
            page.get_by_role("button", name=button).click()
        assert answer.value.ok, f"{button} was refused at {url}"
        made.append(page.url)

    def wording():
        page.get_by_label("Phrases that are never allowed").fill("you're welcome")
        page.get_by_label("What changed").fill("A plainer goodbye")

    def sheet():
        page.get_by_label("File", exact=True).set_input_files(
            {"name": "a.csv", "mimeType": "text/csv", "buffer": b"account,name\nA-1,Example"}
        )

    def hold():
        page.get_by_label("Its number").fill("HC-CUST-3317")
        page.get_by_label("Why it is held").fill("The ombudsman has asked for the file")

    def erase():
        page.get_by_label("To erase, type").fill("GONE-1")

    made_by("/settings/retention/", "Place a hold", hold)
    made += ["/settings/retention/holds/1/", "/settings/retention/customer/?account=HC-CUST-3317"]
    made_by("/settings/retention/customer/?account=GONE-1", "Erase this customer", erase)
    made_by("/items/route/?queue=requests", "for review")
    made.append("/batches/1/")
    made_by("/studio/wording/", "Propose", wording)
    made_by("/studio/versions/", "Run the replay")
    made_by("/studio/chat/", "Imogen Castellane")
    made_by("/settings/imports/", "Preview", sheet)
    return [*FIXED, *made]
