"""Rows a second, and memory after 1 and 10 million rows, of the three kinds of stream."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from harness import GRAPHAD, Measurement, Targets, measure, options, show

BLOCK = 100_000
FEATURES = 32
LIVE_ACCOUNTS = 100_000
WINDOW = 500_000  # Payments; each is one step after the last.


def table_block(labelled: float) -> bytes:
    random = np.random.default_rng(0)
    kind = random.integers(20, size=BLOCK)
    values = random.normal(size=(20, FEATURES))[kind] * 2 + random.normal(size=(BLOCK, FEATURES))
    labels = np.where(random.random(BLOCK) < labelled, (kind < 4).astype(int).astype(str), "")
    lines = (
        ",".join(f"{x:.4f}" for x in row) + f",{y}\n" for row, y in zip(values, labels, strict=True)
    )
    return "".join(lines).encode()


def table(rows: int, labelled: float) -> Iterator[bytes]:
    yield ",".join([*(f"x{i}" for i in range(FEATURES)), "label\n"]).encode()
    block = table_block(labelled)
    if rows < BLOCK:
        yield b"".join(block.splitlines(keepends=True)[:rows])
    yield from [block] * (rows // BLOCK)


def payments(rows: int) -> Iterator[bytes]:
    """Old accounts fall silent as new ones open, so a stream that kept them all would grow."""
    random = np.random.default_rng(0)
    yield b"source,target,amount,step\n"
    for first in range(0, rows, BLOCK):
        step = np.arange(first, first + BLOCK)
        ends = step // 100 + (LIVE_ACCOUNTS * random.random((2, BLOCK)) ** [[1], [2]]).astype(int)
        cells = zip(
            *ends.tolist(), random.lognormal(4, 1, BLOCK).tolist(), step.tolist(), strict=True
        )
        yield "".join(f"a{s},a{t},{amount:.2f},{time}\n" for s, t, amount, time in cells).encode()


def written(path: Path, blocks: Iterator[bytes]) -> Path:
    if not path.exists():
        with path.with_suffix(".part").open("wb") as file:
            file.writelines(blocks)
        path.with_suffix(".part").rename(path)
    return path


def stream(source: Path, arguments: list[str | Path], threads: int) -> Measurement:
    shell = 'source=$1; shift; exec "$@" <"$source" >/dev/null'
    command: list[str | Path] = [
        GRAPHAD,
        "stream",
        "--quiet",
        "--threads",
        str(threads),
        *arguments,
    ]
    return measure(["sh", "-c", shell, "sh", source, *command], threads)


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000, help="the shorter run")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--only", choices=["online_harmonic", "toddler", "payments"])
    given = parser.parse_args()
    work: Path = given.work
    work.mkdir(parents=True, exist_ok=True)

    fit: list[str | Path] = [GRAPHAD, "fit", "--quiet", "--model"]
    labelled = written(work / "stream-start.csv", table(2000, 1))
    toddler = [
        "--label-column",
        "label",
        "--method",
        "toddler",
        "--set",
        "toddler.atoms_per_class=22",
    ]
    subprocess.run([*fit, work / "toddler.gad", "--table", labelled, *toddler], check=True)
    subprocess.run(
        [*fit, work / "payments.gad", written(work / "stream-month.csv", payments(WINDOW))],
        check=True,
    )

    kinds: dict[str, list[str | Path]] = {
        "online_harmonic": ["--set", "online_harmonic.centres=200"],
        "toddler": ["--model", work / "toddler.gad"],
        "payments": ["--model", work / "payments.gad"],
    }
    targets = Targets()
    for kind, arguments in kinds.items():
        if given.only not in (None, kind):
            continue
        runs = []
        for rows in (given.rows, 10 * given.rows):
            name, blocks = (
                ("payments", payments(rows)) if kind == "payments" else ("table", table(rows, 0.05))
            )
            runs.append(
                stream(
                    written(work / f"stream-{name}-{rows}.csv", blocks), arguments, given.threads
                )
            )
            show(f"{kind}, {rows:,} rows", runs[-1])
        targets.at_least(f"{kind}: rows a second", 10 * given.rows / runs[1].seconds, 20_000)
        targets.at_most(
            f"{kind}: memory after ten times the rows", runs[1].megabytes / runs[0].megabytes, 1.1
        )
    targets.finish()


if __name__ == "__main__":
    main()
