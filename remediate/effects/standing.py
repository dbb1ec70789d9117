"""How surely an action is meant, going by its place in the text."""

from remediate.effects.facts import Standing
from remediate.effects.reading import Reading
from remediate.effects.steps import Role, headline
from remediate.skills.outline import Block


def standing_at(reading: Reading, block: Block, sentence: str) -> Standing | None:
    """None where the text only talks about the action, as rules and notes do."""
    steps, has = reading.steps, reading.lexicon.has
    role, step = steps.role(block.section), steps.at(block.line)
    if role is Role.BACKGROUND:
        return Standing.REFERENCE if block.kind == "fence" else None
    if _is_a_files_text(reading, block):
        return Standing.REFERENCE
    if role in (Role.ROLLBACK, Role.ASIDE) or _is_a_brief(reading, block):
        return Standing.ASIDE
    is_about_arguments = step is not None and has("parsing", headline(step.title))
    if is_about_arguments or (block.kind == "row" and not block.is_numbered_row):
        return Standing.REFERENCE
    is_prose = block.kind == "paragraph" and not block.is_indented
    if is_prose and (
        _is_a_remark(reading, block, sentence) or reading.outline.is_quoted(block.line)
    ):
        return Standing.REFERENCE
    sentences = [sentence, *(reading.prose(lead).last_sentence for lead in reading.leads(block))]
    is_off_path = any(has("on_failure", text) or has("briefs", text) for text in sentences)
    if is_off_path or (step and steps.is_support(step)):
        return Standing.ASIDE
    return Standing.LIVE


def _is_a_remark(reading: Reading, block: Block, sentence: str) -> bool:
    """Whether it stands beside the steps, and does not tell the model to go on from them."""
    steps, has = reading.steps, reading.lexicon.has
    is_beside = bool(steps.all) and not steps.at(block.line) and not block.item
    if not is_beside or steps.role(block.section) is not Role.PLAIN:
        return False
    return not (
        ("`" in sentence and has("run_verb", sentence.partition("`")[0]))
        or (block.line > steps.all[0].line and has("saves", sentence))
        or (block.line > steps.all[-1].end and has("goes_next", sentence))
    )


def _is_a_files_text(reading: Reading, block: Block) -> bool:
    """A script that is written, and not run."""
    saved = (reading.lexicon.has("saves_it", lead.text.lower()) for lead in reading.leads(block))
    return block.kind == "fence" and block.text.startswith("#!") and any(saved)


def _is_a_brief(reading: Reading, block: Block) -> bool:
    """Whether its section is the prompt of a sub-agent, which cannot ask."""
    opening = reading.outline.between(block.section.line + 1, block.line)[:1]
    return any(b.text.startswith("subagent_type:") and "prompt:" in b.text for b in opening)
