"""Starting a process for work that would slow the server's own."""

import os
import subprocess
import sys
from contextlib import suppress
from typing import Any


def start(module: str) -> "subprocess.Popen[bytes]":
    """Pages come first for the processor. In a group of its own, it does not hear Ctrl-C."""
    command = [sys.executable, "-P", "-m", module]
    options: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    options["env"] = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.BELOW_NORMAL_PRIORITY_CLASS
        return subprocess.Popen(command, creationflags=flags, **options)
    process = subprocess.Popen(command, process_group=0, **options)
    with suppress(OSError):
        os.setpriority(os.PRIO_PROCESS, process.pid, 10)
    return process
