"""`explain` against `detect` on 5 million payments, and how quickly `serve` answers."""

import csv
import http.client
import json
import random
import subprocess
import tempfile
import time
from collections import Counter
from itertools import islice
from pathlib import Path
from urllib.parse import urlsplit

from harness import GRAPHAD, Targets, measure, options, show
from whole_run import transactions

Question = dict[str, object]


def milliseconds(address: str, name: str, question: Question) -> float:
    """From connecting to the last byte of the answer."""
    parts = urlsplit(address)
    start = time.perf_counter()
    connection = http.client.HTTPConnection(parts.netloc)
    connection.request("POST", f"/api/{name}?{parts.query}", json.dumps(question).encode())
    response = connection.getresponse()
    answer = response.read()
    if response.status != 200:
        raise RuntimeError(answer.decode())
    return 1000 * (time.perf_counter() - start)


def questions_on(ids: list[str]) -> dict[str, tuple[str, list[Question]]]:
    accounts: list[Question] = [{"kind": "account", "id": name} for name in ids]
    return {
        "a search": ("search", [{"text": text} for name in ids for text in (name, name[4:], "?")]),
        "an account": ("subject", accounts),
        "a trace": (
            "trace",
            [{"start": a, "back": back} for a in accounts for back in (False, True)],
        ),
        "the routes between two": (
            "trace",
            [{"start": start, "to": to} for start, to in zip(accounts, reversed(ids), strict=True)],
        ),
    }


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--rows", type=int, default=5_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    folder = transactions(given.work, given.rows)
    payments, scores = folder / "payments.csv", folder / "scores.csv"
    targets = Targets()

    flags = ["-q", "--threads", "2"]
    detect = measure([GRAPHAD, "detect", payments, "-o", scores, *flags], 2, given.repeats)
    show("detect", detect)
    with scores.open() as file:
        ranked = [row["id"] for row in csv.DictReader(file)]
    explain = measure(
        [GRAPHAD, "explain", payments, "--account", ranked[0], *flags], 2, given.repeats
    )
    show("explain", explain)
    targets.at_most("explain: time against detect", explain.seconds / detect.seconds, 1.2)

    with payments.open() as file:
        payees = Counter(row["target"] for row in islice(csv.DictReader(file), 200_000))
    busiest = [name for name, _ in payees.most_common(10)]
    ids = ranked[:45] + random.Random(0).sample(ranked, 45) + busiest
    with tempfile.TemporaryDirectory() as scratch:
        command = [str(GRAPHAD), "serve", str(payments), "--store", str(Path(scratch, "work.db"))]
        start = time.perf_counter()
        with subprocess.Popen([*command, *flags], stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout is not None
                address = server.stdout.readline().strip()
                print(f"serve was ready after {time.perf_counter() - start:.2f} s")
                for what, (name, questions) in questions_on(ids).items():
                    times = sorted(milliseconds(address, name, one) for one in questions)
                    print(
                        f"{what}: the median of {len(times)} took {times[len(times) // 2]:.1f} ms"
                    )
                    targets.at_most(f"{what}: the slowest, in ms", times[-1], 100)
            finally:
                server.terminate()
    targets.finish()


if __name__ == "__main__":
    main()
