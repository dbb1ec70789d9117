"""Many plans as one review: what ranks highest first, and what repeats only once."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from remediate.bulk.record import Record
from remediate.bulk.wrappers import unknown_wrappers
from remediate.model import Layer, Plan
from remediate.report.alerts import Alert, not_fixed
from remediate.report.changes import identical
from remediate.report.html import escape, render_html
from remediate.report.layers import action_totals
from remediate.report.review import show_alerts, show_change, show_edits, show_field
from remediate.report.screen import Screen
from remediate.report.words import count, first, listed


class Table(NamedTuple):
    title: str
    header: tuple[str, ...]  # a name, then numbers
    rows: list[tuple[str, ...]]
    advice: tuple[str, ...] = ()


class Review:
    """`plans` by name, for those of `records` that have one."""

    def __init__(self, records: Sequence[Record], plans: Mapping[str, Plan]) -> None:
        self._notes = {r.name: f" ({r.note})" if r.note else "" for r in records}
        figures = {r.name: _figures(r, plans[r.name]) for r in records if r.name in plans}
        ranked = sorted(figures, key=lambda name: ([-n for n in figures[name]], name))
        self._figures = {name: figures[name] for name in ranked if any(figures[name])}
        self._plans = {name: plans[name] for name in ranked}

    def show_summary(self, screen: Screen, limit: int) -> None:
        for table in self._tables():
            shown, more = first(table.rows, limit)
            screen.heading(f"{table.title} ({len(table.rows):,})")
            header = [(title, "dim") for title in table.header]
            screen.table([header, *shown], right=range(1, len(header)))
            for line in filter(None, (more, *table.advice)):
                screen.line("  ", (line, "dim"))

    def show_changes(self, screen: Screen, *, copies: bool) -> None:
        groups = identical(self._plans)
        if groups:
            total = count(sum(len(names) for _, names in groups), "change")
            screen.heading(f"{total}, {len(groups):,} of them distinct")
        for change, names in groups:
            show_change(screen, change)
            show_field(screen, f"in {len(names):,}", listed(names), "cyan")
            show_edits(screen, change.edits, copies=copies)
        same: dict[Alert, list[str]] = defaultdict(list)
        for name, plan in self._plans.items():
            for alert in not_fixed(plan):
                same[alert].append(name)
        ranked = sorted(same, key=lambda alert: (alert.severity != "high", -len(same[alert])))
        placed = [a._replace(name=f"{a.name}, in {listed(same[a])}") for a in ranked]
        show_alerts(screen, "Not fixed", placed)

    def html(self) -> str:
        return render_html(self._plans, intro="".join(map(_html_table, self._tables())))

    def _tables(self) -> Iterator[Table]:
        if self._figures:
            yield Table(
                "Repositories, by the risky actions that become enforced",
                ("repository", "enforced", "changes", "not fixed"),
                [
                    (name + self._notes[name], *(f"{number:,}" for number in figures))
                    for name, figures in self._figures.items()
                ],
            )
        if wrappers := unknown_wrappers(self._plans):
            yield Table(
                "Commands whose effect is not known",
                ("command", "repositories", "skills"),
                [(w.pattern, f"{w.repositories:,}", f"{w.skills:,}") for w in wrappers],
                (
                    "To teach one to every repository, put it in a file and plan with --config:",
                    "[[command]]",
                    f"match = {json.dumps(wrappers[0].pattern, ensure_ascii=False)}",
                    'verdict = "ask"  # or "deny", or "pass" if it is harmless',
                ),
            )


def _figures(record: Record, plan: Plan) -> tuple[int, int, int]:
    now, after = action_totals(plan.skills)
    left = len(not_fixed(plan)) + len(plan.problems)
    return after[Layer.ENFORCED] - now[Layer.ENFORCED], record.changes, left


def _html_table(table: Table) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

    rows = row("th", table.header) + "".join(row("td", cells) for cells in table.rows)
    advice = "<br>".join(f"<code>{escape(line)}</code>" for line in table.advice[1:])
    return (
        f"<section><h2>{escape(table.title)} ({len(table.rows):,})</h2>"
        f'<div style="max-height:24rem;overflow:auto"><table>{rows}</table></div>'
        + (f"<p><br>{escape(table.advice[0])}<br>{advice}</p>" if advice else "")
        + "</section>"
    )
