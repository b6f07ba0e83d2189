"""The other commands. Each takes its flags as keywords, and data as `detect` does."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from graphad._result import Result
from graphad._runs import run_command

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from graphad import _keywords


def inspect(data: Any = None, /, **options: Unpack[_keywords.Inspect]) -> dict[str, Any]:
    """How the data is understood, as `graphad inspect --json` prints it."""
    return run_command("inspect", data, options).summary


def backtest(data: Any = None, /, **options: Unpack[_keywords.Backtest]) -> Result:
    """Walks forward in time from `from_`. The measures are the result's `summary`."""
    return run_command("backtest", data, options)


def explain(data: Any = None, /, **options: Unpack[_keywords.Explain]) -> dict[str, Any]:
    """All that is known about one `account`, as `graphad explain --json` prints it."""
    return run_command("explain", data, options).summary


def trace(data: Any = None, /, **options: Unpack[_keywords.Trace]) -> Result:
    """Follows money on from an `account`, or `back`. The result has a row for each payment."""
    return run_command("trace", data, options)


def review(id: object, /, **options: Unpack[_keywords.Review]) -> Result:
    """Records a `verdict` or a `note` in a `store`, on an account, an alert or a case."""
    return run_command("review", None, {**options, "id": id})


def alerts(**options: Unpack[_keywords.Alerts]) -> Result:
    """The alerts in a `store`, or with `log=True` every event."""
    return run_command("alerts", None, options)


def serve(data: Any = None, /, **options: Unpack[_keywords.Serve]) -> None:
    """Serves the alerts to a browser on this machine, and prints the address. Ctrl-C stops it."""
    run_command("serve", data, options)
