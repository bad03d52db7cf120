"""The group's place in `meldhall`. It imports its commands only when it runs, so that all others start quickly."""

from typer import Context, Typer

from meldhall_services.cli.operate.commands import PANEL

app = Typer()


@app.command(
    rich_help_panel=PANEL,
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True, "allow_interspersed_args": False},
    add_help_option=False,
)
def moderate(context: Context) -> None:
    """Keep order: work through reports, mask names, hide or end tables, suspend accounts."""
    from meldhall_services.cli.moderate.main import app

    app(context.args, prog_name=context.command_path)
