"""Threads wait for git and the network; processes, one a core, do the planning."""

import multiprocessing
import os
import queue
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from multiprocessing.pool import ThreadPool

from remediate.bulk.record import Record
from remediate.bulk.snapshot import Files
from remediate.bulk.worker import plan_files, watch_reads
from remediate.bulk.workspace import Workspace
from remediate.errors import RemediateError, internal_fault

Step = Callable[[Record], Record]

_MAX_PLANNERS = 6  # each holds up to 60 MB


class StepError(RemediateError):
    """A step that failed after it had got somewhere."""

    def __init__(self, message: str, reached: Record) -> None:
        super().__init__(message)
        self.reached = reached


def each(
    workspace: Workspace, records: Sequence[Record], step: Step, jobs: int
) -> Iterator[Record]:
    """Each result is saved as it comes. A failure is a result too, and stops no other."""
    stopped = threading.Event()  # what fails once the run is interrupted is no result

    def run(record: Record) -> Record:
        try:
            result = step(record._replace(error=""))
        except StepError as error:
            result = error.reached._replace(error=str(error))
        except (RemediateError, OSError) as error:
            result = record._replace(error=str(error))
        except Exception as error:
            if os.environ.get("REMEDIATE_DEBUG"):
                raise
            result = record._replace(error=internal_fault(error))
        return record if result == record or stopped.is_set() else workspace.save(result)

    with ThreadPool(jobs) as pool:  # its threads do not hold up an interrupt
        try:
            yield from pool.imap_unordered(run, records)
        finally:
            stopped.set()


class Planners:
    """Each has a pool of its own, so that one that dies fails one repository only."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._idle: queue.LifoQueue[ProcessPoolExecutor | None] = queue.LifoQueue()
        for _ in range(min(os.cpu_count() or 1, _MAX_PLANNERS)):
            self._idle.put(None)

    def plan(self, record: Record, files: Files) -> Record:
        pool = self._idle.get()
        try:
            pool = pool or ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start)
            return pool.submit(plan_files, self._workspace, record, files).result()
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


def _start() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    watch_reads()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
