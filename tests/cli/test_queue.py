"""The first list on a bank's data: what it finds, what it says, and what must not change it."""

import csv
import json
import random
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from conftest import rows, run
from reason_checker import Checker

HOUR = 1 / 24


class Bank:
    """Two months of 1,200 people with wages, rent and shops, and some who are up to something."""

    def __init__(self):
        self.draw = random.Random(7)
        self.payments = []
        self.people = [f"P{i}" for i in range(1200)]
        self.device = {person: f"phone{person}" for person in self.people}
        self.owner = {person: f"O{person}" for person in self.people}
        self.opened = {p: datetime(2025, 1, 1) - self.days(30, 4000) for p in self.people}
        self.country = {p: "TR" if self.draw.random() < 0.1 else "DE" for p in self.people}
        self.typology = {}
        self.live()
        self.scheme()

    def days(self, least, most):
        return timedelta(self.draw.uniform(least, most))

    def pay(self, source, target, amount, day, kind="transfer"):
        time = datetime(2025, 3, 1) + timedelta(seconds=round(day * 86400))
        row = [source, target, f"{amount:.2f}", time.isoformat(), "EUR", kind]
        names = ["source", "target", "amount", "time", "currency", "type"]
        self.payments.append(dict(zip(names, row, strict=True)))

    def live(self):
        draw = self.draw
        for i, person in enumerate(self.people):
            wage = draw.lognormvariate(7.6, 0.4)
            for month in (0, 30):
                self.pay(f"FIRM{i % 12}", person, wage, month + 0.2 + i * 1e-5, "salary")
                self.pay(person, f"LORD{i % 9}", round(wage / 3, -1), month + draw.uniform(1, 4))
            for _ in range(draw.randrange(2, 10)):
                shop = f"SHOP{draw.randrange(15)}"
                self.pay(person, shop, draw.lognormvariate(3.2, 1), draw.uniform(0, 60), "card")
            friend = draw.choice(self.people)
            if friend != person:
                self.pay(person, friend, draw.lognormvariate(4, 1), draw.uniform(0, 60))
            if i % 4 == 0:
                self.pay(person, "", draw.choice([50, 100, 200]), draw.uniform(0, 60), "cash")
        # Look-alikes: a saver moves the same money to and fro, as a mule would.
        self.owner["SAVINGS"] = self.owner["P0"]
        for day in range(5, 20, 2):
            self.pay("SAVINGS", "P0", 20000 + day, day)
            self.pay("P0", "SAVINGS", 19900 + day, day + HOUR)

    def scheme(self):
        draw = self.draw
        for person in self.people[10:13]:
            self.typology[person] = "structuring"
            for day in range(9, 16):
                self.pay("", person, draw.uniform(8700, 9900), day + draw.random(), "cash")
            self.pay(person, f"ABROAD{person}", 41618, 20, "wire")
        for person in self.people[20:26]:
            self.typology[person] = "pass-through"
            self.device[person] = "herder"
            self.opened[person] = datetime(2025, 2, 20)
            for victim in range(4):
                amount, day = draw.uniform(900, 4000), draw.uniform(35, 48)
                self.pay(f"V{person}_{victim}", person, amount, day)
                self.pay(person, "COLLECTOR", 0.97 * amount, day + draw.uniform(1, 5) * HOUR)
        ring = self.people[30:34]
        for start, amount in ((6, 87000), (14, 64000)):
            for hop, person in enumerate(ring):
                self.typology[person] = "round trip"
                self.pay(person, ring[(hop + 1) % 4], amount * 0.98**hop, start + 1.5 * hop)
        self.typology["P40"] = "funnel"
        for payer in self.people[500:530]:
            self.pay(payer, "P40", draw.uniform(300, 800), 25 + draw.random() / 2)

    def write(self, folder, name=lambda account: account, factor=1, seed=None):
        """Returns the arguments that read it."""
        folder.mkdir()

        def save(file, header, lines):
            lines = list(lines)
            if seed is not None:
                random.Random(seed).shuffle(lines)
            with (folder / file).open("w", newline="") as out:
                csv.writer(out).writerows([header, *lines])
            return folder / file

        def changed(row):
            source, target, amount, *rest = row.values()
            return [source and name(source), target and name(target), float(amount) * factor, *rest]

        def keyed(file, keys):
            return save(file, ["id", "key"], ([name(a), key] for a, key in keys.items()))

        table = ([name(p), self.country[p], self.opened[p].date()] for p in self.people)
        return [
            save("payments.csv", list(self.payments[0]), map(changed, self.payments)),
            *["--table", save("table.csv", ["id", "country", "opened"], table)],
            *["--link", f"device={keyed('devices.csv', self.device)}"],
            *["--owner", keyed("owners.csv", self.owner)],
        ]

    def checker(self, known=()):
        table = [{"id": p, "opened": day.date().isoformat()} for p, day in self.opened.items()]
        links = {"device": list(self.device.items())}
        return Checker(self.payments, links, self.owner, table, known)


@pytest.fixture(scope="module")
def bank():
    return Bank()


@pytest.fixture(scope="module")
def inputs(bank, tmp_path_factory):
    return bank.write(tmp_path_factory.mktemp("queue") / "bank")


@pytest.fixture(scope="module")
def queue(inputs):
    return rows(run("detect", *inputs).stdout)


def with_labels(inputs, labels, *more):
    Path("labels.csv").write_text("id,label\n" + "".join(f"{a},{b}\n" for a, b in labels.items()))
    done = run("detect", *inputs, "--labels", "labels.csv", *more)
    return [row for row in rows(done.stdout) if row["id"] not in labels], done.stderr


def top(ranking, count=100):
    return {row["id"] for row in ranking[:count]}


def test_the_schemes_head_the_queue_under_their_typologies(bank, queue):
    found = {row["id"]: row["typology"] for row in queue[:25]}
    assert {account: found.get(account) for account in bank.typology} == bank.typology
    last = max(int(row["rank"]) for row in queue if row["id"] in bank.typology)
    ahead = top(queue, last)
    assert not [account for account in ahead if account.startswith(("FIRM", "LORD", "SHOP"))]
    assert not {"P0", "SAVINGS"} & top(queue, 25)


def test_the_top_reasons_can_be_recomputed(bank, queue):
    checker = bank.checker()
    for row in queue[:100]:
        checker.check(row["id"], row["reason"])
    assert checker.forms >= {"relay", "dealings", "structuring", "fan", "ring", "shared"}


def test_the_checker_notices_a_wrong_figure_date_or_counterparty(bank, queue):
    reason = next(row["reason"] for row in queue if row["id"] == "P10")
    for right, wrong in [("41,618", "41,628"), ("21 March", "22 March"), ("ABROADP10", "P11")]:
        assert right in reason
        with pytest.raises(AssertionError):
            bank.checker().check("P10", reason.replace(right, wrong))


def test_a_country_is_no_reason_without_labels(bank, queue):
    assert not any("country" in row["reason"] for row in queue)
    foreign = sum(bank.country.get(account) == "TR" for account in top(queue, 200))
    assert foreign <= 32  # 20 by chance, give or take 4.


def test_ids_units_and_the_order_of_rows_do_not_matter(bank, queue, tmp_path):
    other = bank.write(tmp_path / "other", lambda account: "x" + account[::-1], 100, seed=1)
    renamed = {account[:0:-1] for account in top(rows(run("detect", *other).stdout))}
    assert len(renamed & top(queue)) >= 95


def test_with_labels_the_seed_matters_little_and_reasons_hold(bank, inputs):
    labels = {person: int(person in bank.typology) for person in bank.people[:600:2]}
    first, warnings = with_labels(inputs, labels)
    second, _ = with_labels(inputs, labels, "--seed", 5)
    assert len(top(first) & top(second)) >= 85
    assert set(bank.typology) - set(labels) <= top(first, 20)
    assert "undecided" not in warnings
    checker = bank.checker(known=[account for account in labels if labels[account]])
    for row in first[:10]:
        checker.check(row["id"], row["reason"])


def test_good_verdicts_alone_lower_their_like(inputs, queue):
    def place(ranking, account):
        return [row["id"] for row in ranking].index(account)

    cleared = dict.fromkeys(["P20", "P21", "P22", "P23", "P24"], "good")
    after, warnings = with_labels(inputs, cleared)
    assert place(after, "P25") > place([row for row in queue if row["id"] not in cleared], "P25")
    assert "teach nothing" not in warnings


def test_a_label_travels_through_a_device_but_not_through_a_public_one(bank, tmp_path, monkeypatch):
    devices = dict.fromkeys(bank.people[100:160], "kiosk") | {"P200": "home", "P201": "home"}
    monkeypatch.setattr(bank, "device", bank.device | devices)
    found, _ = with_labels(bank.write(tmp_path / "shared"), {"P100": 1, "P200": 1})
    reasons = {row["id"]: row["reason"] for row in found[:40]}
    assert "shares device home with known case P200" in reasons["P201"]
    assert not any("kiosk" in row["reason"] for row in found)


def test_a_model_gives_the_same_queue_and_warns_of_other_units(bank, inputs, queue, tmp_path):
    run("fit", *inputs, "--model", "model")
    assert rows(run("score", *inputs, "--model", "model").stdout) == queue
    cents = bank.write(tmp_path / "cents", factor=100)
    assert (
        "median payment is over 5 times larger" in run("score", *cents, "--model", "model").stderr
    )


def test_a_model_of_two_months_warns_of_one_day(bank, inputs):
    run("fit", inputs[0], "--model", "model")
    lines = inputs[0].read_text().splitlines()
    Path("day.csv").write_text("\n".join([lines[0], *(x for x in lines if "2025-03-10" in x)]))
    run("score", "day.csv", "--model", "model", "--summary", "summary.json")
    warnings = json.loads(Path("summary.json").read_text())["warnings"]
    assert "span_differs" in [warning["code"] for warning in warnings]


def test_braces_in_an_id_stay_text():
    lines = [f"a,b{{value}},{100 + i},{i}" for i in range(3)]
    Path("odd.csv").write_text("\n".join(["source,target,amount,step", *lines]))
    reasons = {row["id"]: row["reason"] for row in rows(run("detect", "odd.csv").stdout)}
    assert "sent 303 in 3 payments to b{value}, from step 0 to 2" in reasons["a"]
