"""A program written against the released client: `client_program.py URL FOLDER KEY GAME…` plays and watches each game.

It prints what it saw of each table as a line of JSON.
"""

import asyncio
import json
import sys

from meldhall.bots import strategy
from meldhall.client import Clock, HouseBot, create_table, play, watch


async def watched(link, key, delay):
    return [entry.seq async for frame in watch(link, delay=delay, key=key, patience=30) for entry in frame.entries]


async def one_table(url, folder, key, rules):
    seats = ["Ann", "Zoë"] if rules == "gin" else ["Ann", "Zoë", HouseBot("strong")]
    table = await create_table(url, rules, seats, options={"max_hands": 2, "max_turns": 12}, clock=Clock(600, 600))
    players = [play(link, strategy("greedy"), folder=folder, key=key, patience=30) for link in table.invitations]
    feed, broadcast, *reports = await asyncio.gather(
        watched(table.link, key, None), watched(table.link, key, 0), *players
    )
    return {
        "id": table.id,
        "feed": feed,
        "broadcast": broadcast,
        "places": [report.tables[0].places for report in reports],
        "notices": [notice.code for report in reports for notice in report.notices],
        "receipts": [str(report.receipts) for report in reports],
    }


if __name__ == "__main__":
    url, folder, key, *games = sys.argv[1:]
    for rules in games:
        print(json.dumps(asyncio.run(one_table(url, folder, key, rules))))
