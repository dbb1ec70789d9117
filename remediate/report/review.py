"""A plan as a reviewer reads it: each change with its reasons, then what was not fixed."""

import posixpath
from collections import Counter
from collections.abc import Sequence

from remediate.model import Evidence, FileChange, Layer, Plan
from remediate.planning.diff import NO_NEWLINE, hunks
from remediate.report.alerts import Alert, not_fixed, unenforced
from remediate.report.changes import Change, changes
from remediate.report.layers import action_totals
from remediate.report.screen import Screen
from remediate.report.words import EVIDENCE_SHOWN, count, excerpt, first, visible

_SIGN_STYLES = {"+": "green", "-": "red", " ": ""}
_SEVERITY_STYLES = {"high": "red bold", "warning": "yellow", "note": "cyan"}


def show_review(screen: Screen, plan: Plan, *, diffs: bool, copies: bool = False) -> None:
    for change in changes(plan):
        show_change(screen, change)
        if diffs:
            show_edits(screen, change.edits, copies=copies)
    show_alerts(screen, "Not fixed", not_fixed(plan))
    show_unenforced(screen, plan)


def show_change(screen: Screen, change: Change, place: str = "") -> None:
    decision = change.decision
    screen.line()
    screen.line((place, "dim"), (decision.pass_name, "magenta bold"), "  ", (change.name, "bold"))
    show_field(screen, "why", decision.reason)
    show_evidence(screen, decision.evidence)
    show_field(screen, "layer", change.layers)
    show_field(screen, "users see", decision.notice)


def show_edits(screen: Screen, edits: Sequence[FileChange], *, copies: bool) -> None:
    folded = [] if copies else [edit for edit in edits if edit.copied]
    for edit in edits:
        if copies or not edit.copied:
            _show_edit(screen, edit)
    if folded:
        folder = posixpath.commonpath([posixpath.dirname(edit.path) for edit in folded])
        verb = "removed from" if all(edit.after is None for edit in folded) else "copied to"
        screen.line()
        text = (
            f"{count(len(folded), 'file')} of the guard {verb} {folder}/ (--show-guard shows them)"
        )
        screen.hang("  ", text, "dim")


def show_field(screen: Screen, name: str, text: str, style: str = "") -> None:
    if text:
        screen.hang((f"  {name:<11}", "dim"), text, style)


def show_evidence(
    screen: Screen, evidence: Sequence[Evidence], limit: int = EVIDENCE_SHOWN
) -> None:
    shown, more = first(evidence, limit)
    for index, item in enumerate(shown):
        show_field(screen, "" if index else "evidence", item.where, "cyan")
        show_field(screen, "", excerpt(item.text))
    show_field(screen, "", more, "dim")


def show_alerts(screen: Screen, title: str, found: Sequence[Alert]) -> None:
    if found:
        screen.heading(f"{title} ({len(found):,})")
    for alert in found:
        serious = " (high)" if alert.severity == "high" else ""
        screen.line()
        check = (f"{alert.check}{serious}", _SEVERITY_STYLES[alert.severity])
        screen.line(check, "  ", (alert.name, "bold"))
        show_field(screen, "why", alert.message)
        show_evidence(screen, alert.all_evidence)
        show_field(screen, "to do", alert.advice)


def show_unenforced(screen: Screen, plan: Plan) -> None:
    if found := unenforced(plan):
        screen.heading(
            f"No layer 3{', even after the diff' if plan.changes else ''} ({len(found):,})"
        )
    for alert in found:
        screen.line("  ", (alert.name, "bold"), "  ", (alert.evidence.where, "cyan"))
        screen.hang("    ", excerpt(alert.evidence.text))
        screen.hang("    ", alert.message, "dim")


def show_summary(screen: Screen, plan: Plan) -> None:
    made = Counter(change.decision.pass_name for change in changes(plan))
    text = f"{count(len(plan.skills), 'skill')}: "
    if made:
        by_pass = ", ".join(f"{number:,} {name}" for name, number in made.items())
        text += f"{count(made.total(), 'change')} ({by_pass}) to {count(len(plan.changes), 'file')}"
    else:
        text += "nothing to change"
    left = len(not_fixed(plan))
    screen.line()
    screen.hang("", f"{text}; {left:,} left to you." if left else f"{text}.", "bold")
    now, after = action_totals(plan.skills)
    if now:
        then = f" now, {after[Layer.ENFORCED]:,} after the diff" if made else ""
        screen.line(f"Risky actions at layer 3: {now[Layer.ENFORCED]:,} of {now.total():,}{then}.")


def _show_edit(screen: Screen, edit: FileChange) -> None:
    state = " (new)" if edit.before is None else " (deleted)" if edit.after is None else ""
    screen.line()
    screen.line("  ", (f"{edit.path}{state}", "bold"))
    for hunk in hunks(edit):
        screen.line("  ", (hunk.header, "cyan"))
        for line in hunk.lines:
            sign, style = line[0], _SIGN_STYLES[line[0]]
            screen.hang((f"  {sign} ", style), visible(line), style, then=("  ┆ ", style))
            if sign != " " and not line.endswith("\n"):
                screen.line("  ", (NO_NEWLINE, "dim"))
