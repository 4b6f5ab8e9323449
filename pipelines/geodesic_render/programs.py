"""Runs FFmpeg's and Slurm's commands."""

import shutil
import subprocess
from pathlib import Path

from .errors import RenderError, last_lines


def require(name: str, advice: str) -> None:
    if not shutil.which(name):
        raise RenderError(f"{name} is not installed. {advice}")


def output_of(*command: str, stdin: bytes = b"", cwd: Path | None = None) -> str:
    result = subprocess.run(command, input=stdin, cwd=cwd, capture_output=True, check=False)
    if result.returncode:
        raise RenderError(f"{command[0]} failed: {last_lines(result.stderr) or f'status {result.returncode}'}")
    return result.stdout.decode(errors="replace")
