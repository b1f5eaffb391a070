"""`python -m guards`."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from guards.cli import check, replay
from guards.errors import GuardError
from guards.profile import STARTERS
from guards.reading.installing import fetch_model


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        return int(options.run(options))
    except GuardError as error:
        print(f"guards: {error}", file=sys.stderr)
        return 2


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m guards", description="An assistant may say only what a receipt supports."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    checking = commands.add_parser(
        "check", help="check every assistant reply. Exit 0: all allowed; 1: some blocked; 2: unreadable input"
    )
    checking.add_argument("files", nargs="+", type=Path, metavar="FILE", help="JSON or JSON Lines")
    checking.add_argument("--json", action="store_true", help="print one JSON line per reply")
    checking.add_argument("--now", metavar="TIME", help="the time of the replies, instead of the conversation's own")
    checking.add_argument("--profile", type=Path, metavar="FILE", help="a TOML profile of your own tools and numbers")
    checking.set_defaults(run=check.run)

    replaying = commands.add_parser("replay", help="compare the parser and the reducer with faulty variants")
    replaying.add_argument("--json", action="store_true", help="print one JSON object")
    replaying.set_defaults(run=replay.run)

    starting = commands.add_parser("starter", help="print a profile to start from")
    starting.add_argument("name", choices=sorted(path.stem for path in STARTERS.glob("*.toml")))
    starting.set_defaults(run=_print_starter)

    fetching = commands.add_parser("fetch-model", help="install the learned reader's model into the user's cache")
    fetching.add_argument(
        "--from", dest="folder", type=Path, help="a folder with the pretrained files, instead of Hugging Face"
    )
    fetching.set_defaults(run=_fetch)
    return parser


def _print_starter(options: argparse.Namespace) -> int:
    print((STARTERS / f"{options.name}.toml").read_text(encoding="utf-8"), end="")
    return 0


def _fetch(options: argparse.Namespace) -> int:
    print(f"The model is in {fetch_model(options.folder)}")
    return 0
