"""Recomputes every figure, date and counterparty of a reason from the input alone."""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import combinations

NUMBER = r"[\d,.]*\d"
SUM = rf"{NUMBER}(?: [A-Z]{{3}})?"
PERIOD = r"(?: on \d+ \w+ \d{4}|, from \d+(?: \w+)?(?: \d{4})? to \d+ \w+ \d{4})"
DELAY = rf"(?:within {NUMBER} \w+|at the same time)"
MOVE = (
    rf"(sent|received) ({SUM})(?: in ({NUMBER}) payments)? (?:to|from) ([\d,]+ parties|[^ ,:]+)"
    r"(?: \((\w+): (\w+)\))?"
)
UNITS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400}


@dataclass
class Payment:
    time: float
    amount: float
    other: str
    row: dict


def number(text):
    return float(text.split()[0].replace(",", ""))


def rounds_to(value, text):
    """Figures under 100 have three digits, and larger ones no fraction."""
    return abs(value - number(text)) <= (0.5001 if value >= 99.95 else 0.005001 * value)


def lasts(seconds, delay):
    if delay == "at the same time":
        return seconds == 0
    _, count, unit = delay.split()
    value = seconds / UNITS[unit.rstrip("s")]
    return abs(value - number(count)) <= (0.05001 if value < 10 else 0.5001)


def period(first, last):
    a, b = (datetime.fromtimestamp(time, UTC) for time in (first, last))
    end = f"{b.day} {b:%B %Y}"
    if a.date() == b.date():
        return f" on {end}"
    start = f" {a:%B %Y}" if a.year != b.year else f" {a:%B}" if a.month != b.month else ""
    return f", from {a.day}{start} to {end}"


class Checker:
    """Payments and the table are dicts of text; `links` maps a kind to (id, key) pairs."""

    def __init__(self, payments, links, owner, table, known=()):
        self.rows, self.links, self.owner, self.known = payments, links, owner, set(known)
        self.table = {row["id"]: row for row in table}
        self.sides = defaultdict(list)
        self.paid = defaultdict(list)
        self.partners = defaultdict(set)
        for row in payments:
            time = datetime.fromisoformat(row["time"]).replace(tzinfo=UTC).timestamp()
            source, target, amount = row["source"], row["target"], float(row["amount"])
            if source and target:
                self.paid[source, target].append(Payment(time, amount, target, row))
                self.partners[source].add(target)
                self.partners[target].add(source)
            if not self.one_owner(source, target):
                self.sides[source, "sent"].append(Payment(time, amount, target or "outside", row))
                self.sides[target, "received"].append(
                    Payment(time, amount, source or "outside", row)
                )
        for side in self.sides.values():
            side.sort(key=lambda payment: (payment.time, payment.amount))
        self.forms = set()

    def one_owner(self, a, b):
        return a == b or (a in self.owner and self.owner[a] == self.owner.get(b))

    def check(self, account, reason):
        for clause in reason.split("; "):
            for form, pattern in FORMS.items():
                if found := re.fullmatch(pattern, clause):
                    assert getattr(self, form)(account, clause, found), (account, clause)
                    self.forms.add(form)
                    break
            else:
                raise AssertionError(f"cannot read {clause!r}")

    def adds_up(self, some, text):
        currencies = {payment.row.get("currency", "") for payment in some}
        return currencies == {"".join(text.split()[1:])} and rounds_to(
            sum(payment.amount for payment in some), text
        )

    def fits(self, some, move):
        _, total, count, whom, column, category = move
        others = {payment.other for payment in some}
        return (
            len(some) == number(count or "1")
            and self.adds_up(some, total)
            and (len(others) == number(whom) if whom.endswith(" parties") else others == {whom})
            and all(payment.row[column] == category for payment in some if column)
        )

    def tells(self, some, move, when):
        return self.fits(some, move) and period(some[0].time, some[-1].time) == when

    def runs(self, account, move):
        side, count = self.sides[account, move[0]], int(number(move[2] or "1"))
        runs = (side[i : i + count] for i in range(len(side)))
        return [run for run in runs if self.fits(run, move)]

    def relay(self, account, clause, _):
        return all(
            any(
                period(came[0].time, came[-1].time) == told[6]
                and came[-1].time <= left[0].time
                and lasts(left[-1].time - came[0].time, told[13])
                for came in self.runs(account, told[:6])
                for left in self.runs(account, told[7:13])
            )
            for told in re.findall(rf"{MOVE}({PERIOD}) and {MOVE} ({DELAY})", clause)
        )

    def dealings(self, account, clause, found):
        """All of the account's payments with one partner, or all on one side."""
        for *move, when in re.findall(rf"{MOVE}({PERIOD})", clause):
            side = self.sides[account, move[0]]
            some = [p for p in side if move[3].endswith(" parties") or p.other == move[3]]
            if not self.tells(some, move, when) or found["known"] not in (None, move[3]):
                return False
        if found["known"] and found["known"] not in self.known:
            return False
        if not found["typical"] or number(found["typical"]) == 0:
            return True
        verb = {"send": "sent", "receive": "received"}[found["verb"]]
        sides = (side for (_, which), side in self.sides.items() if which == verb)
        return any(self.adds_up(side, found["typical"]) for side in sides if side)

    def structuring(self, account, clause, found):
        (*move, when), *onward = re.findall(rf"{MOVE}({PERIOD})", clause)
        limit = number(found["limit"])
        some = [p for p in self.sides[account, move[0]] if 0.85 * limit <= p.amount < limit]
        later = [p for p in self.sides[account, "sent"] if p.time >= some[0].time]
        return (
            self.tells(some, move, when)
            and rounds_to(min(p.amount for p in some), found["least"])
            and rounds_to(max(p.amount for p in some), found["most"])
            and all(self.tells([max(later, key=lambda p: p.amount)], m, w) for *m, w in onward)
        )

    def rare(self, account, clause, found):
        *move, when = re.findall(rf"{MOVE}({PERIOD})", clause)[0]
        column, category = found["column"], found["category"]
        some = [p for p in self.sides[account, move[0]] if p.row[column] == category]
        share = sum(row[column] == category for row in self.rows) / len(self.rows)
        return self.tells(some, move, when) and rounds_to(100 * share, found["share"])

    def fan(self, account, _, found):
        side = self.sides[account, "received" if found["by"] else "sent"]
        side = [payment for payment in side if payment.other != "outside"]
        return any(
            lasts(side[j].time - side[i].time, found["delay"])
            and period(side[i].time, side[j].time) == found["when"]
            and len({payment.other for payment in side[i : j + 1]}) == number(found["count"])
            and self.adds_up(side[i : j + 1], found["sum"])
            for i, j in combinations(range(len(side)), 2)
        )

    def ring(self, account, _, found):
        names = found["names"].split(" > ")

        def closes(path):
            if len(path) == len(names) - 1:
                least = min(path, key=lambda payment: payment.amount)
                when = period(path[0].time, path[-1].time)
                return self.adds_up([least], found["sum"]) and when == found["when"]
            hops = self.paid[names[len(path)], names[len(path) + 1]]
            return any(closes([*path, p]) for p in hops if not path or p.time >= path[-1].time)

        return account in names and names[0] == names[-1] and closes([])

    def life(self, account, _, found):
        times = [p.time for verb in ("sent", "received") for p in self.sides[account, verb]]
        when = period(min(times), max(times)).lstrip(", ")
        return len(times) == number(found[2]) and when == found[1]

    def triangles(self, account, _, found):
        pairs = combinations(self.partners[account] - {account}, 2)
        count = sum(b in self.partners[a] for a, b in pairs)
        return count == number(found[1]) > number(found[2] or "0")

    def opened(self, account, _, found):
        day = datetime.strptime(found[1], "%d %B %Y").date()
        return day.isoformat() == self.table[account]["opened"]

    def profile(self, account, _, found):
        return rounds_to(float(self.table[account][found[1]]), found[2])

    def holders(self, kind, key):
        return {account for account, held in self.links[kind] if held == key}

    def shared(self, account, _, found):
        holders = self.holders(found[1], found[2])
        others = sorted(other for other in holders if not self.one_owner(account, other))
        rest = [f"{len(others) - 3} more"] * (len(others) > 3)
        return account in holders and re.split(", | and ", found[3]) == others[:3] + rest

    def shared_with_case(self, account, _, found):
        return {account, found[3]} <= self.holders(found[1], found[2]) and found[3] in self.known

    def same_owner(self, account, _, found):
        return self.one_owner(account, found[1]) and found[1] in self.known

    def near_case(self, _account, _, found):
        return found[1] in self.known

    def keys(self, account, _, found):
        kind = next(kind for kind in self.links if found[2].startswith(kind))
        return len({key for holder, key in self.links[kind] if holder == account}) == int(found[1])


RELAY = rf"{MOVE}{PERIOD} and {MOVE} {DELAY}"
FORMS = {
    "relay": rf"{RELAY}(, and likewise {RELAY})?",
    "dealings": rf"(linked to known case (?P<known>\S+): )?{MOVE}{PERIOD}(, and {MOVE}{PERIOD})?"
    r"(, [a-z ]+)?"
    rf"( \(its peers typically (?P<verb>\w+) (?P<typical>{SUM}) in all\))?",
    "structuring": rf"{MOVE}{PERIOD}, each of (?P<least>{NUMBER}) to (?P<most>{NUMBER}) "
    rf"and so just under (?P<limit>{SUM})(, and {MOVE}{PERIOD})?",
    "rare": rf"{MOVE}{PERIOD}, and only (?P<share>{NUMBER})% of all payments have "
    r"(?P<column>\w+) (?P<category>\w+)",
    "fan": rf"paid(?P<by> by)? (?P<count>{NUMBER}) accounts (?P<delay>{DELAY})(?P<when>{PERIOD}), "
    rf"(?P<sum>{SUM}) in all",
    "ring": rf"(?P<sum>{SUM}) went round the ring (?P<names>[^,]+?)(?P<when>{PERIOD})",
    "life": rf"was active only (.+), with ({NUMBER}) payments(?: besides own transfers)?",
    "triangles": rf"in ({NUMBER}) triangles? of accounts that [a-z ]+(?: \(typical: ({NUMBER})\))?",
    "opened": r"opened on (.*)",
    "shared_with_case": r"shares (\w+) (.+) with known case (\S+)",
    "shared": r"shares (\w+) (.+) with (.+)",
    "same_owner": r"has the same owner as known case (\S+)",
    "near_case": r"two links from known case (\S+)",
    "keys": r"has (\d+) (\w+)",
    "profile": rf"(\w+) is ({NUMBER}) \(typical: {NUMBER}\)",
}
