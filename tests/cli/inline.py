"""The `meldhall` command inside the test's own process, which saves starting one."""

import os

from typer.testing import CliRunner

from meldhall_services.cli.main import app


def meldhall(*arguments, expect=0, stdin=None):
    """The result, whose exit code must be as expected and never come from a crash."""
    unset = {name: None for name in os.environ if name.startswith("MELDHALL_")}
    result = CliRunner().invoke(app, list(map(str, arguments)), input=stdin, env=unset, catch_exceptions=False)
    assert result.exit_code == expect, result.output
    return result
