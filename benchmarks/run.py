"""Runs benchmarks one after another: all of them, or those named."""

import subprocess
import sys
from pathlib import Path

from harness import options


def main() -> None:
    folder = Path(__file__).parent
    known = sorted(
        script.stem
        for script in folder.glob("*.py")
        if script.stem not in ("run", "harness") and "Targets" in script.read_text()
    )
    parser = options(__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(known))
    given, further = parser.parse_known_args()
    for name in set(given.names) - set(known):
        parser.error(f"no benchmark {name}; choose from {', '.join(known)}")

    shared = ["--work", given.work, *(["--data", given.data] if given.data else []), *further]
    short = []
    for name in given.names or known:
        print(f"\n== {name}", flush=True)
        if subprocess.run([sys.executable, folder / f"{name}.py", *shared]).returncode != 0:
            short.append(name)
    sys.exit(f"\nFailed or fell short: {', '.join(short)}" if short else 0)


if __name__ == "__main__":
    main()
