from django.core.management import BaseCommand

from harborconsole.imports.report import Progress


def on_terminal(command: BaseCommand) -> Progress:
    def show(done: int, total: int) -> None:
        if command.stderr.isatty():
            command.stderr.write(f"\r{done:,} of {total:,}", style_func=str, ending="\n" if done == total else "")

    return show
