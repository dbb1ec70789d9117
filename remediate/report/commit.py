"""Commit messages, one for each pass."""

import re
import textwrap
from collections.abc import Sequence

from remediate.model import PASSES, Commit, FileChange, PassName, Plan
from remediate.report.changes import TITLES, Change, changes, notices
from remediate.report.words import first, inert, listed

_WHY: dict[PassName, str] = {
    "split": "A preview protects nobody if the model can run straight past it. Each of these "
    "skills now stops after its preview; the rest is in an -execute skill that only a person "
    "can start.",
    "read-only": "These skills only inspect and answer. With disallowed-tools the client refuses "
    "to edit files while they run, whatever the model decides.",
    "checkpoint": "These skills take an action that is hard to take back. Each now asks a "
    "specific question with AskUserQuestion first, and goes on only after a yes.",
    "guard": "A model can skip a checkpoint. A PreToolUse hook cannot be skipped: it asks before "
    "outward commands and refuses those that cannot be undone. Its policy follows the skills "
    "and remediate.toml.",
}
_LISTED = 50
# In a commit message these notify people, close issues or switch off CI, and nothing quotes them.
_ACTIVE = re.compile(
    r"@(?=\w)|#(?=\d)|!(?=\d)|(?<=GH)-(?=\d)|(?<=/issues)/(?=\d)|\[(?=(skip|no|ci|actions)[ _-])",
    re.I,
)


def commits_of(plan: Plan) -> list[Commit]:
    """A commit for each pass that changes something."""
    made = changes(plan)
    return [
        Commit(_message(name, [c for c in made if c.decision.pass_name == name]), edits)
        for name in PASSES
        if (edits := plan.changes_by(name))
    ]


def plain_commit(subject: str, why: str, edits: Sequence[FileChange]) -> Commit:
    """For changes that no pass of this run accounts for."""
    return Commit(_join(subject, _fill(why), _list([edit.path for edit in edits])), tuple(edits))


def _message(name: PassName, made: Sequence[Change]) -> str:
    if not made:
        return _join(TITLES[name], _fill("This completes the -execute skills just added."))
    items = []
    for change in made:
        places = [f"({item.where})" for item in change.decision.evidence[:1]]
        items.append(" ".join([f"{change.name}: {change.decision.reason}", *places]))
    seen = [f"{text} ({listed(names)})" if names else text for text, names in notices(made)]
    noticed = f"What users will notice:\n{_list(seen)}" if seen else ""
    return _join(TITLES[name], _fill(_WHY[name]), _list(items), noticed)


def _list(items: Sequence[str]) -> str:
    shown, more = first(items, _LISTED)
    return "\n".join(_fill(f"- {_defuse(item)}", "  ") for item in (*shown, more) if item)


def _defuse(text: str) -> str:
    """Full-width forms look the same to a reader, and mean nothing to a forge."""
    return _ACTIVE.sub(lambda match: chr(ord(match[0]) + 0xFEE0), inert(text))


def _fill(text: str, indent: str = "") -> str:
    return textwrap.fill(
        text, 72, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )


def _join(*paragraphs: str) -> str:
    return "\n\n".join(filter(None, paragraphs)) + "\n"
