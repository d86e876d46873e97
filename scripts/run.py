"""Installs the project in .venv if need be, then runs `example`, `test` or `lint`. It needs only Python."""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
BIN = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")

OLDEST = (3, 14)

COMMANDS = {
    "example": [["python", "scripts/example.py"]],
    "test": [["pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal"]],
    "lint": [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]],
}


def run(program: str, *arguments: str) -> None:
    # Without cached bytecode, every worker process would compile its imports anew.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    if status := subprocess.run([BIN / program, *arguments], cwd=ROOT, env=environment).returncode:
        sys.exit(status)


def is_too_old() -> bool:
    return bool(subprocess.run([BIN / "python", "-c", f"import sys; sys.exit(sys.version_info < {OLDEST})"]).returncode)


def install(extras: str) -> None:
    inputs = [ROOT / "pyproject.toml", ROOT / "java" / "build.py", *sorted((ROOT / "java").rglob("*.java"))]
    state = hashlib.sha256(b"".join(path.read_bytes() for path in inputs)).hexdigest()
    stamp = ENVIRONMENT / "installed"
    if stamp.exists() and stamp.read_text() in (state + extras, state + "[dev]"):
        return
    print("Installing into .venv; this takes a minute or two the first time.", file=sys.stderr)
    # Windows cannot overwrite a Python that is running, and some Pythons for macOS break if they are copied.
    if not shutil.which("pip", path=BIN) or is_too_old():
        venv.create(ENVIRONMENT, clear=True, with_pip=True, symlinks=os.name != "nt")
    run("python", "-m", "pip", "install", "--quiet", "--editable", f".{extras}")
    stamp.write_text(state + extras)


if __name__ == "__main__":
    if sys.version_info < OLDEST:
        sys.exit(f"This needs Python 3.14 or newer, and {sys.executable} is {sys.version.split()[0]}.")
    if len(sys.argv) < 2 or sys.argv[1] not in COMMANDS:
        sys.exit(f"Usage: python scripts/run.py {'|'.join(COMMANDS)} [arguments]")
    install("" if sys.argv[1] == "example" else "[dev]")
    for command in COMMANDS[sys.argv[1]]:
        run(*command, *sys.argv[2:])
