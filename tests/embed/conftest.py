"""Tests of graphad from outside: the installed tree, and the wheel. `./dev embed` runs them."""

import os
import shutil

import pytest
from outside import BUILD, ROOT, run


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """The tree that `meson install` gives, after it has been moved."""
    folder = tmp_path_factory.mktemp("install")
    run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", folder / "staged")
    (program,) = folder.glob("staged/**/bin/graphad")
    return program.parent.parent.rename(folder / "moved")


@pytest.fixture(scope="session")
def libdir(prefix):
    return next(prefix.rglob("libgraphad.so")).parent


@pytest.fixture(scope="session")
def with_pkg_config(libdir):
    return os.environ | {"PKG_CONFIG_PATH": str(libdir / "pkgconfig")}


@pytest.fixture(scope="session")
def graphad_command(prefix):
    return lambda *arguments, **options: run(prefix / "bin/graphad", *arguments, **options)


@pytest.fixture(scope="session")
def example(graphad_command, tmp_path_factory):
    """A folder with payments.csv, labels.csv and truth.csv. Do not write to it."""
    folder = tmp_path_factory.mktemp("example")
    graphad_command("generate", "transactions", "--rows", 6000, "-o", folder)
    return folder


@pytest.fixture(scope="session")
def built_with_pkg_config(with_pkg_config, tmp_path_factory):
    source = shutil.copytree(ROOT / "examples", tmp_path_factory.mktemp("meson") / "examples")
    options = ("--buildtype=plain", "--warnlevel=2", "--werror", "--wrap-mode=nofallback")
    run("meson", "setup", "build", *options, cwd=source, env=with_pkg_config)
    run("ninja", "-C", source / "build")
    return source / "build"
