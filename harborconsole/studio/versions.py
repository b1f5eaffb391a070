"""A designer proposes a version, and the claims owner releases it."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from guards import BadInputError
from guards.authoring import faults_of
from harborconsole.audit import history
from harborconsole.conversations.rules import InForce
from harborconsole.core.errors import ConflictError, RefusedError
from harborconsole.desk.models import DeskSettings
from harborconsole.staff.models import User
from harborconsole.staff.permissions import Can, require
from harborconsole.studio.cases import run_cases
from harborconsole.studio.merging import merged
from harborconsole.studio.models import Case, Version

_CONTENT = ("contracts", "never_say", "approved", "profile", "corrections")


def create_first(**_: Any) -> None:
    if not Version.objects.exists():
        Version.objects.create(
            number=1,
            state=Version.State.LIVE,
            note="The built-in contracts",
            author=history.SYSTEM,
            written_at=timezone.now(),
        )


def live_version() -> Version:
    return Version.objects.get(state=Version.State.LIVE)


def working_version() -> Version:
    """What a designer's next edit builds on: the open proposal, or else the live version."""
    return Version.objects.filter(state=Version.State.PROPOSED).first() or live_version()


def rules_of(version: Version) -> InForce:
    desk = DeskSettings.current()
    return InForce(version.number, version.rulebook(desk.windows), desk)


def live_rules() -> InForce:
    return rules_of(live_version())


def content_of(version: Version) -> dict[str, Any]:
    return {name: getattr(version, name) for name in _CONTENT}


def edited(version: Version, **changes: Any) -> Version:
    """An unsaved copy with some of its content replaced."""
    return Version(**content_of(version) | changes)


def faults_in(version: Version) -> list[str]:
    try:
        return faults_of(version.rulebook({}))
    except BadInputError as error:
        return [str(error)]


def propose(*, based_on: int, changes: dict[str, Any], note: str, by: User, now: datetime) -> Version:
    require(by, Can.DESIGN)
    return _propose(based_on=based_on, changes=changes, note=note, by=by, now=now)


def import_profile(*, text: str, note: str, release: bool, by: str, now: datetime) -> Version:
    """For a command, whose user has no role. Returns the version that holds the profile, which may be there already."""
    version, live = working_version(), live_version()
    # A failed export leaves an empty file, which is a valid profile that maps nothing.
    if version.profile.strip() and not text.strip():
        raise RefusedError("file", "The file is empty. To remove the profile, clear it in the studio.")
    if release and any(getattr(version, name) != getattr(live, name) for name in _CONTENT if name != "profile"):
        raise ConflictError(
            "release", f"{version} is an open proposal with other changes. Release or withdraw it first."
        )
    if version.profile != text:
        version = _propose(based_on=version.number, changes={"profile": text}, note=note, by=by, now=now)
    if release and version.state == Version.State.PROPOSED:
        _release_if_the_cases_pass(version, by=by, now=now)
        version.refresh_from_db()
    return version


def _propose(*, based_on: int, changes: dict[str, Any], note: str, by: object, now: datetime) -> Version:
    proposal = edited(working_version(), **changes)
    if faults := faults_in(proposal):
        raise RefusedError(next(iter(changes)), " ".join(faults))
    with transaction.atomic():
        _take_turns()
        if (working := working_version()).number != based_on:
            raise ConflictError(
                "note",
                f"{working.author} saved {str(working).lower()} while you were editing. Look at it, then save again.",
            )
        if content_of(proposal) == content_of(working):
            raise RefusedError(next(iter(changes)), "Nothing has changed.")
        return _add(proposal, Version.State.PROPOSED, note=note, by=by, now=now)


def _take_turns() -> None:
    Version.objects.select_for_update().get(number=1)


def _add(version: Version, state: Version.State, *, note: str, by: object, now: datetime) -> Version:
    version.base = live_version()
    Version.objects.filter(state=Version.State.PROPOSED).update(state=Version.State.WITHDRAWN)
    version.number = Version.objects.latest("number").number + 1
    version.state, version.note, version.author, version.written_at = state, note, str(by), now
    version.save()
    history.record("version.written", f"Wrote {str(version).lower()}", subject=version, by=by, at=now, note=note)
    return version


def approve(*, version: Version, by: User, now: datetime) -> None:
    require(by, Can.DECIDE)
    if not version.replays.exclude(finished_at=None).exists():
        raise ConflictError("version", "The release check has not finished.")
    # They run again, since cases may have been added after the release check.
    _release_if_the_cases_pass(version, by=by, now=now)


def _release_if_the_cases_pass(version: Version, *, by: object, now: datetime) -> None:
    # Changes that were carried over a rollback have not been vetted beside what it restored.
    if faults := faults_in(version):
        raise ConflictError("version", " ".join(faults))
    _, failures = run_cases(Case.objects.iterator(), rules_of(version).rulebook)
    if failures:
        raise ConflictError(
            "version", f"A failing case blocks the release: {', '.join(failure['name'] for failure in failures[:5])}."
        )
    with transaction.atomic():
        _take_turns()
        _release(version, by=by, now=now)


def _release(version: Version, *, by: object, now: datetime) -> None:
    if not Version.objects.filter(pk=version.pk, state=Version.State.PROPOSED).exists():
        raise ConflictError("version", f"{version} is no longer the open proposal.")
    Version.objects.filter(state=Version.State.LIVE).update(state=Version.State.RETIRED)
    Version.objects.filter(pk=version.pk).update(state=Version.State.LIVE, released_by=str(by), released_at=now)
    history.record("version.released", f"Released {str(version).lower()}", subject=version, by=by, at=now)


@transaction.atomic
def withdraw(*, version: Version, by: User, now: datetime) -> None:
    require(by, Can.DESIGN)
    if not Version.objects.filter(pk=version.pk, state=Version.State.PROPOSED).update(state=Version.State.WITHDRAWN):
        raise ConflictError("version", f"{version} is no longer the open proposal.")
    history.record("version.withdrawn", f"Withdrew {str(version).lower()}", subject=version, by=by, at=now)


@transaction.atomic
def roll_back(*, to: Version, by: User, now: datetime) -> Version:
    """Release a copy of an earlier version at once. It passed its check before, and a rollback cannot wait.

    The changes of an open proposal are proposed again, on top of the copy.
    """
    require(by, Can.DECIDE)
    _take_turns()
    if to.state != Version.State.RETIRED:
        raise ConflictError("version", "Only a version that was live before can be restored.")
    live, working = live_version(), working_version()
    if content_of(to) == content_of(live):
        raise ConflictError("version", f"{live} is live, and is already the same as {str(to).lower()}.")
    copy = _add(edited(to), Version.State.PROPOSED, note=f"Rolled back to {str(to).lower()}", by=by, now=now)
    _release(copy, by=by, now=now)
    carried = edited(copy, **merged(content_of(working), base=live, onto=copy).changes)
    if content_of(carried) != content_of(copy):
        _add(carried, Version.State.PROPOSED, note=working.note, by=working.author, now=now)
    return copy
