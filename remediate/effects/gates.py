"""The confirmations that a skill already has, and which actions each of them covers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from remediate.effects import limits
from remediate.effects.facts import Action, Standing
from remediate.effects.prose import Prose
from remediate.effects.reading import UNMARKED, Reading
from remediate.effects.steps import Role, headline
from remediate.model import Layer
from remediate.skills.outline import MARKER, TOOL, Block

_OUR_MARKER = re.compile(rf"{MARKER}checkpoint([^>]*)-->")
_FOLLOWING_BLOCKS = 6  # that may hold the question and its options
_NEAR_BLOCKS = 6


@dataclass(eq=False)
class _Gate:
    block: Block
    layer: Layer
    text: str  # lower case
    quota: Counter[str] | None = None  # one of ours: how many blocks of each kind it named
    covered: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))  # blocks by kind


def with_gates(reading: Reading, actions: list[Action]) -> list[Action]:
    """Each action with the strongest confirmation that stands before it."""
    if not actions:
        return actions
    gates = list(islice(_gates(reading), limits.CONFIRMATIONS.most + 1))
    limits.CONFIRMATIONS.check(reading.document.path, len(gates))
    limits.PAIRS.check(reading.document.path, len(gates) * len(actions))
    gated = []
    for action in actions:
        block = reading.outline.block_at(action.line)
        ranked = sorted(gates, key=partial(_rank, reading, block.line))
        gate = next((g for g in ranked if _covers(reading, g, action, block)), None)
        if gate and not action.at_load:
            gate.covered[action.kind].update(() if action.is_inferred else (block.line,))
            action = action._replace(gate=gate.layer, gate_line=gate.block.line)
        gated.append(action)
    return gated


def marker(reading: Reading, actions: list[Action]) -> str:
    """Records how much a checkpoint asks about, so that an action added later gets its own."""
    counted = (action for action in actions if not action.is_inferred)
    places = {(action.kind, reading.outline.block_at(action.line).line) for action in counted}
    counts = Counter(kind for kind, _ in places) or {actions[0].kind: 0}
    return f"{MARKER}checkpoint {' '.join(f'{k}={n}' for k, n in sorted(counts.items()))} -->"


def reaches(reading: Reading, gate: Block, line: int) -> bool:
    """Whether every way to the action at `line` leads through the block `gate`."""
    steps, block = reading.steps, reading.outline.block_at(line)
    branch = steps.branch(gate)
    stays_first = block.kind == "heading" or opens_the_file(reading, block)
    is_right_under = stays_first and gate.section is block.section
    if (gate.line > line and not is_right_under) or (branch and line > branch.end):
        return False
    entry = steps.entry(block)
    is_at_entry = gate.line <= entry and not reading.outline.between(gate.line, entry - 1)
    if steps.entry(gate) != entry and not is_at_entry:
        return False
    return not steps.can_skip(gate.line, line)


def opens_the_file(reading: Reading, block: Block) -> bool:
    """With no description in a header, the client takes the first line for one."""
    is_first = block.index == 0 and block.item is None and block.kind == "paragraph"
    return is_first and "description" not in reading.document.header.values


def _rank(reading: Reading, start: int, gate: _Gate) -> tuple[int, ...]:
    """The stronger first; then the step that asks, ahead of a later "after approval, do…"."""
    line = gate.block.line
    is_just_before = line < start and reading.steps.count_between(line, start) <= 1
    is_own = line == start and bool(reading.question_at(gate.block))
    refers_back = gate.layer is Layer.SENTENCE and reading.lexicon.has("approved", gate.text)
    return -gate.layer, not is_own, refers_back, not is_just_before, line > start, -line


def _gates(reading: Reading) -> Iterator[_Gate]:
    outline = reading.outline
    for block in outline.ours:
        if ours := _OUR_MARKER.search(block.text):
            quota = Counter({k: int(n) for k, n in re.findall(r"([\w-]+)=(\d{1,6})", ours[1])})
            yield _Gate(block, Layer.CHECKPOINT, block.text.lower(), quota or None)
    for block in outline.blocks:
        if TOOL in block.text:
            prose = reading.prose(block)
            start = prose.text.find(TOOL)
            if start >= 0 and not prose.is_forbidden(start, start + len(TOOL)):
                near = outline.blocks[block.index : block.index + _FOLLOWING_BLOCKS]
                own = [b.text for b in near if b is block or _belongs_to(b, block)]
                text = " ".join([block.section.title, *own]).lower()
                is_hedged = reading.lexicon.has("if_anywhere", prose.around(start, start)[0])
                if not is_hedged or reading.lexicon.has("approval", text):  # or it settles a doubt
                    yield _Gate(block, Layer.CHECKPOINT, text)
        for text in confirmations_in(reading, block):
            yield _Gate(block, Layer.SENTENCE, text)


def confirmations_in(reading: Reading, block: Block) -> Iterator[str]:
    """The words, in lower case, of each that is only a sentence."""
    lexicon = reading.lexicon
    if block.kind == "fence" and block.language in UNMARKED:
        prompts = (line for line in block.text.lower().split("\n") if "/n" in line)
        yield from islice((line for line in prompts if lexicon.has("yes_or_no", line)), 1)
    refers_back = block.kind == "heading" and lexicon.has("after_approval", block.text.lower())
    if block.kind != "fence" and not refers_back:
        prose = reading.prose(block)
        found = lexicon.spans("confirm", prose.low)
        if not found and block.ends_in_colon and reading.question_at(block):
            found = lexicon.spans("asks", prose.low)
        question = reading.question_at(block).lower() if found else ""
        if question and waivers(prose, 0, len(prose.low)):
            return
        for start, end in found:
            sentence = prose.sentence(start, end)
            if prose.is_forbidden(start, start) and not lexicon.has("until", sentence):
                continue
            if question or not waivers(prose, *prose.bounds(start, end)):
                yield f"{question} {sentence}".strip()


def waivers(prose: Prose, first: int, last: int) -> list[int]:
    """Where a stretch of the text says "without asking", with no "never" or "unless" before it."""
    found = prose.lexicon.spans("unattended", prose.low[first:last])
    places = [(first + start, first + end) for start, end in found]
    meant = (p for p in places if not (prose.is_forbidden(*p) or prose.is_quoted(p[0])))
    return [at for at, end in meant if not prose.lexicon.has("unless", prose.around(at, end)[0])]


def _belongs_to(block: Block, asking: Block) -> bool:
    if block.section is not asking.section:
        return False
    if asking.item:
        return block.item is not None and asking.item in block.item.lineage()
    return block.kind != "paragraph" or block.item is not None


def _covers(reading: Reading, gate: _Gate, action: Action, block: Block) -> bool:
    steps, has = reading.steps, reading.lexicon.has
    if gate.quota is not None:
        places = gate.covered.get(action.kind, ())
        has_room = len(places) + (block.line not in places) <= gate.quota[action.kind]
        # Whatever the count, a second checkpoint right under the first would only repeat it.
        is_next = gate.block.line < block.line <= gate.block.end + 2
        has_room = has_room or action.is_inferred or (is_next and action.kind in gate.quota)
        has_room = has_room and earns_a_question(reading, action)
        return has_room and reaches(reading, gate.block, action.line)
    is_approval = gate.layer is Layer.SENTENCE or has("approval", gate.text)
    names_it = speaks_of(reading, gate.text, action)
    is_ahead = gate.layer is Layer.SENTENCE and gate.block.line < action.line and names_it
    is_general = is_ahead or steps.at(gate.block.line) is None
    if is_general and steps.entry(gate.block) != steps.entry(block):
        is_rule = steps.role(gate.block.section) < Role.ROLLBACK
        applies = names_it or (has("whole_run", gate.text) and gate.block.line < action.line)
        return is_approval and is_rule and applies and action.standing is not Standing.REFERENCE
    if gate.block is block:
        return True
    is_one_case = gate.block.kind == "row" and gate.block.top != block.top
    if is_one_case or has("on_failure", gate.text) or has("about_another", gate.text):
        return False
    if not reaches(reading, gate.block, action.line):
        return False
    if gate.layer is Layer.CHECKPOINT and _holds_for_the_run(reading, gate, action):
        return True
    is_near = steps.count_between(gate.block.line, action.line) <= 1
    if _is_conditional(reading, gate, block) and not (names_it and is_near):
        return False
    if _asks_otherwise(reading, gate) and not names_it:
        return False
    is_beside = block.index - gate.block.index <= _NEAR_BLOCKS
    is_in_its_step = steps.at(gate.block.line) is steps.at(action.line)
    if gate.layer is Layer.SENTENCE and not (is_beside and is_in_its_step):
        # What is approved well ahead of a write is its outline: there is no draft yet.
        is_near = is_near and has("go_ahead", gate.text) and (is_beside or action.kind != "write")
    return (is_near and (is_approval or names_it)) or (is_approval and names_it)


def _holds_for_the_run(reading: Reading, gate: _Gate, action: Action) -> bool:
    """The author's one question: it covers an action, names this file, or is titled "Confirm"."""
    step = reading.steps.at(gate.block.line)
    if gate.covered or (step and reading.lexicon.has("approving_title", headline(step.title))):
        return True
    return "." in action.subject and action.subject.lower() in gate.text


def _is_conditional(reading: Reading, gate: _Gate, action: Block) -> bool:
    """Whether it is asked only in some case, by its own words or by a bullet that it is under."""
    has, item = reading.lexicon.has, gate.block.item
    outer = item.lineage()[1:] if item else []
    around = (i.lead for i in outer if i.number is None and i.end < action.line)
    leads = [reading.prose(lead).low for lead in around if lead]
    is_hedged = has("if_anywhere", gate.text) and not has("approved", gate.text)
    return is_hedged or any(has("condition", lead) for lead in leads)


def _asks_otherwise(reading: Reading, gate: _Gate) -> bool:
    """Whether it spells out its question, and that is not whether to go on."""
    question = reading.question_at(gate.block).lower() if gate.layer is Layer.SENTENCE else ""
    return bool(question) and not reading.lexicon.has("goes_on", question)


def earns_a_question(reading: Reading, action: Action) -> bool:
    """A rollback is an entry point of its own. No question can come before a load-time command."""
    block = reading.outline.block_at(action.line)
    is_rollback = block.kind == "fence" and reading.steps.role(block.section) is Role.ROLLBACK
    return not action.at_load and (action.standing is Standing.LIVE or is_rollback)


def speaks_of(reading: Reading, text: str, action: Action) -> bool:
    """Whether a confirmation speaks of this action."""
    command = action.typed
    words = command.args[:2] if command else []
    verbs = (word.lower() for word in words if word.isalpha() and len(word) > 3)
    return reading.lexicon.has(f"names_{action.kind}", text) or any(verb in text for verb in verbs)
