"""`diff --html`: one page that needs nothing else, and can load nothing else."""

import base64
import hashlib
import html
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, zip_longest
from pathlib import Path
from string import Template

from remediate.model import PASSES, Evidence, FileChange, Layer, Plan, Status
from remediate.planning.diff import Hunk, hunks
from remediate.report.alerts import Alert, not_fixed, unenforced
from remediate.report.changes import Change, changes, names
from remediate.report.layers import NAMES, action_totals, skill_totals
from remediate.report.words import count, excerpt, inert, sentence, visible

_ASSETS = Path(__file__).with_name("page")
_OUTCOMES = {
    "changed": "Changed",
    "manual": "Left to you",
    "unenforced": "No layer 3",
    "protected": "Already protected",
    "nothing": "Nothing to do",
}
_SHOWN_AT_FIRST = ("changed", "manual", "unenforced")

Card = tuple[str, str, str]  # its outcome, its pass, its HTML


def escape(text: str) -> str:
    return html.escape(inert(text))


def render_html(plans: Mapping[str, Plan], intro: str = "") -> str:
    """`plans` by their repositories' names. `intro` is HTML, to stand above the changes."""
    style, script, page = (
        (_ASSETS / name).read_text("utf-8") for name in ("page.css", "page.js", "page.html")
    )
    skills = [skill for plan in plans.values() for skill in plan.skills]
    cards = [*_changed(plans), *_others(plans)]
    outcomes, passes = Counter(card[0] for card in cards), Counter(card[1] for card in cards)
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
        legend="".join(f'<li><i class="l{n:d}"></i>{n:d} {NAMES[n]}</li>' for n in reversed(Layer)),
        intro=intro,
        outcome_filters="".join(
            _filter("outcome", key, f"{title} <b>{outcomes[key]:,}</b>", key in _SHOWN_AT_FIRST)
            for key, title in _OUTCOMES.items()
        ),
        pass_filters="".join(_filter("pass", n, n, True) for n in (*PASSES, "other") if passes[n]),
        cards="\n".join(card[2] for card in sorted(cards, key=lambda c: [*_OUTCOMES].index(c[0]))),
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
    """A change that is the same in several repositories is shown once."""
    same: dict[object, tuple[Change, list[str]]] = {}
    for repository, plan in plans.items():
        for change in changes(plan):
            key = (change.decision.id, change.edits)
            same.setdefault(key, (change, []))[1].append(repository)
    for change, repositories in same.values():
        decision = change.decision
        facts = {
            "Repositories": escape(", ".join(repositories)) if len(plans) > 1 else "",
            "Evidence": _evidence(decision.evidence[:3]),
            "Layer": escape(change.layers),
            "Users will notice": _prose(decision.notice),
        }
        body = "".join(_file(edit) for edit in change.edits if not edit.copied)
        if copied := sum(edit.copied for edit in change.edits):
            link = f'<a href="#copies">{count(copied, "file")} of the guard itself</a>'
            body += f'<p class="folded">And {link}, the same in every repository.</p>'
        yield _card("changed", decision.pass_name, change.name, decision.reason, facts, body)


def _others(plans: Mapping[str, Plan]) -> Iterator[Card]:
    quiet = {Status.PROTECTED: "protected", Status.NOTHING: "nothing"}
    for repository, plan in plans.items():
        prefix, called = f"{repository}: " if len(plans) > 1 else "", names(plan)
        for problem in plan.problems:
            yield _card("manual", "unreadable", prefix + problem.path, problem.message, {})
        yield from (_alert(alert, prefix) for alert in (*not_fixed(plan), *unenforced(plan)))
        for d in plan.decisions:
            if d.status in quiet:
                yield _card(quiet[d.status], d.pass_name, prefix + called[d.subject], d.reason, {})


def _alert(alert: Alert, prefix: str) -> Card:
    facts = {
        "Severity": '<b class="high">High</b>' if alert.severity == "high" else "",
        "Evidence": _evidence([alert.evidence]),
        "To do": _prose(alert.advice),
    }
    outcome = "unenforced" if alert.kind == "unenforced" else "manual"
    return _card(outcome, alert.check, prefix + alert.name, alert.message, facts)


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
    return outcome, group, markup


def _prose(text: str) -> str:
    pieces = escape(sentence(text)).split("`")
    if len(pieces) % 2 == 0:
        return "`".join(pieces)
    return "".join(f"<code>{p}</code>" if n % 2 else p for n, p in enumerate(pieces))


def _evidence(evidence: Sequence[Evidence]) -> str:
    return "".join(
        f"<div><cite>{escape(item.where)}</cite> <samp>{escape(excerpt(item.text))}</samp></div>"
        for item in evidence
    )


def _copies(plans: Iterable[Plan]) -> str:
    unique = {
        (Path(edit.path).name, edit.before, edit.after): edit
        for plan in plans
        for edit in plan.changes
        if edit.copied
    }
    files = "".join(_file(edit, is_open=False) for edit in unique.values())
    return f'<section id="copies"><h2>The guard’s own files</h2>{files}</section>' if files else ""


def _file(edit: FileChange, *, is_open: bool = True) -> str:
    found = hunks(edit)
    signs = Counter(line[0] for hunk in found for line in hunk.lines)
    state = "new" if edit.before is None else "gone" if edit.after is None else "both"
    return (
        f"<details{' open' if is_open else ''}><summary><cite>{escape(edit.path)}</cite>"
        f"<ins>+{signs['+']}</ins><del>−{signs['-']}</del></summary>"
        + "".join(f'<div class="diff {state}">{"".join(_rows(hunk))}</div>' for hunk in found)
        + "</details>"
    )


def _rows(hunk: Hunk) -> Iterator[str]:
    """Cells in pairs: the old side, then the new."""
    numbers = {"old": hunk.old_offset, "new": hunk.new_offset}

    def cell(side: str, line: str | None) -> str:
        if line is None:
            return f'<p class="{side} gap"></p>'
        numbers[side] += 1
        kind = {" ": "same", "-": "cut", "+": "add"}[line[0]]
        return f'<p class="{side} {kind}" data-n="{numbers[side]}">{html.escape(visible(line))}</p>'

    for is_same, run in groupby(hunk.lines, key=lambda line: line[0] == " "):
        lines = list(run)
        old = lines if is_same else [line for line in lines if line[0] == "-"]
        new = lines if is_same else [line for line in lines if line[0] == "+"]
        yield from (cell("old", left) + cell("new", right) for left, right in zip_longest(old, new))
