"""Watching a checkpoint file from outside."""
import re
import subprocess
import time
from pathlib import Path

from harness import TIMEOUT_SECONDS


def saved_position(file: Path) -> int:
    """The first unfinished position, or 0 if the file names none."""
    try:
        match = re.search(r"^next (\d+)", file.read_text(), re.MULTILINE)
    except FileNotFoundError:
        return 0
    return int(match[1]) if match else 0


def await_position(process: subprocess.Popen[str], file: Path, position: int) -> None:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while saved_position(file) < position:
        if process.poll() is not None or time.monotonic() > deadline:
            raise AssertionError(f"{process.args} never saved position {position} (exit {process.returncode})")
        time.sleep(0.002)
