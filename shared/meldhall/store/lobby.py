"""The lobby's search as SQL that both databases run: a short walk down one index, whatever the filters."""

from meldhall.store.interface import Search


def search_sql(search: Search, marker: str) -> tuple[str, list[object]]:
    """A query for `(stream, opened_at, summary)` and its arguments, which it names by `marker` and a number."""
    arguments: list[object] = []

    def bind(value: object) -> str:
        arguments.append(value)
        return f"{marker}{len(arguments)}"

    filters = {"kind": search.kind, "ended": search.ended, "rules": search.rules, "player": search.player}
    conditions = [f"{column} = {bind(value)}" for column, value in filters.items() if value is not None]
    if search.played_by is not None:
        of_listing = "(SELECT played_by FROM listings WHERE stream = found.stream)"
        conditions.append(f"{'played_by' if search.player is None else of_listing} = {bind(search.played_by)}")
    if search.before is not None:
        conditions.append(f"(opened_at, stream) < ({bind(search.before[0])}, {bind(search.before[1])})")
    table = "listings" if search.player is None else "players"
    query = f"""
        SELECT stream, opened_at, (SELECT summary FROM listings AS shown WHERE shown.stream = found.stream)
        FROM {table} AS found
        WHERE {" AND ".join(conditions)}
        ORDER BY opened_at DESC, stream DESC
        LIMIT {bind(search.limit)}
    """
    return query, arguments
