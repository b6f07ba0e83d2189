"""usage: bundle_wheel.py WHEEL FOLDER

Writes a manylinux wheel that holds the libraries which WHEEL needs, and their licences.
It runs in the conda environment that built WHEEL; see `./dev wheel`.
"""

import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

PREFIX = Path(sys.prefix)
# Their code is compiled into ours, so no file shows that it is there.
COMPILED_IN = [
    "cli11",
    "cpp-httplib",
    "eigen",
    "libboost-headers",
    "libstdcxx",
    "nlohmann_json",
    "pybind11",
]
# auditwheel expects these of the system, where they may be old or absent, unless it finds them
# under their full names.
EXPECTED_OF_THE_SYSTEM = ["libexpat.so.1", "libz.so.1"]

Package = dict[str, Any]


def run(*command: str | Path, **environment: str) -> None:
    subprocess.run(command, check=True, env=os.environ | environment)


def run_module(*command: str | Path, **environment: str) -> None:
    run(sys.executable, "-m", *command, **environment)


def unpacked(wheel: Path, folder: Path) -> Path:
    run_module("wheel", "unpack", "--dest", folder, wheel)
    (tree,) = folder.iterdir()
    return tree


def packed(tree: Path, folder: Path) -> Path:
    folder.mkdir(parents=True)
    run_module("wheel", "pack", "--dest-dir", folder, tree)
    (wheel,) = folder.iterdir()
    return wheel


def fetch_xgboost(folder: Path) -> Path:
    """The folder of XGBoost's own manylinux build, as conda-forge's needs a new libstdc++."""
    run_module("pip", "install", "--quiet", "--no-deps", "--target", folder, "xgboost-cpu>=3,<4")
    library = (folder / "xgboost/lib/libxgboost.so").rename(folder / "libxgboost.so.3")
    # It then shares our OpenMP library, and brings no second one.
    for openmp in folder.glob("*.libs/libgomp*"):
        run("patchelf", "--replace-needed", openmp.name, "libgomp.so.1", library)
    run("patchelf", "--remove-rpath", library)
    return library.parent


def prepare_for_repair(library: Path) -> None:
    run("patchelf", "--remove-rpath", library)
    for name in EXPECTED_OF_THE_SYSTEM:
        run("patchelf", "--replace-needed", name, (PREFIX / "lib" / name).resolve().name, library)


def package_of(bundled: Path, packages: list[Package]) -> Package:
    """auditwheel has put a hash in the name: libz-1a2b3c4d.so.1.3 was libz.so.1.3."""
    stem, rest = bundled.name.split(".", 1)
    original = f"lib/{stem.rsplit('-', 1)[0]}.{rest}"
    (package,) = (package for package in packages if original in package["files"])
    return package


def licence_files(package: Package) -> list[Path]:
    about = Path(package["extracted_package_dir"]) / "info/licenses"
    installed = [PREFIX / name for name in package["files"] if name.startswith("share/licenses/")]
    return [path for path in about.rglob("*") if path.is_file()] or installed


def add_licences(tree: Path) -> None:
    packages = [json.loads(path.read_text()) for path in PREFIX.glob("conda-meta/*.json")]
    by_name = {package["name"]: package for package in packages}
    names = {package_of(path, packages)["name"] for path in tree.glob("graphad.libs/*")}
    (metadata,) = tree.glob("*.dist-info")
    folder = metadata / "licenses/bundled"
    folder.mkdir(parents=True)
    for name in names.union(COMPILED_IN):
        terms = [f"{name} is under these terms: {by_name[name]['license']}"]
        terms += [path.read_text(errors="replace") for path in licence_files(by_name[name])]
        (folder / f"{name}.txt").write_text("\n\n".join(terms) + "\n")

    # GCC's run-time libraries bring only their exception. The linker's package has the licences.
    (linker,) = (package for package in packages if package["name"].startswith("ld_impl_"))
    texts = {path.name: path for path in licence_files(linker)}
    shutil.copy(texts["COPYING3"], folder / "GPL-3.txt")
    shutil.copy(texts["COPYING3.LIB"], folder / "LGPL-3.txt")


def bundle(wheel: Path, destination: Path, scratch: Path) -> None:
    tree = unpacked(wheel, scratch / "plain")
    for library in tree.rglob("*.so"):
        prepare_for_repair(library)
    run_module(
        "auditwheel",
        "repair",
        f"--plat=manylinux_2_28_{platform.machine()}",
        "--only-plat",
        f"--wheel-dir={scratch / 'repaired'}",
        packed(tree, scratch / "prepared"),
        LD_LIBRARY_PATH=f"{fetch_xgboost(scratch / 'xgboost')}:{PREFIX / 'lib'}",
    )
    (repaired,) = (scratch / "repaired").iterdir()
    tree = unpacked(repaired, scratch / "bundled")
    add_licences(tree)
    packed(tree, destination)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        bundle(Path(sys.argv[1]), Path(sys.argv[2]), Path(temporary))
