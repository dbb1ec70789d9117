"""One step for many repositories at once, in threads: most of it is waiting for git."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.pool import ThreadPool

from remediate.bulk.record import Record
from remediate.bulk.workspace import Workspace
from remediate.errors import RemediateError, internal_fault

Step = Callable[[Record], Record]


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
