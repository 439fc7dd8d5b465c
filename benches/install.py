"""Builds qsolve and the baseline, and installs the peers, all under target/ where it can."""

import os
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path

BENCHES = Path(__file__).resolve().parent
TARGET = BENCHES.parent / "target"
WORK = TARGET / "race"
RELEASE_BINARY = TARGET / "release" / "qsolve"
BITMASK = WORK / "bitmask"
PYTHON = WORK / "venv" / "bin" / "python"


def call(*command: str | Path) -> None:
    """Standard output is kept for the table."""
    if subprocess.run(command, stdout=sys.stderr, cwd=BENCHES.parent, check=False).returncode:
        sys.exit(f"error: this failed: {' '.join(map(str, command))}")


def debian_package(name: str) -> None:
    """Installs a package whose program has the same name."""
    if shutil.which(name):
        return
    if not shutil.which("apt-get"):
        sys.exit(f"error: install {name} first")
    sudo = ["sudo"] if os.geteuid() else []
    call(*sudo, "apt-get", "update", "-q")
    call(*sudo, "apt-get", "install", "-qy", "--no-install-recommends", name)


def python_peers() -> None:
    wanted, installed = BENCHES / "requirements.txt", WORK / "venv" / "requirements.txt"
    if installed.exists() and installed.read_text() == wanted.read_text():
        return
    call(sys.executable, "-m", "venv", WORK / "venv")
    call(PYTHON, "-m", "pip", "install", "--quiet", "--requirement", wanted)
    # xcover compiles itself on its first use, which no race should pay for.
    warm_up = "import xcover; list(xcover.covers([['a'], ['b'], ['a', 'b'], ['a'], ['b']]))"
    call(PYTHON, "-W", "ignore", "-c", warm_up)
    shutil.copy(wanted, installed)


def prepare(commands: list[list[str]], build: bool) -> None:
    """Provides the programs that these commands start."""
    programs = {command[0] for command in commands}
    debian_package("time")
    if build:
        call("cargo", "build", "--release", "--quiet", "--target-dir", TARGET)
    if str(BITMASK) in programs:
        call("cc", "-O3", "-march=native", BENCHES / "bitmask.c", "-o", BITMASK)
    if str(PYTHON) in programs:
        python_peers()
    if "minizinc" in programs:
        debian_package("minizinc")


def machine() -> str:
    details = Path("/proc/cpuinfo")
    model = details.exists() and re.search(r"model name\s*: (.*)", details.read_text())
    return f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores"
