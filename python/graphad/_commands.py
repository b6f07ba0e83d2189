"""The other commands. Each takes its flags as keywords, and data as `detect` does."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from graphad._runs import run_command

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from graphad import _keywords


def inspect(data: Any = None, /, **options: Unpack[_keywords.Inspect]) -> dict[str, Any]:
    """How the data is understood, as `graphad inspect --json` prints it."""
    return run_command("inspect", data, options).summary
