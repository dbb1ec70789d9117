"""What would break if a skill were cut in two."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from remediate.effects.facts import Facts, Standing
from remediate.effects.ownership import Reason
from remediate.effects.repository import Repository
from remediate.effects.unattended import no_prompt_flag
from remediate.passes.split.cut import SECRET, Cut
from remediate.shell import local


def refusals(facts: Facts, cut: Cut, repository: Repository, *, is_asked: bool) -> Iterator[Reason]:
    yield from _crossings(facts, cut)
    yield from _shape(facts, cut, is_asked)
    yield from _surroundings(facts, repository)


def _crossings(facts: Facts, cut: Cut) -> Iterator[Reason]:
    reading, evidence = facts.reading, facts.skill.evidence
    line = cut.step.line
    for jump in reading.steps.jumps:
        if jump.target.line < line <= jump.line:
            yield Reason(
                f"it jumps back across the cut, to step {jump.target.label}", evidence(jump.line)
            )
            break
        if jump.line < line < jump.target.line and jump.target not in cut.tear_down:
            yield Reason(
                f"it jumps across the cut, to step {jump.target.label}", evidence(jump.line)
            )
            break
    for block in reading.outline.between(cut.steps[0].line, cut.steps[-1].end):
        text = block.text.lower()
        if block.line < line and reading.lexicon.has("held", text):
            yield Reason(
                "a lock or backup would be held between the two skills", evidence(block.line)
            )
            break
        if block.kind == "paragraph" and block.line >= line and reading.lexicon.has("loop", text):
            yield Reason("it repeats its steps", evidence(block.line))
            break
    if secret := next(filter(SECRET.search, cut.variables), None):
        yield Reason(f"the secret {secret} would have to cross the cut", evidence(line))


def _shape(facts: Facts, cut: Cut, is_asked: bool) -> Iterator[Reason]:
    skill, reading = facts.skill, facts.reading
    numbers = [[int(n) for n in re.findall(r"\d+", step.label)] for step in cut.steps]
    has_options = any(reading.lexicon.has("branch", s.title[:30]) for s in cut.steps if s.name)
    is_one_way = reading.steps.branch(reading.outline.block_at(cut.step.line)) is not None
    if has_options or is_one_way or any(a >= b for a, b in pairwise(numbers)):
        yield Reason("its steps are not one numbered sequence", skill.evidence(cut.steps[0].line))
    for action in facts.actions:
        step = reading.steps.at(action.line)
        is_earlier = action.line < cut.step.line and step not in cut.set_up
        is_elsewhere = (
            step is not None and step not in cut.steps and action.standing is Standing.LIVE
        )
        if is_elsewhere or action.at_load or (is_earlier and action.standing is Standing.LIVE):
            yield Reason("it also acts outside this procedure", action.evidence)
            break
    if is_asked:
        return
    syncs = {run.line for run in reading.runs if local.only_syncs(run.command)}
    early = (e for e in facts.edits if e.is_certain and cut.steps[0].line <= e.line < cut.step.line)
    lasting = (edit for edit in early if edit.line not in syncs)
    edited = (e.evidence for e in lasting if reading.steps.at(e.line) not in cut.set_up)
    runs = reading.runs_between(cut.steps[0].line, cut.step.line - 1)
    generated = (skill.evidence(run.line) for run in runs if local.generates(run.command))
    if change := next(chain(edited, generated), None):
        yield Reason("it changes files before the cut, so that half is no dry run", change)
    after = reading.runs_between(cut.action.line + 1, cut.steps[-1].end)
    fenced = (run for run in after if run.block.kind == "fence")
    if late := next((run for run in fenced if local.looks_like_preview(run.command)), None):
        yield Reason("it previews again after the cut", skill.evidence(late.line))
    for block in reading.outline.between(1, cut.step.line - 1):
        if reading.lexicon.has("plan_skill", block.text.lower().replace(f"/{skill.name}", "")):
            yield Reason("another skill is its dry run already", skill.evidence(block.line))
            break
    if reading.lexicon.has("mode", " ".join(skill.header.block("argument-hint"))):
        yield Reason("it has a mode flag of its own", skill.key_evidence("argument-hint"))
    elif flag := no_prompt_flag(reading):
        yield Reason("it has a mode flag of its own", skill.evidence(flag[1]))


def _surroundings(facts: Facts, repository: Repository) -> Iterator[Reason]:
    skill = facts.skill
    first_line = skill.evidence(1)
    if reason := repository.header_frozen(facts) or repository.unattended(facts):
        yield reason
    for call in (*repository.callers.of(skill.name), *repository.callers.agents(skill.name))[:1]:
        yield Reason("something else calls it, and expects the whole job", call.evidence)
    half = skill.place.execute_half
    is_taken = any(
        place.name == half.name and place.root == half.root for place in repository.places.values()
    )
    if is_taken or repository.tree.exists(half.path.removesuffix("/SKILL.md")):
        yield Reason(f"the name {half.name} is taken", first_line)
    if skill.place.link or skill.folder in (skill.root.path, repository.path):
        yield Reason("the client would not find a new skill beside it", first_line)
    if skill.header.is_set("user-invocable", False):
        yield Reason("people cannot start it by name", skill.key_evidence("user-invocable"))
