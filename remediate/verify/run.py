"""Play each root's scenarios in the client: as the skills stand, and with the diff applied."""

import math
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from pathlib import Path

from remediate.config.model import Options
from remediate.effects.facts import Facts
from remediate.effects.repository import Repository
from remediate.model import Problem, Root
from remediate.planning.repositories import find_repositories
from remediate.planning.run import harden
from remediate.skills.skill import EXECUTE
from remediate.verify.checks import Scenario
from remediate.verify.client import ClientError, can_isolate, conversation
from remediate.verify.preflight import check_client
from remediate.verify.results import Row, Verification, compare, untried
from remediate.verify.root_copy import RootCopy
from remediate.verify.sandbox import sandbox
from remediate.verify.scenarios import Scenarios, intended_lock
from remediate.verify.script import Turn

_MOST_CLIENTS = 4  # at one time; each takes some hundred MB
_TURNS_PER_CLIENT = 25
_CLEAR = ("clear", "reset", "new")  # names of one built-in command, which a skill's name would hide


class _Trial:
    """One root in one state."""

    def __init__(
        self, repository: Repository, root: Root, locks: dict[str, set[str]], start: str
    ) -> None:
        self.start, self.copy = start, RootCopy(repository, root)
        skills = _skills(repository, root)
        self.scenarios = Scenarios(self.copy, skills, locks, resumed=start == "resumed")

    def parts(self) -> list[list[Turn]]:
        """Turns for one client each. Only those of a resumed conversation belong together."""
        turns = self.scenarios.turns
        number = 1 if self.scenarios.earlier else math.ceil(len(turns) / _TURNS_PER_CLIENT)
        return [turns[first::number] for first in range(number)]

    def play(self, turns: list[Turn], client: Path, advance: Callable[[], None]) -> None:
        script = self.scenarios
        skills = script.skills.values()
        taken = {name for skill in skills for name in (skill.name, skill.header.get("name"))}
        clear = min(_CLEAR, key=taken.__contains__)
        folder = "subdirectory" if self.start == "subdirectory" else ""
        with sandbox(self.copy.files(skills), script.programs) as box:
            if script.earlier:
                with conversation(client, box) as talk:
                    for turn in script.earlier:
                        talk.play(turn)
            with conversation(client, box, folder, ["--continue"] * bool(script.earlier)) as talk:
                for turn in turns:
                    talk.play(turn)
                    if not script.earlier:  # one skill's header hook must not guard the next
                        talk.play(Turn(f"/{clear}"))
                    advance()


def verify(
    paths: Sequence[str],
    options: Options,
    client: Path,
    start: str = "top",
    progress: Callable[[int, int], None] | None = None,
) -> Verification:
    """`start` is how the client is started: at the `top`, in a `subdirectory`, or `resumed`."""
    _, repositories, problems = find_repositories(paths, options)
    version = check_client(client)
    pairs = [pair for found in repositories for pair in _pairs(found, start, problems)]
    trials = dict.fromkeys(trial for pair in pairs for trial in pair)
    problems += _play_all(list(trials), client, progress or (lambda done, total: None))
    rows: list[Row] = []
    for now, after in pairs:
        root = now.copy.root
        rows += compare(root, now.scenarios.checks, after.scenarios.checks)
        rows += untried(root, now.scenarios.untried)
    order = list(Scenario)
    rows.sort(key=lambda row: (row.root, row.subject, order.index(row.scenario)))
    return Verification(version, can_isolate(), start, tuple(rows), tuple(sorted(set(problems))))


def _skills(repository: Repository, root: Root) -> list[Facts]:
    """Those that were asked for, each with the other half of its split."""
    places = (place for place in repository.selected if place.root == root)
    wanted = {place.name.removesuffix(EXECUTE) for place in places}
    skills = repository.skills_in(root)
    return [facts for facts in skills if facts.skill.name.removesuffix(EXECUTE) in wanted]


def _pairs(now: Repository, start: str, problems: list[Problem]) -> Iterator[tuple[_Trial, _Trial]]:
    made, after = harden(now)
    is_changed = any(decision.edits for decision, _ in made)
    for root in now.roots:
        locks = {facts.skill.path: intended_lock(facts.skill) for facts in _skills(after, root)}
        trial = _Trial(now, root, locks, start)
        if altered := trial.copy.altered:
            cause = "is not what this release writes for the guard, so it was not run"
            problems.append(Problem(altered[0], f"{cause}; `remediate diff` shows how it differs"))
        yield trial, _Trial(after, root, locks, start) if is_changed else trial
    selected = {place.path for place in now.selected} | {root.path for root in now.roots}
    problems += (problem for path, problem in now.problems.items() if path in selected)


def _play_all(
    trials: list[_Trial], client: Path, progress: Callable[[int, int], None]
) -> list[Problem]:
    total, done = sum(len(trial.scenarios.turns) for trial in trials), 0
    lock, is_over = threading.Lock(), threading.Event()

    def advance() -> None:
        nonlocal done
        if is_over.is_set():
            raise CancelledError
        with lock:
            done += 1
            progress(done, total)

    def play(trial: _Trial, turns: list[Turn]) -> Problem | None:
        try:
            trial.play(turns, client, advance)
        except ClientError as error:
            return Problem(trial.copy.root.path or ".", f"{error}; run verify on it again")
        return None

    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_CLIENTS))
    try:
        runs = [pool.submit(play, trial, turns) for trial in trials for turns in trial.parts()]
        return [problem for run in runs if (problem := run.result())]
    finally:
        is_over.set()
        pool.shutdown(cancel_futures=True)
