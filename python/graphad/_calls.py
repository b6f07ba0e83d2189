"""What every call into the library shares: options, plugins, warnings and errors."""

import json
import os
import sys
import tempfile
import warnings
from collections.abc import Callable, Mapping, Sequence
from datetime import date, timedelta
from functools import cached_property, partial
from pathlib import Path
from types import FrameType
from typing import Any, Protocol, SupportsIndex, runtime_checkable

import numpy as np

from graphad import _core

FilePath = str | os.PathLike[str]
# What the keywords take. None is the default.
Flag = bool | np.bool_ | None
Count = SupportsIndex | None
Text = FilePath | float | date | timedelta | np.generic | None
Texts = Text | Sequence[Text]
Progress = Callable[[str, float | None], object] | None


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


@runtime_checkable
class PythonStep(Protocol):
    def _manifest(self) -> str: ...
    def _run(self, inputs: Any, learning: bool, seed: int) -> _core.Value: ...


def _run_step(step: PythonStep, raised: list[BaseException], *arguments: Any) -> _core.Value:
    """The library only passes a message on, so the exception itself is kept for the caller."""
    try:
        return step._run(*arguments)
    except BaseException as error:
        raised.append(error)
        raise


class Call:
    """Takes the keywords that concern the process out of `keywords`, which keeps the rest.

    Leaving it as a context gives the call's warnings, pointed at the caller's own line.
    """

    def __init__(self, keywords: Mapping[str, Any]) -> None:
        self.keywords = dict(keywords)
        plugins = listed(self.keywords.pop("plugin", None))
        self.steps = [each for each in plugins if isinstance(each, PythonStep)]
        self.modules = [os.path.abspath(each) for each in plugins if each not in self.steps]
        self._registries = list(map(os.path.abspath, listed(self.keywords.pop("registry", None))))
        self.threads = self.keywords.pop("threads", None) or 0
        self._progress = self.keywords.pop("progress", None)
        self._raised: list[BaseException] = []
        self._folder: tempfile.TemporaryDirectory[str] | None = None

    @property
    def plugins(self) -> dict[str, list[Any]]:
        """The keywords that give the same registry."""
        return {"plugin": [*self.modules, *self.steps], "registry": self._registries}

    @cached_property
    def watch(self) -> _core.Watch:
        """Add every Python step before this is first used."""
        functions = [partial(_run_step, step, self._raised) for step in self.steps]
        return _core.Watch(self.threads, self._progress, functions)

    def registry(self) -> _core.Registry:
        registry = _core.Registry()
        for file in self.modules:
            registry.load_module(file)
        for position, step in enumerate(self.steps):
            registry.add_python_step(position, step._manifest())
        for file in self._registries:
            registry.load_file(file)
        return registry

    def json_file(self, name: str, content: Any) -> Path:
        """For an option that takes a file of JSON. The file lasts as long as the call."""
        self._folder = self._folder or tempfile.TemporaryDirectory()
        (file := Path(self._folder.name, f"{name}.json")).write_text(to_json(content))
        return file

    def options(self) -> list[tuple[str, bytes]]:
        """The keywords as the command's flags."""
        pairs = []
        for name, value in self.keywords.items():
            if name == "set" and isinstance(value, Mapping):
                value = [
                    f"{key}={item if isinstance(item, str) else to_json(item)}"
                    for key, item in value.items()
                ]
            flag = name.removesuffix("_").replace("_", "-")  # from_ is --from.
            pairs += [(flag, _option_text(item)) for item in listed(value)]
        return pairs

    def __enter__(self) -> "Call":
        return self

    def __exit__(self, *_: object) -> None:
        if self._folder is not None:
            self._folder.cleanup()
        self.give_warnings()
        if self._raised:
            raise self._raised[0] from self._raised[0].__cause__

    def give_warnings(self) -> None:
        level = 1
        frame: FrameType | None = sys._getframe()
        while frame is not None and frame.f_globals.get("__package__") == "graphad":
            level, frame = level + 1, frame.f_back
        while self.watch.warnings:
            code, message = self.watch.warnings.pop(0)
            warnings.warn(DataWarning(message, code), stacklevel=level)
