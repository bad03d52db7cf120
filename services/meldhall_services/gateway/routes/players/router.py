"""The list of these routes."""

from meldhall_services.gateway.routes.players import accounts, challenges, own_games, phrases, profiles, rematch, seeks

ROUTES = tuple(
    route for module in (accounts, own_games, profiles, seeks, challenges, rematch, phrases) for route in module.ROUTES
)
