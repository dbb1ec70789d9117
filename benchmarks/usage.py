"""What the processes that a benchmark starts have used."""

import os
from pathlib import Path


def children_cpu() -> float:
    """In seconds, of those that have ended."""
    times = os.times()
    return times.children_user + times.children_system


def megabytes(pid: int) -> float:
    """Of a process and all below it, with shared pages counted once. Linux only; 0 elsewhere."""
    try:
        lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
        files = list(Path(f"/proc/{pid}/task").glob("*/children"))
        children = [int(child) for file in files for child in file.read_text().split()]
    except OSError:
        return 0.0
    kibibytes = sum(int(line.split()[1]) for line in lines if line.startswith("Pss:"))
    return kibibytes * 1024 / 1e6 + sum(map(megabytes, children))
