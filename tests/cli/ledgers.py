"""Payments for the tests of ranked payments and of backtests."""

import random
from datetime import datetime, timedelta

from conftest import rows

HEADER = ["id", "time", "source", "target", "amount", "items", "channel"]
FAST = ["--set", "payment_risk.trees=12", "--set", "payment_risk.rate=0.5"]


def ledger(size, seed=1):
    """One payment every 10 minutes from 1 March 2024; a few go to the outside."""
    draw = random.Random(seed)
    return [
        [
            f"p{i}",
            str(datetime(2024, 3, 1) + timedelta(minutes=10 * i)),
            f"a{draw.randrange(60)}",
            "" if i % 41 == 40 else f"a{draw.randrange(30)}",
            f"{draw.lognormvariate(3.5, 1):.2f}",
            str(draw.randrange(1, 5)),
            draw.choice(["web", "web", "card", "branch"]),
        ]
        for i in range(size)
    ]


def is_bad(payment):
    return payment[3] == "a3" or float(payment[4]) > 250


def write(path, payments, labelled=False):
    table = [HEADER + ["label"] * labelled]
    table += [p + [str(int(is_bad(p)))] * labelled for p in payments]
    path.write_text("".join(",".join(row) + "\n" for row in table))
    return path


def write_labels(path, payments, flip=()):
    flipped = {p[0] for p in flip}
    lines = (f"{p[0]},{int(is_bad(p) != (p[0] in flipped))}\n" for p in payments)
    path.write_text("id,label\n" + "".join(lines))


def scores_of(done):
    """By id, as they are written."""
    return {row["id"]: row["score"] for row in rows(done.stdout)}
