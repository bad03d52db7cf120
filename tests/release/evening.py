"""An evening on the released server that stops in mid-play, and how its people carry on with the tokens they hold."""

from dataclasses import dataclass
from urllib.parse import quote
from uuid import uuid4

GAMES = ("basic", "500", "gin", "indian", "vegas")
SHORT = {"max_hands": 2, "max_turns": 6}
CLOCK = {"turn": 3600, "bank": 3600}  # it runs, but not out while the tests do
BOT = {"name": "House", "bot": "greedy"}
SIGNED = {"author": "Dee Rector", "reason": "For the record"}
# The release took all of these, so a store may hold them: a look-alike, a blank, and names that its search folds.
NAMES = ("Ann", "Ann\u200b", "\u0410nn", "\u3164", "Zoë", "Straße", "Ｂｏ", "李雷", "Ian", "علی\u200cرضا")
SEARCHES = (*NAMES, "ANN", "strasse", "bo", "zoe\u0308", "House", "Nobody")


def open_table(client, rules, seats, **more):
    """Its id, and each seat's invitation."""
    seats = [{"name": seat} if isinstance(seat, str) else seat for seat in seats]
    table = client.post("tables", body={"rules": rules, "seats": seats, "options": SHORT, **more})
    return table["id"], [seat.get("invitation") for seat in table["seats"]]


def open_tournament(client, entrants, **more):
    """Its id, and the director's token."""
    plan = {"name": "Club night", "format": "swiss", "rules": "vegas", "rounds": 2, "options": SHORT, "clock": CLOCK}
    made = client.post("tournaments", client.operator, plan | {"waits": {"sit": 3600, "reveal": 3600}} | more)
    client.post(f"tournaments/{made['id']}/entrants", made["token"], {"entrants": entrants})
    return made["id"], made["token"]


def finished_games(client):
    """Plays a table of each game and a tournament to the end, and gives the path of each."""
    paths = []
    for rules, one, other in zip(GAMES, NAMES[::2], NAMES[1::2], strict=True):
        table, invitations = open_table(client, rules, [one, other] if rules == "gin" else [one, other, BOT])
        client.play(table, client.seat_all(table, invitations))
        paths.append(f"tables/{table}")
    bots = [BOT | {"name": f"Bot {number}"} for number in range(1, 6)]
    tournament, director = open_tournament(client, bots, cut=2, settings={"auto_start": True, "intermission": 0})
    path = f"tournaments/{tournament}"
    client.post(f"{path}/rulings", director, {"type": "penalised", "player": 1, "half_points": 1, **SIGNED})
    client.post(f"{path}/start", director, {"round": 1})
    client.until(path, lambda view: view["status"] == "finished")
    client.post(f"{path}/close", director)
    return [*paths, path]


def lobby(client):
    """The items of every list and search, by path."""
    filters = ["", "status=live", "status=ended", "rules=vegas"]
    paths = [f"{kind}?limit=100&{query}" for kind in ("tables", "tournaments") for query in filters]
    paths += [f"tables?limit=100&player={quote(name)}" for name in SEARCHES]
    return {path: client.get(path)["items"] for path in paths}


def ledger_of(client, least):
    """The leaves, once there are so many. The release has no ledger."""
    page = client.until("ledger/leaves?limit=1000", lambda page: len(page["leaves"]) >= least)
    return [each["leaf"] for each in page["leaves"]]


@dataclass(frozen=True)
class TableInPlay:
    """Two namesakes and a house bot in the first hand, on a clock."""

    id: str
    invitations: list
    tokens: list

    @classmethod
    def begin(cls, client):
        table, invitations = open_table(client, "basic", ["Ann", "Ann", BOT], clock=CLOCK)
        tokens = client.seat_all(table, invitations)
        assert client.play(table, tokens, moves=3)["hand_number"] == 1
        return cls(table, invitations, tokens)

    def seen(self, client):
        views = [client.get(f"tables/{self.id}", token) for token in self.tokens]
        return [{name: view[name] for name in ("seat", "hand", "legal", "board", "to_move")} for view in views]

    def finish(self, client):
        assert client.refusal("POST", f"tables/{self.id}/sit", self.invitations[0]) == "seat_taken"
        assert client.play(self.id, self.tokens)["hand_number"] == 2


@dataclass(frozen=True)
class TableSeating:
    """The host has sat and committed to entropy. The friend has not used the invitation."""

    id: str
    invitations: list
    host: dict
    key: str

    @classmethod
    def begin(cls, client):
        table, invitations = open_table(client, "gin", ["Host", "Friend"])
        return cls(table, invitations, client.sit(table, 0, invitations[0], key := str(uuid4())), key)

    def finish(self, client):
        """The host sends the request to sit again, as a client does that missed the answer."""
        again = client.post(f"tables/{self.id}/sit", self.invitations[0], self.host["body"], self.key)["token"]
        friend = client.sit(self.id, 1, self.invitations[1])
        client.reveal(self.id, [self.host, friend])
        assert client.play(self.id, [again, friend["token"]])["hand_number"] == 2


@dataclass(frozen=True)
class TournamentInPlay:
    """In round 1, players 1 and 3 are in a hand, and player 4 waits for player 2, who has not claimed a link.

    Player 3 has a second link, and player 4 joined through the public page. `players` and `seats` hold the tokens.
    """

    id: str
    director: str
    links: dict
    players: dict
    seats: dict
    replaced: list

    @classmethod
    def begin(cls, client):
        entrants = [{"name": name, "rating": 1900 - n} for n, name in enumerate(NAMES[:3])]
        tournament, director = open_tournament(client, entrants, settings={"joining": True})
        path = f"tournaments/{tournament}"

        def links():
            return {each["player"]: _token(each["link"]) for each in client.get(f"{path}/links", director)["links"]}

        replaced = [links()[3], client.post(f"{path}/claim", links()[3])["token"]]
        client.post(f"{path}/rulings", director, {"type": "link_reissued", "player": 3, **SIGNED})
        players = {player: client.post(f"{path}/claim", links()[player])["token"] for player in (1, 3)}
        players[4] = client.post(f"{path}/join", body={"name": "\u3164"})["token"]
        client.post(f"{path}/start", director, {"round": 1})
        seats = {player: client.place(tournament, token) for player, token in players.items()}
        [(table, tokens)] = _by_table([seats[1], seats[3]]).items()
        client.play(table, client.seat_all(table, tokens), moves=1)
        return cls(tournament, director, links(), players, seats, replaced)

    def finish(self, client):
        path = f"tournaments/{self.id}"
        assert [client.refusal("GET", f"{path}/me", token) for token in self.replaced] == ["link_replaced"] * 2
        assert {client.get(f"{path}/me", link)["player"]["player"] for link in self.links.values()} == {1, 2, 3, 4}
        assert client.refusal("POST", f"{path}/claim", self.links[1]) == "link_claimed"
        players = self.players | {2: client.post(f"{path}/claim", self.links[2])["token"]}

        [(table, tokens)] = _by_table([self.seats[1], self.seats[3]]).items()
        client.play(table, tokens)
        _play_tables(client, [self.seats[4], client.place(self.id, players[2])])
        client.until(path, lambda view: view["status"] == "between_rounds")

        client.post(f"{path}/withdraw", players[4], {"players": [4]})
        client.post(f"{path}/check-in", players[4], {"players": [4]})
        client.post(f"{path}/start", self.director, {"round": 2})
        _play_tables(client, [client.place(self.id, token) for token in players.values()])
        client.until(path, lambda view: view["status"] == "finished")
        client.post(f"{path}/close", self.director)


def _token(link):
    return link.partition("#")[2]


def _by_table(places):
    tables = {}
    for place in sorted(places, key=lambda place: place["seat"]):
        tables.setdefault(place["table"], []).append(place["token"])
    return tables


def _play_tables(client, places):
    for table, tokens in _by_table(places).items():
        client.play(table, client.seat_all(table, tokens))
