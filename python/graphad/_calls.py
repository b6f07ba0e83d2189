"""What every call into the library shares: options, plugins, warnings and errors."""

import json
import os
import sys
import warnings
from collections.abc import Mapping
from datetime import timedelta
from types import FrameType
from typing import Any

import numpy as np

from graphad import _core

FilePath = str | os.PathLike[str]


class Error(Exception):
    """The message is the command's. `code` is stable."""

    __module__ = "graphad"

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code


class InputError(Error, ValueError):
    """A mistake in the data or the configuration."""

    __module__ = "graphad"


class DataWarning(UserWarning):
    """Something was assumed, merged or left out. `code` is stable."""

    __module__ = "graphad"

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code


def listed(value: Any) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple) else [value]


def to_json(value: Any) -> str:
    def plain(item: Any) -> Any:
        return item.tolist() if isinstance(item, np.ndarray | np.generic) else os.fspath(item)

    return json.dumps(value, default=plain)


def _option_text(value: Any) -> bytes:
    if isinstance(value, bool | np.bool_):
        value = "true" if value else "false"
    elif isinstance(value, timedelta):
        value = f"{value.total_seconds()}s"
    return os.fsencode(value if isinstance(value, os.PathLike) else str(value))


class Call:
    """Takes the keywords that concern the process out of `keywords`, which keeps the rest.

    Leaving it as a context gives the call's warnings, pointed at the caller's own line.
    """

    def __init__(self, keywords: Mapping[str, Any]) -> None:
        self.keywords = dict(keywords)
        self.plugins = {
            key: [os.path.abspath(file) for file in listed(self.keywords.pop(key, None))]
            for key in ("plugin", "registry")
        }
        self.threads = self.keywords.pop("threads", None) or 0
        self.watch = _core.Watch(self.threads, self.keywords.pop("progress", None))

    def registry(self) -> _core.Registry:
        registry = _core.Registry()
        for file in self.plugins["plugin"]:
            registry.load_module(file)
        for file in self.plugins["registry"]:
            registry.load_file(file)
        return registry

    def options(self) -> list[tuple[str, bytes]]:
        """The keywords as the command's flags."""
        pairs = []
        for name, value in self.keywords.items():
            if name == "set" and isinstance(value, Mapping):
                value = [
                    f"{key}={item if isinstance(item, str) else to_json(item)}"
                    for key, item in value.items()
                ]
            pairs += [(name.replace("_", "-"), _option_text(item)) for item in listed(value)]
        return pairs

    def __enter__(self) -> "Call":
        return self

    def __exit__(self, *_: object) -> None:
        level = 1
        frame: FrameType | None = sys._getframe()
        while frame is not None and frame.f_globals.get("__package__") == "graphad":
            level, frame = level + 1, frame.f_back
        for code, message in self.watch.warnings:
            warnings.warn(DataWarning(message, code), stacklevel=level)
