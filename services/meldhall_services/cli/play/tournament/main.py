"""All the commands of `meldhall tournament`."""

from meldhall_services.cli.play.tournament import entry, results, rounds, rulings
from meldhall_services.cli.play.tournament.options import app

__all__ = ["app", "entry", "results", "rounds", "rulings"]  # importing a module registers its commands
