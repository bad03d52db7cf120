"""A table for tests: games go in as record notation, and the match can be looked at after any line."""

from meldhall.record import Deal, Reshuffle, check
from meldhall.rules import start, write_move
from meldhall.rules.cards import parse_cards

NAMES = ("Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal")
ANN, BO, CY, DI = range(4)


class Table:
    """Deals a hand to as many players as have cards. The last of them deals, so Ann moves first."""

    def __init__(self, rules, *hands, scores=None, players=None, **lines):
        self.names = NAMES[: players or len(hands)]
        self.lines = [f"rules: {rules}", f"players: {' '.join(self.names)}"]
        self.play(*([f"scores: {scores}"] if scores else []))
        if hands:
            self.deal(*hands, **lines)

    def deal(self, *hands, **lines):
        """None stands for a player who is dealt no cards."""
        dealt = [f"{name}: {cards}" for name, cards in zip(self.names, hands, strict=True) if cards]
        return self.play("hand", *dealt, *[f"{word}: {cards}" for word, cards in lines.items()])

    def play(self, *lines):
        self.lines += [line.strip() for several in lines for line in several.split(";")]
        self.report = check("\n".join(self.lines))
        assert self.report.ok, self.report
        self.match = _replayed(self.report.record)
        return self

    def draw_and_discard(self, turns):
        """Each player in turn throws away the card that they draw."""
        lines, match = [], self.match
        for _ in range(2 * turns):
            move = match.least_move()
            lines.append(f"{self.names[match.to_move]} {write_move(move)}")
            match = match.played(match.judge(match.to_move, move))
        return self.play(*lines)

    def refusal(self, line):
        """The code with which this line would be refused, or None."""
        report = check("\n".join([*self.lines, line]))
        return None if report.ok else report.code

    @property
    def result(self):
        """The outcome, the winner's name and the points of the latest hand to end."""
        score = self.report.hands[-1]
        return score.outcome, None if score.winner is None else self.names[score.winner], list(score.points)

    @property
    def last_play(self):
        return self.report.record.steps[-1]

    @property
    def to_move(self):
        return None if self.match.to_move is None else self.names[self.match.to_move]

    @property
    def next_dealer(self):
        return self.names[self.match.next_dealer(0)]

    @property
    def winners(self):
        return [self.names[seat] for seat in self.match.winners]

    @property
    def legal(self):
        return [write_move(move) for move in self.match.legal(self.match.to_move)]

    @property
    def least_move(self):
        return write_move(self.match.least_move())

    @property
    def board(self):
        return self.match.board()


def groups(text):
    return tuple(parse_cards(group) for group in text.split(","))


def _replayed(record):
    match = start(record.game, len(record.players), record.scores)
    for step in record.steps:
        if isinstance(step, Deal):
            match = match.dealt(step.dealer, step.cards)
        else:
            match = match.reshuffled(step.cards) if isinstance(step, Reshuffle) else match.played(step)
        if match.stage == "score":
            match = match.scored(match.score())
    return match
