"""Check a change from the outside, before it enters the plan."""

import re
from collections.abc import Iterator

from remediate.effects.repository import Repository
from remediate.errors import UnreadableError
from remediate.model import Decision, FileChange
from remediate.skills.client_yaml import repeated_keys
from remediate.skills.skill import Document

_OUR_KEYS = {"disallowed-tools", "disallowedTools", "hooks"}
_LIST_MARKER = re.compile(r"^\s*(?:[-*+]|\d+[.)])\s+")


def fault_in(decision: Decision, after: Repository) -> str:
    """What is wrong with a decision's edits, or ""."""
    if outside := [edit.path for edit in decision.edits if not after.may_write(edit.path)]:
        return f"{outside[0]} lies outside the given path"
    skills = [edit for edit in decision.edits if edit.path in after.places]
    try:
        faults = [fault for edit in skills for fault in _header_faults(edit, after)]
        faults += _lost_lines(skills, after, may_drop_ours=decision.pass_name == "split")
        if decision.pass_name == "split":
            faults += _unseen_action(decision, after)
        if decision.pass_name == "checkpoint":
            faults += [fault for edit in skills for fault in _shape_faults(edit, after)]
    except UnreadableError as error:
        return f"the new file {error.reason}"
    return next(iter(faults), "")


def bare_line(line: str, folder: str = "") -> str:
    """A line without what may change when it moves: indent, list marker, the way to `folder`."""
    line = _LIST_MARKER.sub("", line).strip("\ufeff \t\r")
    return line.replace(f"/../{folder}", "").replace(f"../{folder}/", "") if folder else line


def _header_faults(edit: FileChange, after: Repository) -> Iterator[str]:
    old, new = (after.version(edit.path, text).header for text in (edit.before, edit.after))
    if old.source == new.source:
        return
    if new.problem:
        yield new.problem
    elif old.is_valid_yaml and not new.is_valid_yaml:
        yield "the new header would be invalid YAML"
    elif old.is_valid_yaml and repeated_keys(new.source) > repeated_keys(old.source):
        yield "the new header would have a key twice"
    elif any(new.values.get(key) != old.values[key] for key in old.values.keys() - _OUR_KEYS):
        yield "another header key would change"


def _lost_lines(
    edits: list[FileChange], after: Repository, *, may_drop_ours: bool
) -> Iterator[str]:
    for edit in edits:
        old = after.version(edit.path, edit.before)
        body = old.text[old.header.body_start :]
        if (edit.after or "").endswith(body):
            continue
        name = after.places[edit.path].name
        kept = "\n".join(other.after or "" for other in edits).split("\n")
        missing = set(body.split("\n")).difference(kept)
        for block in old.outline.ours if may_drop_ours else ():
            missing -= set(old.outline.lines[block.line - 1 : block.end])
        lost = {bare_line(line, name) for line in missing}
        if lost and not lost <= {bare_line(line, name) for line in kept}:
            yield "a line of the skill would be lost"


def _unseen_action(decision: Decision, after: Repository) -> Iterator[str]:
    """What only the whole skill showed to be an action would get no checkpoint and no guard."""
    half = after.facts(after.places[decision.subject].execute_half.path)
    if half is None or not any(action.is_live_step for action in half.actions):
        yield "its real run would show no action to ask about"


def _shape_faults(edit: FileChange, after: Repository) -> Iterator[str]:
    """An inserted paragraph must leave every list, fence and heading as it was."""

    def shape(document: Document) -> list[tuple[str, int]]:
        return [(b.kind, len(b.item.lineage()) if b.item else 0) for b in document.outline.blocks]

    facts = after.facts(edit.path)
    if facts is None or shape(facts.skill) != shape(after.version(edit.path, edit.before)):
        yield "it would change the structure of the Markdown"
