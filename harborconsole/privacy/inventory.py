"""Every table that holds text, and what erasing a customer does about it. A test fails for one that is not here."""

# The customer's rows are deleted. `rows.py` finds them.
DELETED = """
    billing.Conflict billing.Line billing.Observation billing.Resolution
    conversations.Answer conversations.Breach conversations.Conversation conversations.Entry conversations.Handoff
    conversations.Mark conversations.Mention conversations.Turn
    intake.Draft intake.Submission intake.Upload intake.Version
    records.Account records.Claim records.Decision records.Observation records.Policy
    reviews.BatchItem reviews.Delivery reviews.Item
    studio.Change
""".split()

CLEARED = {
    "audit.Event": "Entries about their things lose their words. Their name and numbers are struck from the rest.",
    "gateway.Thread": "It goes with its conversation.",
    "imports.Import": "One that names them loses its file and its preview.",
    "operations.SentForm": "An address that names them, or that has a query, is forgotten.",
    "operations.StoredAnswer": "It goes with what it is about.",
    "privacy.DiscardedFile": "It goes with its file.",
    "privacy.Hold": "One that was released is deleted.",
    "reviews.Batch": "Its note goes with its last item. Until then, their name and numbers are struck from it.",
    "reviews.Wording": "It goes with its last item. Until then, it takes the words of an item that is left.",
    "studio.Case": "One that was saved from their conversation, names them or quotes them is deleted.",
    "studio.Replay": "It forgets what an erased case said.",
}

_SETTINGS = """
    auth.Group auth.Permission contenttypes.ContentType desk.DeskSettings intake.Document intake.Product
    intake.Requirement reviews.QueueSettings reviews.Team reviews.TriageRule
""".split()
_STAFF = """
    axes.AccessAttempt axes.AccessFailureLog axes.AccessLog otp_static.StaticDevice otp_static.StaticToken
    otp_totp.TOTPDevice sessions.Session staff.ApiKey staff.User
""".split()
_COUNTS = "conversations.QuarterHour conversations.Tally operations.Heartbeat operations.LoadTotal".split()

NO_CUSTOMERS_DATA = {
    **dict.fromkeys(_SETTINGS, "The insurer's own settings."),
    **dict.fromkeys(_STAFF, "About staff."),
    **dict.fromkeys(_COUNTS, "Counts."),
    "privacy.Erasure": "The fact of an erasure, and the account's number.",
    "studio.Version": "Designers' rules. A corrected wording is the assistant's, with its numbers and names masked.",
}
