"""Install the last commit in a Windows Python under Wine, and run it there.

It builds a wheel from a clean clone, and installs it with no index in a folder whose name has a space and an accent.
Then it builds from source, runs `doctor` and a default tune, and runs the tests of time limits, Ctrl-C, kills and
resuming. It needs x86-64 Linux, Wine, GNU ld and micromamba, and about 3 GB in the temporary folder.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from check_wheels import NEEDED, PYTHONS, download
from jgo.maven import MavenContext

ROOT = Path(__file__).resolve().parents[1]
PYTHON = PYTHONS[0]
TESTS = ["tests/running/test_processes.py", "tests/running/test_limits.py", "tests/search/test_orders.py"]


def run(*command, **options):
    """Runs a command, and exits if it fails. Its output goes through a pipe, as Wine's programs need."""
    print("$", *command, flush=True)
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(command, **streams, text=True, errors="replace", **options)
    print(done.stdout, end="", flush=True)
    if done.returncode:
        sys.exit(f"That ended with status {done.returncode}.")


def install():
    """Returns the folder of the Windows environment's programs."""
    run("micromamba", "create", "-qy", "-p", "./python", "--platform=win-64", "-c", "conda-forge", f"python={PYTHON}")
    # Extensions written in Rust need one function of a library that Wine 8 lacks. Wine has it under an older name.
    Path("random.def").write_text("LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    run("ld", "-m", "i386pep", "--shared", "--entry=0", "random.def", "-o", "python/bcryptprimitives.dll")
    # Wine 8 also lacks what these two call, and Python can do without them.
    Path("python/DLLs/_wmi.pyd").unlink()
    source = (copying := Path("python/Lib/shutil.py")).read_bytes()
    copying.unlink()  # It is a link to micromamba's cache.
    copying.write_bytes(source.replace(b'hasattr(_winapi, "CopyFile2")', b"False"))
    run("wine", "winecfg", "-v", "win10")
    run("wine", "python/python.exe", "-m", "venv", "José M")
    programs = Path("José M/Scripts").resolve()
    download([*NEEDED, "pytest"], "win_amd64", PYTHON, "wheels")
    run("wine", programs / "pip.exe", "install", "-q", "--no-index", "--find-links=wheels", "tetrad-oct", "pytest")
    return programs


def contents(folder):
    """The checksums of the classes in a wheel's own jar."""
    with zipfile.ZipFile(next(Path(folder).glob("tetrad_oct-*.whl"))) as wheel:
        bridge = zipfile.ZipFile(wheel.open("tetrad_oct/search/tetrad/lib/bridge.jar"))
        return [(member.filename, member.CRC) for member in bridge.infolist()]


def winner(folder):
    record = json.loads(Path(folder, "run.json").read_text(encoding="utf-8"))
    return record["best_config"], record["edges"], sorted(record["tables"]["table"]["status"])


def check(tests):
    run("git", "clone", "-q", ROOT, "clone")
    run(sys.executable, "-m", "build", "-q", "--no-isolation", "--wheel", "-o", "wheels", "clone")
    programs = install()

    maven = os.environ | {"M2_REPO": f"Z:{MavenContext().repo_cache}"}
    build = ["wheel", "-q", "--no-index", "--find-links=wheels", "--no-deps", "--wheel-dir=built", "./clone"]
    run("wine", programs / "pip.exe", *build, env=maven)
    if contents("built") != contents("wheels"):
        sys.exit("Our Java compiles to other classes on Windows.")

    command = ["wine", programs / "tetrad-oct.exe"]
    run(*command, "doctor")
    run(*command, "simulate", "--variables", "10", "-o", "données 数据.csv")
    tune = ["tune", "données 数据.csv", "--quiet", "-o"]
    run(*command, *tune, "résultat 结果")
    run(sys.executable, "-m", "tetrad_oct", *tune, "linux", env=os.environ | {"PYTHONPATH": "clone"})
    if winner("résultat 结果") != winner("linux"):
        sys.exit("The default tune has another winner than on Linux.")

    shutil.rmtree("clone/tetrad_oct")  # The tests must find only the installed package.
    run("wine", programs / "python.exe", "-m", "pytest", "-v", "--tb=short", "--disable-warnings", *tests, cwd="clone")
    print("Everything passed under Wine.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tests", nargs="*", default=TESTS, help="the tests to run")
    tests = parser.parse_args().tests
    if missing := [program for program in ("wine", "wineserver", "ld", "micromamba") if not shutil.which(program)]:
        sys.exit(f"Install {', '.join(missing)} first.")
    with tempfile.TemporaryDirectory() as place:
        os.chdir(place)
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        # NumPy needs Microsoft's C library, which comes with Python, and a crash must not wait in a debugger.
        overrides = "ucrtbase=n,b;winedbg.exe=d;mscoree=d;mshtml=d"
        os.environ.update(WINEPREFIX=f"{place}/wine", WINEDEBUG="-all", WINEDLLOVERRIDES=overrides, LC_ALL="C.UTF-8")
        try:
            check(tests)
        finally:
            subprocess.run(["wineserver", "--kill"])  # Only this prefix's programs.
            subprocess.run(["wineserver", "--wait"])


if __name__ == "__main__":
    main()
