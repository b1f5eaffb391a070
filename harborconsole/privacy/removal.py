"""Remove some belongings, and all that was derived from them. Retention and erasure both end here."""

from collections.abc import Iterable
from datetime import datetime

from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.models import Q

from harborconsole.audit import history
from harborconsole.conversations.models import Conversation, Entry, Turn
from harborconsole.conversations.outcomes import REPLY_WORDS
from harborconsole.conversations.transcript import CUSTOMERS_WORDS
from harborconsole.core.errors import using_file_store
from harborconsole.intake.models import Draft, Upload
from harborconsole.intake.uploads import FILE_NAMES
from harborconsole.operations.models import StoredAnswer
from harborconsole.privacy.belongings import Belongings, ids_of, with_items
from harborconsole.privacy.models import DiscardedFile
from harborconsole.privacy.rows import history_keys_of, rows_of
from harborconsole.records.lookup import ACCOUNT_NAMES
from harborconsole.records.models import Account, Claim, Decision, Policy
from harborconsole.reviews.models import Batch, BatchItem, Delivery, Item
from harborconsole.reviews.wordings import forget_wordings

# Of conversations, items or records, in one transaction.
AT_ONCE = 20
INDEXES = (CUSTOMERS_WORDS, REPLY_WORDS, FILE_NAMES, ACCOUNT_NAMES)


@transaction.atomic(savepoint=False)
def remove(things: Belongings, *, why: str, by: object, now: datetime) -> None:
    """The caller has left out what is held, and calls `delete_discarded_files` once this is committed."""
    # A turn that is being stored has its conversation locked, so it ends first. It may have opened an item.
    ids_of(Conversation.objects.select_for_update().filter(pk__in=things.conversations).order_by("pk"))
    things = with_items(things)
    wordings = set(Item.objects.filter(pk__in=things.items).exclude(rule="").values_list("rule", "wording_key"))
    batches = ids_of(BatchItem.objects.filter(item__in=things.items), "batch")
    subjects = history_keys_of(things)
    discard(
        name for names in Upload.objects.filter(pk__in=things.uploads).values_list("file", "preview") for name in names
    )
    _forget_stored_answers(things)
    _unindex(things)
    _cut_links(things)
    given_back = _give_back_policies(things, now)
    for rows in rows_of(things):
        (rows.exclude(pk__in=given_back) if rows.model is Policy else rows).delete()
    forget_wordings(wordings)
    history.erase(subjects | (_clear_emptied_batches(batches) if things.items else set()), why=why, by=by, now=now)


def discard(names: Iterable[str | None]) -> None:
    DiscardedFile.objects.bulk_create(DiscardedFile(name=name) for name in names if name)


def delete_discarded_files() -> None:
    while files := list(DiscardedFile.objects.all()[:AT_ONCE]):
        with using_file_store():
            for file in files:
                default_storage.delete(file.name)
        DiscardedFile.objects.filter(pk__in=[file.pk for file in files]).delete()


def clear_remains() -> None:
    """On SQLite, removed words linger in the search indexes and in the write-ahead log."""
    for index in INDEXES:
        index.compact()
    if connection.vendor == "sqlite":
        transaction.on_commit(_empty_the_log)


def _empty_the_log() -> None:
    """Writers wait while this waits for readers, so it soon gives up. The log is then overwritten as it is reused."""
    with connection.cursor() as cursor:
        (patience,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute("PRAGMA busy_timeout = 500")
        try:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {patience}")


def _forget_stored_answers(things: Belongings) -> None:
    names = {
        "conversations": Conversation.objects.filter(pk__in=things.conversations, sandbox=False).values_list("name"),
        "reviews": Item.objects.filter(pk__in=things.items).values_list("pk"),
        "files": Upload.objects.filter(pk__in=things.uploads).values_list("file_id"),
        "claims": Claim.objects.filter(pk__in=things.claims, sandbox=False).values_list("number"),
        "policies": Policy.objects.filter(pk__in=things.policies, sandbox=False).values_list("number"),
    }
    StoredAnswer.objects.filter(about__in=[f"{kind}/{name}" for kind in names for (name,) in names[kind]]).delete()


def _unindex(things: Belongings) -> None:
    CUSTOMERS_WORDS.remove(ids_of(Entry.objects.filter(conversation__in=things.conversations)))
    REPLY_WORDS.remove(ids_of(Turn.objects.filter(conversation__in=things.conversations)))
    FILE_NAMES.remove(things.uploads)
    ACCOUNT_NAMES.remove(things.accounts)


def _cut_links(things: Belongings) -> None:
    """Those of rows that may stay, and those that run in a circle."""
    Turn._base_manager.filter(item__in=things.items).update(item=None)
    Conversation.objects.filter(open_item__in=things.items).update(open_item=None)
    for model in (Draft, Upload):
        model.objects.filter(conversation_id__in=things.conversations).update(conversation_id=None)
    Claim.objects.filter(pk__in=things.claims).update(current=None, decision=None)
    Decision._base_manager.filter(claim__in=things.claims).update(replaces=None)
    Policy._base_manager.filter(pk__in=things.policies).update(current=None)
    Policy._base_manager.filter(original__in=things.policies).update(original=None)
    Account.objects.filter(original__in=things.accounts).update(original=None)


def _give_back_policies(things: Belongings, now: datetime) -> set[int]:
    """One that another customer drafted a report on before it was moved stays theirs, as a bare, removed policy."""
    reports = Draft.objects.filter(policy__in=things.policies).exclude(pk__in=things.drafts)
    holders = dict(reports.values_list("policy", "account"))
    for policy, account in holders.items():
        Policy._base_manager.filter(pk=policy).update(
            account=account, removed_at=now, effective_from=None, effective_to=None
        )
    return set(holders)


def _clear_emptied_batches(batches: frozenset[int]) -> set[str]:
    """A note on several customers' items is as much the others', so it stays while any of the items does."""
    emptied = [
        batch
        for batch in Batch.objects.filter(Q(pk__in=batches) | Q(due_at__isnull=False))
        if not Item.objects.filter(pk__in=[pk for pk, _version in batch.wanted]).exists()
    ]
    Batch.objects.filter(pk__in=[batch.pk for batch in emptied]).update(note="", query="")
    Delivery.objects.filter(batch__in=emptied).delete()
    return set(map(history.key_of, emptied))
