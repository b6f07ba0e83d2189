"""Scoring each payment: the figures beside Snap ML's, a stream's rate, latency and memory, and the
memory of a large batch. All on one thread."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from harness import GRAPHAD, Targets, measure, options, show
from streams import stream, written

BLOCK = 10_000

SNAP_ML = """
import sys, time, numpy, pandas, snapml
frame, window = pandas.read_csv(sys.argv[1]), int(sys.argv[2])
ends, ids = pandas.factorize(pandas.concat([frame["source"], frame["target"]]))
edges = numpy.column_stack([frame.index, *ends.reshape(2, -1), frame["step"], frame["amount"]])
settings = {"num_threads": 1, "time_window": window, "vertex_stats": True,
            "vertex_stats_tw": window, "vertex_stats_cols": [4], "lc-cycle": False}
for kind in ("fan", "degree", "scatter-gather", "temp-cycle"):
    settings |= {kind: True, kind + "_tw": window, kind + "_bins": [2, 3]}
finder = snapml.GraphFeaturePreprocessor()
finder.set_params(settings)
start = time.perf_counter()
for batch in numpy.array_split(edges, len(edges) // 2048):
    finder.transform(batch)
print(time.perf_counter() - start)
"""


def payments(first: int, rows: int, accounts: int) -> Iterator[bytes]:
    """Old accounts fall silent as new ones open. One payee in 200 is bad, as are large sums."""
    yield b"id,source,target,amount,step,channel,label\n"
    for start in range(first, first + rows, BLOCK):
        random = np.random.default_rng(start)
        step = np.arange(start, min(start + BLOCK, first + rows))
        ends = step // 100 + (accounts * random.random((2, len(step))) ** [[1], [2]]).astype(int)
        amount = random.lognormal(4, 1, len(step))
        bad = ((ends[1] % 200 == 7) | (amount > 900)) & (random.random(len(step)) < 0.8)
        channel = random.choice(["web", "card", "branch"], len(step))
        cells = (part.tolist() for part in (step, *ends, amount, channel, bad.astype(int)))
        yield "".join(
            f"p{i},a{payer},a{payee},{sum_:.2f},{i},{kind},{label}\n"
            for i, payer, payee, sum_, kind, label in zip(*cells, strict=True)
        ).encode()


def compare_figures(file: Path, rows: int, targets: Targets) -> None:
    """Our time includes reading the file. Snap ML's window is our middle half-life."""
    config = file.with_suffix(".json")
    steps = [{"use": "payment_features"}]
    source = {"graph": {"path": file.name}, "rank": "payments"}
    config.write_text(json.dumps({"version": 1, "input": source, "steps": steps}))
    ours = measure([GRAPHAD, "run", config, "-q", "--threads", "1"], repeats=3)
    show(f"the figures of {rows:,} payments", ours)
    theirs = float(measure([sys.executable, "-c", SNAP_ML, file, str(rows // 50)]).output)
    targets.at_least(f"times faster than Snap ML ({theirs:.1f} s)", theirs / ours.seconds, 5)


def milliseconds_to_answer(model: Path, lines: list[bytes]) -> list[float]:
    """From writing one line to reading its result, through pipes."""
    command: list[str | Path] = [GRAPHAD, "stream", "-q", "--threads", "1", "--model", model]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe) as process:
        assert process.stdin and process.stdout
        waits = []
        for line, answers in [(lines[0] + lines[1], 2), *((line, 1) for line in lines[2:])]:
            start = time.perf_counter()
            process.stdin.write(line)
            process.stdin.flush()
            for _ in range(answers):
                assert process.stdout.readline()
            waits.append(1000 * (time.perf_counter() - start))
    return waits[1:]  # The first includes loading the model.


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000, help="the shorter stream")
    given = parser.parse_args()
    work: Path = given.work
    work.mkdir(parents=True, exist_ok=True)
    targets = Targets()

    def file_of(first: int, rows: int, accounts: int = given.rows // 20) -> Path:
        name = f"ranked-payments-{first}-{rows}-{accounts}.csv"
        return written(work / name, payments(first, rows, accounts))

    fitted = given.rows // 4
    compare_figures(file_of(0, fitted), fitted, targets)

    model = work / "ranked-payments.gad"
    labelled = ["--rank", "payments", "--label-column", "label", "-q"]
    delay = ["--label-delay", str(fitted // 20)]
    subprocess.run(
        [GRAPHAD, "fit", file_of(0, fitted), *labelled, *delay, "--model", model], check=True
    )
    runs = []
    for rows in (given.rows, 10 * given.rows):
        runs.append(stream(file_of(fitted, rows), ["--model", model], 1))
        show(f"a stream of {rows:,} labelled payments", runs[-1])
    targets.at_least("payments a second", 10 * given.rows / runs[1].seconds, 100_000)
    targets.at_most("memory after ten times as many", runs[1].megabytes / runs[0].megabytes, 1.1)
    lines = b"".join(payments(fitted, 10_000, given.rows // 20)).splitlines(keepends=True)
    waits = milliseconds_to_answer(model, lines)
    targets.at_most("ms to answer 99% of single payments", float(np.quantile(waits, 0.99)), 1)

    large = file_of(0, 5 * given.rows, given.rows)
    for what, flags in (("no labels", ["--rank", "payments", "-q"]), ("labels", labelled)):
        run = measure([GRAPHAD, "detect", large, *flags, "--threads", "1", "-o", "/dev/null"])
        show(f"detect, {5 * given.rows:,} payments, {what}", run)
        targets.at_most(f"GB with {what}", run.megabytes / 1024, 3)
    targets.finish()


if __name__ == "__main__":
    main()
