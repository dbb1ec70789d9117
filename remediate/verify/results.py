"""What `verify` found."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from remediate.model import Problem, Root
from remediate.verify.checks import Check, Fault, Outcome, Result, Scenario, Subject


class Row(NamedTuple):
    """A result is None where the scenario does not arise, such as a dry run before the split."""

    root: Root
    subject: Subject
    scenario: Scenario
    now: Result | None
    after: Result | None


@dataclass(frozen=True)
class Verification:
    client_version: str
    is_isolated: bool
    start: str
    rows: tuple[Row, ...]
    problems: tuple[Problem, ...]

    def faults(self, fault: Fault, *, after: bool = False) -> int:
        results = (row.after if after else row.now for row in self.rows)
        return sum(result is not None and result.fault is fault for result in results)

    @property
    def failed(self) -> bool:
        blocked = self.faults(Fault.BLOCKED) or self.faults(Fault.BLOCKED, after=True)
        return bool(self.faults(Fault.UNASKED) or blocked or self.problems)


def compare(root: Root, now: list[Check], after: list[Check]) -> Iterator[Row]:
    """Lines are those of the files as they stand, wherever the diff would move them."""
    results = [_worst(now), _worst(after)]
    subjects = {check.subject[:2]: check.subject for check in reversed([*now, *after])}
    for key in results[0] | results[1]:
        before, later = (found.get(key) for found in results)
        yield Row(root, subjects[key[:2]], key[2], before, later)


def untried(root: Root, reasons: Iterable[tuple[Subject, str]]) -> Iterator[Row]:
    for subject, reason in dict.fromkeys(reasons):
        result = Result(Outcome.UNVERIFIED, reason=reason)
        yield Row(root, subject, Scenario.NONE, result, result)


def _worst(checks: list[Check]) -> dict[tuple[str, str, Scenario], Result]:
    ranked = sorted(((check.result(), check) for check in checks), key=lambda pair: pair[0].badness)
    return {(c.subject.skill, c.subject.action, c.scenario): result for result, c in ranked}
