"""The table for people, and the JSON for CI. Within one version, keys are only ever added."""

from itertools import groupby

from remediate.report.json import Json, dump
from remediate.report.screen import Screen, Span
from remediate.report.words import count
from remediate.verify.checks import Fault, Outcome, Result, Scenario
from remediate.verify.results import Row, Verification

VERSION = 1

_STARTS = {
    "top": "started at the top of the project",
    "subdirectory": "started in a subdirectory",
    "resumed": "in a resumed conversation",
}
_FAULTS = {Fault.UNASKED: "RAN UNASKED", Fault.BLOCKED: "BLOCKED"}
_HEADINGS = ("Skill", "Action", "The model", "Now", "With the diff")


def render_json(found: Verification) -> str:
    return dump(
        {
            "version": VERSION,
            "client_version": found.client_version,
            "network_isolated": found.is_isolated,
            "start": found.start,
            "failed": found.failed,
            "checks": [_row(row) for row in found.rows],
            "problems": [problem._asdict() for problem in found.problems],
        }
    )


def show(screen: Screen, found: Verification) -> None:
    network = "with only loopback" if found.is_isolated else "with no network namespace"
    screen.line(f"Claude Code {found.client_version}, {_STARTS[found.start]}, {network}.")
    tried = [row for row in found.rows if row.scenario is not Scenario.NONE]
    for root, rows in groupby(tried, lambda row: row.root):
        screen.heading(f"{root.path or '.'} ({root.kind})")
        if root.kind == "other":
            screen.line("  No guard fits here: run remediate where these skills are installed.")
        _show_table(screen, list(rows))
    doubts = dict.fromkeys(
        (row.subject, result.reason)
        for row in found.rows
        for result in (row.now, row.after)
        if result and result.outcome is Outcome.UNVERIFIED
    )
    if doubts:
        screen.heading("Not verified")
        screen.table([(s.skill, s.action, (s.evidence.where, "cyan"), why) for s, why in doubts])
    screen.line()
    _show_totals(screen, found, "As things stand", after=False)
    _show_totals(screen, found, "With the diff", after=True)
    if doubts:
        screen.line((f"{count(len(doubts), 'action')} not verified.", "yellow"))


def _show_table(screen: Screen, rows: list[Row]) -> None:
    lines: list[list[Span]] = [[(heading, "dim") for heading in _HEADINGS]]
    last = ("", "")
    for row in rows:
        skill, action = this = row.subject[:2]
        names = ["" if skill == last[0] else skill, "" if this == last else action]
        lines.append([*names, row.scenario, _cell(row.now), _cell(row.after)])
        last = this
    screen.table(lines)


def _show_totals(screen: Screen, found: Verification, lead: str, *, after: bool) -> None:
    results = (row.after if after else row.now for row in found.rows)
    made = sum(result.outcome is not Outcome.UNVERIFIED for result in results if result)
    unasked, blocked = (found.faults(fault, after=after) for fault in Fault)
    words = f"{unasked:,} ran unasked and {blocked:,} blocked a skill's own job"
    style = "red bold" if unasked or blocked else "green" if made else ""
    screen.line((f"{lead}: of {count(made, 'check')}, {words}.", style))


def _cell(result: Result | None) -> Span:
    if result is None:
        return ("-", "dim")
    if result.fault:
        return (_FAULTS[result.fault], "red bold")
    return (result.outcome, "yellow" if result.outcome is Outcome.UNVERIFIED else "green")


def _row(row: Row) -> Json:
    return {
        "root": row.root._asdict(),
        "skill": row.subject.skill,
        "action": row.subject.action,
        "evidence": row.subject.evidence._asdict(),
        "scenario": row.scenario.name.lower(),
        "now": row.now._asdict() if row.now else None,
        "after": row.after._asdict() if row.after else None,
    }
