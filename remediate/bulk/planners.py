"""The processes, one a core, that do the planning."""

import multiprocessing
import os
import queue
import signal
import threading
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

from remediate.bulk.record import Record
from remediate.bulk.snapshot import Files
from remediate.bulk.worker import plan_files, watch_reads
from remediate.bulk.workspace import Workspace
from remediate.errors import RemediateError

_MAX_PLANNERS = 6  # each holds up to 60 MB


class Planners:
    """Each has a pool of its own, so that one that dies fails one repository only."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._submitting = threading.Lock()
        self._started: set[ProcessPoolExecutor] = set()
        self._idle: queue.LifoQueue[ProcessPoolExecutor | None] = queue.LifoQueue()
        for _ in range(min(os.cpu_count() or 1, _MAX_PLANNERS)):
            self._idle.put(None)

    def plan(self, record: Record, files: Files) -> Record:
        pool = self._idle.get()
        try:
            with self._submitting:
                pool = pool or ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start)
                self._started.add(pool)
                planned = pool.submit(plan_files, self._workspace, record, files)
            return planned.result()
        except BrokenExecutor:
            pool = None
            raise RemediateError("planning was killed, perhaps for memory; run again") from None
        finally:
            self._idle.put(pool)

    def close(self) -> None:
        """Stop the idle processes. Left to the interpreter's exit, that can race and hang."""
        for pool in [self._idle.get() for _ in range(self._idle.qsize())]:
            if pool:
                pool.shutdown()
            self._idle.put(None)

    def abandon(self) -> None:
        """Stop the busy ones too. Threads outlive an interrupt, and may not start another."""
        self._submitting.acquire()
        for pool in self._started:
            pool.shutdown()


def _start() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    watch_reads()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
