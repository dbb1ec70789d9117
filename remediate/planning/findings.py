"""What is wrong with a skill's files, and is for its owner to mend."""

from collections.abc import Iterator

from remediate.effects.facts import Facts, Standing
from remediate.effects.repository import Repository
from remediate.effects.survey import is_certain_edit
from remediate.model import Evidence, Finding
from remediate.skills.outline import TAKE_OVER
from remediate.skills.skill import EXECUTE
from remediate.skills.tree import is_within


def file_findings(facts: Facts, repository: Repository) -> Iterator[Finding]:
    skill = facts.skill
    if not skill.is_command and not skill.path.endswith("SKILL.md"):
        message = "the file's name is not in capitals, so the client does not load it on Linux"
        yield Finding("file-name", message, skill.evidence(1), "Rename it to SKILL.md.")
    if skill.header.problem:
        advice = "Repair it by hand, and check any `allowed-tools` that then takes effect."
        yield Finding("header-ignored", skill.header.problem, skill.evidence(1), advice)
    if line := _blocked_step(facts):
        message = "a step saves a file, which its `disallowed-tools` does not let it do"
        advice = "Take Edit and Write out of that list, or move the step to another skill."
        yield Finding("lock-blocks-step", message, skill.evidence(line), advice)
    if name := _missing_half(facts, repository):
        message = f"it is one half of a split, and {name} is not there"
        advice = f"Restore {name}, or make this skill whole again."
        yield Finding("half-missing", message, skill.evidence(1), advice)
    if skill.is_dry_run:
        for action in facts.actions:
            if action.standing is Standing.LIVE:
                message = f"the dry run has an action of its own: {action.kind}"
                advice = f"Move it to {skill.place.execute_half.name}."
                yield Finding("dry-run-acts", message, action.evidence, advice, "high")


def outside_links(repository: Repository) -> Iterator[Finding]:
    for link in repository.finder.outside:
        if any(is_within(link, target) for target in repository.scope.targets):
            message = "this link leads out of the repository or nowhere, so it was not followed"
            advice = "Run remediate on the place that it leads to."
            yield Finding("outside-link", message, Evidence(link, 1, ""), advice, "note")


def _blocked_step(facts: Facts) -> int:
    """The line at which a locked skill is told to save a file, or 0."""
    if not (facts.edits and facts.skill.is_locked):
        return 0
    saves = (order for order in facts.reading.orders if order.effect == "save")
    return next((order.line for order in saves if is_certain_edit(facts.reading, order)), 0)


def _missing_half(facts: Facts, repository: Repository) -> str:
    skill, half = facts.skill, facts.skill.place.execute_half
    if skill.is_dry_run and half.name in skill.text:
        return "" if half.path in repository.places else half.name
    if TAKE_OVER in skill.text and skill.is_execute_half:
        halves = (place.execute_half.path for place in repository.places.values())
        return "" if skill.path in halves else skill.name.removesuffix(EXECUTE)
    return ""
