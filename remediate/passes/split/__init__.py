"""Make `x` a dry run that hands over to `x-execute`, which only the user can start.

 ## Step 3: Dry run
+**Stop here: this skill is the dry run.** … tell them to type `/x-execute` …
-## Step 4: Apply
"""

import posixpath
from functools import partial

from remediate.effects.facts import Facts
from remediate.effects.repository import Repository
from remediate.model import Decision, FileChange, Status
from remediate.passes.split.cut import Cut, find_cut
from remediate.passes.split.halves import dry_run_half, execute_half
from remediate.passes.split.refusals import refusals
from remediate.passes.wording import Wording
from remediate.skills import json_file
from remediate.skills.manifest import manifest_entries
from remediate.skills.skill import EXECUTE, Skill
from remediate.skills.tree import join


def decide(facts: Facts, repository: Repository) -> Decision:
    skill, asked = facts.skill, repository.options.splits
    decision = partial(Decision, "split", skill.path)
    half = skill.place.execute_half
    other = repository.facts(half.path) if half.path in repository.places else None
    if skill.name.endswith(EXECUTE) or (other and other.skill.is_execute_half):
        is_split = skill.is_execute_half or other is not None
        if is_split:
            return decision(
                Status.PROTECTED, "it is one half of a dry run and a user-only real run"
            )
        return decision(Status.NOTHING, "it is a real run already")
    request = next((name for name in asked if skill.place.answers_to(name)), None)
    cut = find_cut(facts, is_asked=request is not None, label=asked[request] if request else None)
    if not isinstance(cut, Cut):
        advice = f"Name the first step to move, as in `--split {skill.name}:4`."
        return (
            decision(Status.MANUAL, cut, (), advice) if request else decision(Status.NOTHING, cut)
        )
    if reasons := list(refusals(facts, cut, repository, is_asked=request is not None)):
        why = "; ".join(reason.why for reason in reasons)
        advice = "Keep it whole behind a checkpoint, or change that and run again."
        return decision(Status.MANUAL, why, tuple(reason.evidence for reason in reasons), advice)

    say, tree = Wording(skill, repository.config), repository.tree
    edits = (
        tree.edit(skill.path, dry_run_half(facts, cut, say)),
        tree.edit(half.path, execute_half(facts, cut, say, tree)),
        *_manifest_edits(skill, repository),
    )
    if outside := [edit.path for edit in edits if not repository.may_write(edit.path)]:
        reason = f"the split also changes {outside[0]}, which is outside the given path"
        return decision(Status.MANUAL, reason, (), "Run remediate on the whole repository.")
    evidence = (*map(skill.evidence, cut.preview), cut.action.evidence)
    notice = (
        f"/{skill.command_name} stops before step {cut.step.label};"
        f" people type /{skill.command_name}{EXECUTE} to go ahead."
    )
    reason = "a preview is followed by an action that is hard to undo"
    return decision(
        Status.CHANGED, reason if cut.preview else "it was asked for", evidence, "", notice, edits
    )


def _manifest_edits(skill: Skill, repository: Repository) -> list[FileChange]:
    """A manifest that lists this skill lists its new half too, spelled the same way."""
    tree, edits = repository.tree, []
    key = "commands" if skill.is_command else "skills"
    name = posixpath.basename(skill.path)[:-3] if skill.is_command else skill.name
    its_paths = (skill.path, "" if skill.is_command else skill.folder)
    for path in repository.finder.manifests:
        text = before = tree.read(path) or ""
        for entry in manifest_entries(tree, path):
            for listed in entry.paths(key):
                if join(entry.home, listed) in its_paths:
                    head, _, tail = listed.rpartition(name)
                    half = head + name + EXECUTE + tail
                    text = json_file.append_item(text, (*entry.keys, key), half)
        edits += [tree.edit(path, text)] if text != before else []
    return edits
