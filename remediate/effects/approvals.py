"""What an author has the user approve is an action, whatever program or words carry it out.

4. Ask for confirmation.        Ask: "May I write this to `docs/plan.md`?"
5. Post the thread.
"""

from collections.abc import Iterator
from itertools import islice, pairwise

from remediate.effects.facts import INFERRED, Action, Standing
from remediate.effects.gates import confirmations_in, with_gates
from remediate.effects.prose import question_in
from remediate.effects.purpose import Purpose
from remediate.effects.reading import Reading
from remediate.effects.real_run import real_runs_in_words
from remediate.effects.saving import file_asked_about, maintained_file
from remediate.effects.standing import standing_at
from remediate.effects.steps import MAIN_PATH, Step, headline
from remediate.model import KINDS, Layer
from remediate.shell import local
from remediate.skills.outline import Block

_MOST_IN_A_BLOCK = 5
_OUTWARD = [kind for kind in KINDS if kind not in ("write", "agent-config")]


def approved_actions(reading: Reading, purpose: Purpose, known: list[Action]) -> list[Action]:
    """None where an outward step is known, nor where a split has moved it to the other half."""
    live = [action for action in known if action.is_live_step]
    if any(action.kind != "write" for action in live) or reading.document.is_dry_run:
        return []
    block_at = reading.outline.block_at
    saving = {block_at(action.line).section for action in live}
    files = (a for a in _approved_files(reading) if block_at(a.line).section not in saving)
    reruns = real_runs_in_words(reading, (*purpose.job, "deploy")[0])
    only_makes = not purpose.job and reading.lexicon.has("creates", purpose.text)
    found = list(_approved_steps(reading, purpose)) or ([] if only_makes else list(reruns))
    return found or list(files) or ([] if live else _maintaining_step(reading))


def with_approved_entries(reading: Reading, actions: list[Action]) -> list[Action]:
    """In a skill that only lists actions, those that have a confirmation of their own are meant."""
    listed = (action for action in actions if action.standing is Standing.REFERENCE)
    own = (action for action in listed if action.evidence.path == reading.document.path)
    block_at = reading.outline.block_at
    confirmed = (
        a for a in own if a.gate is Layer.SENTENCE and block_at(a.gate_line).kind != "heading"
    )
    meant = {a for a in confirmed if not reading.lexicon.has("is_a_rule", a.evidence.text.lower())}
    if not meant or any(action.is_live_step for action in actions):
        return actions
    raised = [a._replace(standing=Standing.LIVE) if a in meant else a for a in actions]
    return with_gates(reading, raised)


def _approved_steps(reading: Reading, purpose: Purpose) -> Iterator[Action]:
    """The step after a go-ahead, if the description speaks of what its title names."""
    has = reading.lexicon.has
    kinds = [kind for kind in _OUTWARD if has(f"names_{kind}", purpose.text)]
    for asking, step in pairwise(reading.steps.all if kinds or purpose.job else ()):
        title = headline(step.title)
        named = [kind for kind in kinds if has(f"title_{kind}", title)] or purpose.job
        is_next = named and asking.procedure == step.procedure and not has("preparing", title)
        if is_next and _asks_to_go_ahead(reading, asking) and not _only_reads(reading, step):
            block = reading.outline.block_at(step.line)
            if reading.is_meant(block) and (standing := standing_at(reading, block, "")):
                evidence = reading.document.evidence(step.line)
                yield Action(named[0], evidence, step.line, standing, effect=INFERRED)
                return


def _asks_to_go_ahead(reading: Reading, step: Step) -> bool:
    has, blocks = reading.lexicon.has, reading.outline.between(step.line, step.end)
    said = (text for block in blocks for text in _first_confirmations(reading, block))
    asked = (text for text in said if not has("if_anywhere", text))
    return any(has("go_ahead", text) and not has("after_approval", text) for text in asked)


def _only_reads(reading: Reading, step: Step) -> bool:
    commands = [run.command for run in reading.runs_between(step.line, step.end)]
    return bool(commands) and not any(local.may_act(c) or local.writes_files(c) for c in commands)


def _first_confirmations(reading: Reading, block: Block) -> Iterator[str]:
    """Each costs a pass over its block, which may be a file's whole text."""
    return islice(confirmations_in(reading, block), _MOST_IN_A_BLOCK)


def _approved_files(reading: Reading) -> Iterator[Action]:
    """A question that names the file to save; or any, in a skill that is there to change one."""
    maintained, blocks = maintained_file(reading), reading.outline.blocks
    introduced = None  # a question that the block before it has already stood for
    for block in blocks if maintained else dict.fromkeys(_near_a_document(blocks)):
        is_a_question = block.kind != "heading" and block.index != introduced
        if not is_a_question or reading.steps.role(block.section) not in MAIN_PATH:
            continue
        for text in _first_confirmations(reading, block):
            kind, path = file_asked_about(reading, block, text)
            if maintained and not kind and reading.steps.at(block.line):
                kind, path = "agent-config", maintained
            if kind and reading.is_meant(block):
                evidence = reading.document.evidence(block.line)
                yield Action(kind, evidence, block.line, Standing.LIVE, subject=path, effect="save")
                introduced = block.index + block.ends_in_colon
                break


def _maintaining_step(reading: Reading) -> list[Action]:
    """In a skill that is there to change an agent's file, the last step that is named for that."""
    has, path = reading.lexicon.has, maintained_file(reading)
    for step in reversed(reading.steps.all if path else ()):
        title = headline(step.title)
        if has("title_agent-config", title) and not has("preparing", title):
            evidence = reading.document.evidence(step.line)
            kind, line = "agent-config", step.line
            return [Action(kind, evidence, line, Standing.LIVE, subject=path, effect="save")]
    return []


def _near_a_document(blocks: list[Block]) -> Iterator[Block]:
    """Those that name one, or that introduce a question which does."""
    for block in [block for block in blocks if ".md" in block.text]:
        if block.index and question_in(block.text) and blocks[block.index - 1].ends_in_colon:
            yield blocks[block.index - 1]
        yield block
