"""`audit --format markdown`: the description of a pull request.

Forges act on mentions, issue numbers and links everywhere but in code spans, so a skill's words
go in code spans, and no line starts with them.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from remediate.model import PASSES, Evidence, Layer, Plan, SkillReport
from remediate.report.alerts import Alert, not_fixed, unenforced
from remediate.report.changes import TITLES, Change, changes, notices
from remediate.report.layers import NAMES, action_totals, skill_totals
from remediate.report.words import EVIDENCE_SHOWN, count, excerpt, first, inert, listed

TITLE = "Harden Claude Code skills"
MAX_CHARACTERS = 60_000  # GitHub refuses a description of more than 65,536

_WORD = re.compile(r"`[^`]+`|[^\s`]+|`")
_ACTIVE = re.compile(r"[@`]|[#!%&~$^][\w\"]|://|www\.|GH-\d|:\w+:", re.I)
_MEANINGS = {
    Layer.ENFORCED: "the client refuses or asks, whatever the model does",
    Layer.CHECKPOINT: "the model is told to ask with AskUserQuestion",
    Layer.SENTENCE: "the model is told to confirm",
    Layer.NONE: "no defence",
}

Section = tuple[str, list[str]]  # a heading, and the items under it


def render_markdown(plans: Mapping[str, Plan]) -> str:
    """`plans` by their repositories' names. Lists are cut short until the whole fits a forge."""
    sections = {name: list(_sections(plan)) for name, plan in plans.items()}
    opening = list(_opening(plans))
    for limit in (1000, 100, 50, 20, 10, 3, 1):
        text = "\n".join([*opening, *_body(sections, limit)]) + "\n"
        if len(text) <= MAX_CHARACTERS:
            break
    return text


def code(text: str) -> str:
    text = inert(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text or ' '}`"


def prose(text: str) -> str:
    """Our own sentence, which may quote a skill."""

    def word(match: re.Match[str]) -> str:
        if len(match[0]) > 2 and match[0].startswith("`"):
            return match[0]
        if _ACTIVE.search(match[0]):
            return code(match[0])
        return re.sub(r"[\\*_\[\]<>|~$&]", r"\\\g<0>", match[0])

    # Two spans that touch would merge their backticks and fall open, so they are kept apart.
    pieces, end = [""], 0
    for match in _WORD.finditer(text := inert(text)):
        piece = word(match)
        touches = pieces[-1].endswith("`") and piece.startswith("`")
        pieces += (" " if match.start() > end or touches else "", piece)
        end = match.end()
    return "".join(pieces)


def _opening(plans: Mapping[str, Plan]) -> Iterator[str]:
    skills = [skill for plan in plans.values() for skill in plan.skills]
    total = sum(len(changes(plan)) for plan in plans.values())
    yield f"## {TITLE}\n"
    yield f"`remediate` read {count(len(skills), 'skill')} and " + (
        f"proposes {count(total, 'change')}, so that safety rests less on the model following "
        "its instructions."
        if total
        else "found nothing to change."
    )
    yield from _totals(skills)


def _totals(skills: Sequence[SkillReport]) -> Iterator[str]:
    actions, guarded = action_totals(skills), skill_totals(skills)
    if guarded.now:
        yield "\n| Layer | Meaning | Risky actions | Skills |\n|---|---|--:|--:|"
        for layer in reversed(Layer):
            cells = " | ".join(f"{t.now[layer]:,} → {t.after[layer]:,}" for t in (actions, guarded))
            yield f"| {layer:d}, {NAMES[layer]} | {_MEANINGS[layer]} | {cells} |"


def _sections(plan: Plan) -> Iterator[Section]:
    made = changes(plan)
    for name in PASSES:
        ours = [change for change in made if change.decision.pass_name == name]
        yield f"### {TITLES[name]} ({len(ours):,})", [*map(_change, ours)]
        yield "**What users will notice**", [_notice(*notice) for notice in notices(ours)]
    left = [f"- {code(p.path)}: {prose(p.message)}" for p in plan.problems]
    left += map(_alert, not_fixed(plan))
    yield f"### Not fixed ({len(left):,})", left
    weak = [*map(_alert, unenforced(plan))]
    yield f"### Still without layer 3 ({len(weak):,})", weak


def _body(sections: Mapping[str, list[Section]], limit: int) -> Iterator[str]:
    names, other_names = first(list(sections), limit)
    for name in names:
        if len(sections) > 1:
            yield f"\n## {code(name)}"
        for heading, items in sections[name]:
            shown, more = first(items, limit)
            if shown:
                yield from (f"\n{heading}\n", *shown)
            if more:
                yield f"- …{more}; `remediate audit` lists them all"
    if other_names:
        yield f"\n…{other_names}."


def _notice(text: str, names: Sequence[str]) -> str:
    return f"- {prose(text)}" + (f" ({listed([*map(code, names)])})" if names else "")


def _change(change: Change) -> str:
    decision = change.decision
    lines = [f"- **{code(change.name)}**: {prose(decision.reason)}"]
    lines += map(_evidence, decision.evidence[:2])
    if change.layers and decision.pass_name != "read-only":
        lines.append(f"  - Layer {change.layers}")
    return "\n".join(lines)


def _alert(alert: Alert) -> str:
    serious = ", **high**" if alert.severity == "high" else ""
    check = "" if alert.kind == "unenforced" else f" ({alert.check}{serious})"
    lines = [f"- **{code(alert.name)}**{check}: {prose(alert.message)}"]
    lines += map(_evidence, alert.all_evidence[:EVIDENCE_SHOWN])
    if alert.advice:
        lines.append(f"  - To do: {prose(alert.advice)}")
    return "\n".join(lines)


def _evidence(item: Evidence) -> str:
    return f"  - {code(item.where)}" + (f": {code(excerpt(item.text))}" if item.text else "")
