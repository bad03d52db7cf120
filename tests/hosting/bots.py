"""The shortest game that a bot can play through whatever is put in its way."""


def lowest(turn):
    return turn.legal[0]


async def invitation(hall, url):
    """To a new table of one hand, by the address `url`."""
    link = (await hall.create("vegas", ["Ann"], options={"max_hands": 1}))["seats"][0]["link"]
    return url + link[link.index("/tables/") :]
