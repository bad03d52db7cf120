"""The list of these routes."""

from meldhall_services.gateway.routes.players import (
    accounts,
    challenges,
    own_games,
    own_log,
    phrases,
    profiles,
    rematch,
    seeks,
)

_MODULES = (accounts, own_games, own_log, profiles, seeks, challenges, rematch, phrases)
ROUTES = tuple(route for module in _MODULES for route in module.ROUTES)
