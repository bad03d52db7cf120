"""The flags and help of `meldhall account`."""

from dataclasses import dataclass
from typing import Annotated

from typer import Argument, Option, Typer

from meldhall_services.cli import flags
from meldhall_services.cli.play.account import actions
from meldhall_services.cli.play.account.kept import AccountFile
from meldhall_services.cli.terminal import failures

app = Typer(
    help="An account on a running server. A home keeps one for each server.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

Handle = Annotated[str, Argument(metavar="HANDLE")]
Yes = Annotated[bool, Option("--yes", "-y", help="Do not ask.")]


@dataclass(frozen=True)
class _Where(flags.ServerAddress):
    home: flags.Home = None

    def file(self) -> AccountFile:
        with failures.explained():
            return AccountFile(self.address(), self.home)


@app.command()
@flags.taking(_Where)
def create(
    where: _Where, handle: Handle, bot: Annotated[bool, Option("--bot", help="A program will play it.")] = False
) -> None:
    """Make an account, and show its secret once. The handle is public, and stays in the logs of its games."""
    failures.run(actions.create(where.file(), handle, bot))


@app.command()
@flags.taking(_Where)
def sign_in(where: _Where, handle: Handle) -> None:
    """Sign in. The secret comes from MELDHALL_SECRET, standard input or a prompt."""
    with failures.explained():
        secret = actions.typed_secret()
    failures.run(actions.sign_in(where.file(), handle, secret))


@app.command()
@flags.taking(_Where)
def show(where: _Where) -> None:
    """Show the account, its ratings and its games in play."""
    failures.run(actions.show(where.file()))


@app.command()
@flags.taking(_Where)
def replace_secret(
    where: _Where,
    force: Annotated[bool, Option("--force", help="Even if a seat in play could not move again.")] = False,
) -> None:
    """Draw a new secret, and sign out every other device. Games in play go on."""
    failures.run(actions.replace_secret(where.file(), force))


@app.command()
@flags.taking(_Where)
def sign_out(
    where: _Where,
    everywhere: Annotated[bool, Option("--everywhere", help="Sign out every other device too.")] = False,
    yes: Yes = False,
) -> None:
    """Sign out, and delete this home's copy of the secret."""
    if not yes:
        with failures.explained():
            actions.confirm_sign_out(where.file())
    failures.run(actions.sign_out(where.file(), everywhere))


@app.command()
@flags.taking(_Where)
def close(where: _Where, yes: Yes = False) -> None:
    """Close the account for good."""
    if not yes:
        with failures.explained():
            actions.confirm_closing(where.file())
    failures.run(actions.close(where.file()))
