"""The `meldhall` command, made of the groups that its help shows."""

from typing import Annotated

from typer import Exit, Option, Typer

from meldhall.system.garbage import collect_less_often
from meldhall_services.cli.audit import commands as audit
from meldhall_services.cli.ledger import commands as ledger
from meldhall_services.cli.moderate import commands as moderate
from meldhall_services.cli.operate import commands as operate
from meldhall_services.cli.play import commands as play

app = Typer(
    help="A Rummy server whose every game can be proved.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for group in (operate, moderate, play, audit, ledger):
    app.add_typer(group.app)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"meldhall {version('meldhall')}")
        raise Exit


@app.callback()
def before_any_command(
    version: Annotated[bool, Option("--version", callback=_show_version, help="Show the version and exit.")] = False,
) -> None:
    collect_less_often()  # before the command imports what it needs, which that makes quicker
