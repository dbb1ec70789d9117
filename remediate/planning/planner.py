"""From the user's paths to one plan: harden each repository, and merge the results."""

import gc
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from remediate.config.model import Options
from remediate.effects.repository import Repository
from remediate.model import FileChange, Plan, RootReport
from remediate.planning.reports import report
from remediate.planning.repositories import find_repositories
from remediate.planning.run import harden

_SKILLS_FOR_WORKERS = 150  # below this, starting them costs more than they save
_OBJECTS_TO_COLLECT = 30_000

Progress = Callable[[int, int], None]
_waiting: dict[int, Repository] = {}  # what forked workers inherit


def make_plan(
    paths: Sequence[str | os.PathLike[str]], options: Options, progress: Progress
) -> Plan:
    base, repositories, problems = find_repositories(paths, options)
    was_collecting = gc.isenabled()
    gc.disable()  # outlines are many small objects, all in use until their repository is done
    try:
        parts = list(_plan_each(repositories, progress))
    finally:
        if was_collecting:
            gc.enable()
    return Plan(
        base,
        tuple(sorted((s for part in parts for s in part.skills), key=lambda skill: skill.path)),
        tuple(sorted((r for part in parts for r in part.roots), key=lambda root: root.root)),
        tuple(sorted({finding for part in parts for finding in part.findings})),
        tuple(sorted({*problems, *(problem for part in parts for problem in part.problems)})),
    )


def _plan_each(repositories: list[Repository], progress: Progress) -> Iterator[Plan]:
    total, done = sum(len(repository.selected) for repository in repositories), 0
    workers = min(_cores(), len(repositories))

    def advance(skills: int) -> None:
        nonlocal done
        done += skills
        progress(done, total)

    def in_turn() -> Iterator[Plan]:
        while repositories:
            yield _plan_one(repositories.pop(), advance)

    if total < _SKILLS_FOR_WORKERS or workers < 2:
        yield from in_turn()
        return
    import multiprocessing
    import signal

    if multiprocessing.current_process().daemon:  # such a process may have no children
        yield from in_turn()
        return
    repositories.sort(key=_size, reverse=True)
    _waiting.update(enumerate(repositories))
    repositories.clear()  # so that a worker can let go of each one that it has done
    ignore_ctrl_c = (signal.SIGINT, signal.SIG_IGN)
    try:
        with multiprocessing.get_context("fork").Pool(
            workers, signal.signal, ignore_ctrl_c
        ) as pool:
            for part in pool.imap_unordered(_plan_waiting, range(len(_waiting))):
                advance(len(part.skills))
                yield replace(part, roots=tuple(map(_sharing_copies, part.roots)))
    finally:
        _waiting.clear()


def _size(repository: Repository) -> int:
    """The largest go first: they need the most memory, and no core is left waiting for one."""
    return sum(map(repository.tree.size, repository.places))


def _sharing_copies(root: RootReport) -> RootReport:
    """Each answer from a worker brings the guard's files anew, and one copy is enough."""

    def shared(edit: FileChange) -> FileChange:
        return edit._replace(after=sys.intern(edit.after)) if edit.copied and edit.after else edit

    decisions = (d._replace(edits=tuple(map(shared, d.edits))) for d in root.decisions)
    return root._replace(decisions=tuple(decisions))


def _cores() -> int:
    """How many may be used. Forking is safe only on Linux, while no thread could hold a lock."""
    if sys.platform == "linux" and threading.active_count() == 1:
        return len(os.sched_getaffinity(0))
    return 1


def _plan_waiting(index: int) -> Plan:
    return _plan_one(_waiting.pop(index), lambda skills: None)


def _plan_one(start: Repository, advance: Callable[[int], None]) -> Plan:
    if gc.get_count()[0] > _OBJECTS_TO_COLLECT:  # what the repositories before it left
        gc.collect(0)
    for place in start.selected:
        start.facts(place.path)
        advance(1)
    return report(start, harden(start))
