"""Check that pip finds a wheel of every dependency on Windows and on both kinds of Mac, so that it compiles nothing.

`pip download --platform` alone cannot tell. It judges conditions such as `sys_platform == "win32"` by this machine,
and under `--only-binary` it falls back on an old wheel where a plain install would build the newest release. So this
follows the dependencies itself, and lets pip choose freely among each one's files. It downloads about 2 GB.
"""

import argparse
import email
import re
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))
_MAC = {"sys_platform": "darwin", "platform_system": "Darwin", "os_name": "posix"}
SYSTEMS = {
    "win_amd64": {"sys_platform": "win32", "platform_system": "Windows", "os_name": "nt", "platform_machine": "AMD64"},
    "macosx_12_0_x86_64": _MAC | {"platform_machine": "x86_64"},
    "macosx_12_0_arm64": _MAC | {"platform_machine": "arm64"},
}
PYTHONS = (Path(__file__).parents[1] / ".python-version").read_text().split()
NEEDED = [
    *PROJECT["build-system"]["requires"],
    *PROJECT["project"]["dependencies"],
    *PROJECT["project"]["optional-dependencies"]["dask"],
]


def applicable(requirements, system, python, extras=()):
    """Those of the requirements that hold on that system, without their conditions."""
    facts = SYSTEMS[system] | {"python_version": python, "python_full_version": f"{python}.99"}
    for requirement in map(Requirement, requirements):
        condition, requirement.marker = requirement.marker, None
        if system == "macosx_12_0_x86_64" and requirement.name == "numba":
            continue  # It has no wheel for Intel Macs, which get it from conda-forge.
        if not condition or any(condition.evaluate(facts | {"extra": extra}) for extra in ("", *extras)):
            yield requirement


def download(requirements, system, python, folder):
    """The wheels that a plain install would take, saved in the folder. Exits if it would take a source archive."""
    wanted, asked = set(applicable(requirements, system, python)), set()
    while wanted != asked:
        asked = set(wanted)
        target = ["--platform", system, "--python-version", python, "--dest", folder, "--no-deps"]
        pip = subprocess.run(
            [sys.executable, "-m", "pip", "download", *target, *map(str, asked)], capture_output=True, text=True
        )
        names = re.findall(r"^ *(?:Saved|File was already downloaded) .*?([^/\\\n]+)$", pip.stdout, re.MULTILINE)
        if pip.returncode or not all(name.endswith(".whl") for name in names):
            sources = set(re.findall(r"[\w.-]+\.tar\.gz", pip.stdout))
            sys.exit(f"{system}, Python {python}: {'no wheel for ' + ', '.join(sources) if sources else pip.stderr}")
        wheels = {Path(folder, name) for name in names}
        for wheel in wheels:
            with zipfile.ZipFile(wheel) as archive:
                (member,) = (name for name in archive.namelist() if re.fullmatch(r"[^/]+\.dist-info/METADATA", name))
                metadata = email.message_from_bytes(archive.read(member))
            same = [each for each in asked if canonicalize_name(each.name) == canonicalize_name(metadata["Name"])]
            extras = [extra for each in same for extra in each.extras]
            wanted.update(applicable(metadata.get_all("Requires-Dist", []), system, python, extras))
    return wheels


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("also", nargs="*", help="further requirements to check")
    parser.add_argument("--system", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    parser.add_argument("--python", nargs="+", default=PYTHONS)
    parser.add_argument("--keep", metavar="FOLDER", help="keep the wheels there, to install from with no network")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for system in options.system:
            for python in options.python:
                wheels = download([*NEEDED, *options.also], system, python, options.keep or scratch)
                print(f"{system}, Python {python}: {len(wheels)} wheels, and nothing to compile", flush=True)


if __name__ == "__main__":
    main()
