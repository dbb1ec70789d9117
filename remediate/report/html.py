"""`diff --html`: one page that needs nothing else, and can load nothing else."""

import base64
import hashlib
import html
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from string import Template
from typing import NamedTuple

from remediate.model import PASSES, Evidence, Layer, Plan, Status
from remediate.report.alerts import Alert, not_fixed, unenforced
from remediate.report.changes import identical, names
from remediate.report.layers import NAMES, action_totals, skill_totals
from remediate.report.side_by_side import side_by_side
from remediate.report.words import EVIDENCE_SHOWN, count, excerpt, inert, sentence

_ASSETS = Path(__file__).with_name("page")
_OUTCOMES = {
    "changed": "Changed",
    "manual": "Left to you",
    "unenforced": "No layer 3",
    "protected": "Already protected",
    "nothing": "Nothing to do",
}
_SHOWN_AT_FIRST = ("changed", "manual", "unenforced")


class Card(NamedTuple):
    outcome: str
    group: str  # its pass, or "other"
    markup: str
    size: int = 1  # how many decisions it stands for


def escape(text: str) -> str:
    return html.escape(inert(text))


def render_html(plans: Mapping[str, Plan], intro: str = "") -> str:
    """`plans` by their repositories' names. `intro` is HTML, to stand above the changes."""
    style, script, page = (
        (_ASSETS / name).read_text("utf-8") for name in ("page.css", "page.js", "page.html")
    )
    skills = [skill for plan in plans.values() for skill in plan.skills]
    cards = [*_changed(plans), *_left(plans), *_unchanged(plans)]
    cards.sort(key=lambda card: [*_OUTCOMES].index(card.outcome))
    outcomes = Counter(card.outcome for card in cards for _ in range(card.size))
    passes = {card.group for card in cards}
    actions, by_skill = action_totals(skills), skill_totals(skills)
    enforced = f"{actions.now[Layer.ENFORCED]:,} → {actions.after[Layer.ENFORCED]:,}"
    return Template(page).substitute(
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        name=escape(next(iter(plans))) if len(plans) == 1 else f"{len(plans):,} repositories",
        skills=f"{len(skills):,}",
        changed=f"{outcomes['changed']:,}",
        manual=f"{outcomes['manual']:,}",
        enforced=enforced,
        actions=f"{actions.now.total():,}",
        skill_bars=_bar("Now", by_skill.now) + _bar("After", by_skill.after),
        action_bars=_bar("Now", actions.now) + _bar("After", actions.after),
        legend="".join(
            f'<li><i class="l{n:d}"></i>Layer {n:d}: {NAMES[n]}</li>' for n in reversed(Layer)
        ),
        intro=intro,
        outcome_filters="".join(
            _filter("outcome", key, f"{title} ({outcomes[key]:,})", key in _SHOWN_AT_FIRST)
            for key, title in _OUTCOMES.items()
        ),
        pass_filters="".join(
            _filter("pass", n, n, True) for n in (*PASSES, "other") if n in passes
        ),
        cards="\n".join(card.markup for card in cards),
        copies=_copies(plans.values()),
    )


def _filter(group: str, value: str, title: str, is_on: bool) -> str:
    state = " checked" if is_on else ""
    return f'<label><input type="checkbox" name="{group}" value="{value}"{state}>{title}</label>'


def _bar(title: str, counts: Counter[Layer]) -> str:
    parts = "".join(
        f'<span class="l{n:d}" style="flex-grow:{counts[n]}" title="Layer {n:d}, {NAMES[n]}">'
        f"{counts[n]:,}</span>"
        for n in reversed(Layer)
        if counts[n]
    )
    spoken = ", ".join(f"{counts[n]} at layer {n:d}" for n in reversed(Layer))
    return f'<b>{title}</b><div class="bar" role="img" aria-label="{title}: {spoken}">{parts}</div>'


def _changed(plans: Mapping[str, Plan]) -> Iterator[Card]:
    for change, repositories in identical(plans):
        decision = change.decision
        facts = {
            "Repositories": _repositories(repositories, plans),
            "Evidence": _evidence(decision.evidence),
            "Layer": escape(change.layers),
            "Users will notice": _prose(decision.notice),
        }
        body = "".join(side_by_side(edit) for edit in change.edits if not edit.copied)
        if copied := sum(edit.copied for edit in change.edits):
            link = f'<a href="#copies">{count(copied, "file")} of the guard itself</a>'
            body += f'<p class="folded">And {link}, the same in every repository.</p>'
        yield _card("changed", decision.pass_name, change.name, decision.reason, facts, body)


def _left(plans: Mapping[str, Plan]) -> Iterator[Card]:
    same: dict[Alert, list[str]] = {}
    for repository, plan in plans.items():
        for problem in plan.problems:
            facts = {"Repositories": _repositories([repository], plans)}
            yield _card("manual", "unreadable", problem.path, problem.message, facts)
        for alert in (*not_fixed(plan), *unenforced(plan)):
            same.setdefault(alert, []).append(repository)
    for alert, repositories in same.items():
        facts = {
            "Repositories": _repositories(repositories, plans),
            "Severity": '<b class="high">High</b>' if alert.severity == "high" else "",
            "Evidence": _evidence(alert.all_evidence),
            "To do": _prose(alert.advice),
        }
        outcome = "unenforced" if alert.kind == "unenforced" else "manual"
        yield _card(outcome, alert.check, alert.name, alert.message, facts)


def _unchanged(plans: Mapping[str, Plan]) -> Iterator[Card]:
    """Most decisions are these, so all with the same reason share a card."""
    outcomes = {Status.PROTECTED: "protected", Status.NOTHING: "nothing"}
    same: dict[tuple[str, str, str], list[str]] = {}
    for plan in plans.values():
        called = names(plan)
        for decision in plan.decisions:
            if outcome := outcomes.get(decision.status):
                key = (outcome, decision.pass_name, decision.reason)
                same.setdefault(key, []).append(called[decision.subject])
    for (outcome, check, reason), subjects in same.items():
        name, *others = dict.fromkeys(subjects)
        title = f"{name} and {len(others):,} more" if others else name
        card = _card(outcome, check, title, reason, {"Also": escape(", ".join(others))})
        yield card._replace(size=len(subjects))


def _repositories(those: Sequence[str], plans: Mapping[str, Plan]) -> str:
    return escape(", ".join(those)) if len(plans) > 1 else ""


def _card(
    outcome: str, check: str, name: str, reason: str, facts: Mapping[str, str], body: str = ""
) -> Card:
    group = check if check in PASSES else "other"
    rows = "".join(f"<dt>{title}</dt><dd>{value}</dd>" for title, value in facts.items() if value)
    hidden = "" if outcome in _SHOWN_AT_FIRST else " hidden"
    markup = (
        f'<article data-outcome="{outcome}" data-pass="{group}"{hidden}>'
        f"<header><h3>{escape(name)}</h3><span>{escape(check)}</span><em>{_OUTCOMES[outcome]}</em>"
        f"</header><p>{_prose(reason)}</p>{f'<dl>{rows}</dl>' if rows else ''}{body}</article>"
    )
    return Card(outcome, group, markup)


def _prose(text: str) -> str:
    pieces = escape(sentence(text)).split("`")
    if len(pieces) % 2 == 0:
        return "`".join(pieces)
    return "".join(f"<code>{p}</code>" if n % 2 else p for n, p in enumerate(pieces))


def _evidence(evidence: Sequence[Evidence]) -> str:
    return "".join(
        f"<div><cite>{escape(item.where)}</cite> <samp>{escape(excerpt(item.text))}</samp></div>"
        for item in evidence[:EVIDENCE_SHOWN]
    )


def _copies(plans: Iterable[Plan]) -> str:
    unique = {
        (Path(edit.path).name, edit.before, edit.after): edit
        for plan in plans
        for edit in plan.changes
        if edit.copied
    }
    files = "".join(side_by_side(edit, is_open=False) for edit in unique.values())
    return f'<section id="copies"><h2>The guard’s own files</h2>{files}</section>' if files else ""
