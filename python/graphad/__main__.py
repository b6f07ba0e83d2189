"""The graphad command."""

import os
import sys

from graphad import _core


def main() -> None:
    sys.exit(_core.run_program([os.fsencode(argument) for argument in sys.argv[1:]]))


if __name__ == "__main__":
    main()
