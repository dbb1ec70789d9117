"""Where the repositories stand, for a person or a program."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from remediate.bulk.record import Record, Stage
from remediate.report.json import dump
from remediate.report.screen import ERROR, Screen, Span
from remediate.report.words import listed

_JSON_VERSION = 1
_FIELDS = ("name", "url", "stage", "error", "note", "default_branch", "base", "changes", "branch")


def repositories(number: int) -> str:
    return f"{number:,} {'repository' if number == 1 else 'repositories'}"


def render_status(records: Sequence[Record]) -> str:
    """Within one version, keys are only ever added."""
    items = [
        {
            **{name: None if (value := getattr(record, name)) == "" else value for name in _FIELDS},
            "pull_request": record.pull_request or None,
            "unreadable": record.unreadable,
        }
        for record in records
    ]
    return dump({"version": _JSON_VERSION, "repositories": items, "totals": _totals(records)})


def show_status(screen: Screen, records: Sequence[Record]) -> None:
    rows: list[list[Span]] = []
    for record in records:
        remark = (f"error: {record.error}", "red") if record.error else (record.note, "dim")
        changes = f"{record.changes:,}" if record.changes else ""
        rows.append([record.name, record.stage, changes, (record.pull_request, "cyan"), remark])
    header = [(title, "dim") for title in ("repository", "stage", "changes", "pull request", "")]
    screen.table([header, *rows], right=range(2, 3))


def show_trouble(screen: Screen, records: Sequence[Record]) -> bool:
    """Whether there is any. To wait for a new review is also work that was not done."""
    same: dict[tuple[Span, str], list[str]] = defaultdict(list)
    for record in records:
        if record.error:
            same[ERROR, record.error].append(record.name)
        elif record.stage is Stage.MOVED:
            same[("review again: ", "yellow"), record.note].append(record.name)
    for (lead, text), names in same.items():
        screen.line(lead, f"{listed(names)}: {text}")
    return bool(same)


def show_totals(screen: Screen, records: Sequence[Record]) -> None:
    parts = ", ".join(f"{number:,} {name}" for name, number in _totals(records).items() if number)
    screen.line((f"{repositories(len(records))}{': ' if parts else ''}{parts}.", "bold"))


def _totals(records: Sequence[Record]) -> dict[str, int]:
    counts = Counter("failed" if record.error else record.stage for record in records)
    return {str(name): counts[name] for name in (*Stage, "failed")}
