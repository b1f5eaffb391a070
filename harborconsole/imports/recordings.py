"""Read many files of recorded conversations as one batch."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from guards import Profile
from guards.transcripts import Conversation as Recording
from harborconsole.imports.archives import is_archive, unpack
from harborconsole.imports.conversations import count_replies, read_file, require_few_replies
from harborconsole.imports.owners import stated_accounts
from harborconsole.imports.report import BadFileError


@dataclass
class Batch:
    recordings: list[Recording] = field(default_factory=list)
    # For each recording, the account that its file states, or nothing.
    accounts: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_files(files: Iterable[tuple[str, bytes]], profile: Profile) -> Batch:
    """Each is a name and its content, which may be a zip archive. Every bad file is named."""
    batch, replies = Batch(), 0
    for name, content in _unpacked(files):
        if content is None:
            batch.notes.append(f"{name} is left out, since it is not named .json or .jsonl.")
            continue
        try:
            recordings = read_file(content, profile)
            batch.accounts += stated_accounts(content, len(recordings))
        except BadFileError as error:
            batch.problems.append(f"{name}: {error}")
            continue
        batch.recordings += recordings
        require_few_replies(replies := replies + count_replies(recordings))
    if not batch.recordings and not batch.problems:
        raise BadFileError("The archive holds no .json or .jsonl file.")
    return batch


def _unpacked(files: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, bytes | None]]:
    for name, content in files:
        try:
            yield from unpack(content) if is_archive(content) else [(name, content)]
        except BadFileError as error:
            raise BadFileError(f"{name}: {error}") from error
