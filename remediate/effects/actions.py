"""The risky actions and local edits in one Markdown file, and how surely each is meant."""

import re
from dataclasses import dataclass, field

from remediate.effects.commands import Follower
from remediate.effects.effect import Effects
from remediate.effects.facts import Action, Edit, Standing
from remediate.effects.reading import Order, Reading, Run
from remediate.effects.steps import Role, Step
from remediate.model import Evidence
from remediate.shell import local
from remediate.shell.catalogue import is_preview
from remediate.skills.outline import Block, Section

_MCP_TOOL = re.compile(r"\bmcp__[\w-]+__([\w-]+)")
_DOCUMENT_PATH = re.compile(r"[^\s`\"'(（「：:，]+\.(?:mdx?|rst|adoc|html|docx|pdf)\b")
_PLACEHOLDER = re.compile(r"[{<$][\w{}<>-]*(?:path|file)[\w{}<>-]*", re.I)
_OTHER_PATH = re.compile(r"[\w}>\]]\.[a-z]{1,5}\b(?<!e\.g)|`[^` ]*/`")
_WORKING_FILE = re.compile(
    r"\b(?:logs?|state|progress|todo|changelog|readme)\.|/(?:logs?|state)/", re.I
)
_OBJECT_CHARS = 70  # how far from its verb the file that is changed may be named
_MOST_ENTRIES = 2  # a procedure outside steps has few; a handbook has one for each topic
_HANDBOOK_SECTIONS = 6
_MANUAL_SECTIONS = 10  # so long a skill acts only as its description says; the rest is reference


@dataclass
class Survey:
    actions: list[Action] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    unknown: list[Evidence] = field(default_factory=list)
    opaque: list[Evidence] = field(default_factory=list)
    is_handbook: bool = False
    is_long: bool = False


def survey(reading: Reading, follower: Follower, *, is_invoked: bool = False) -> Survey:
    """`is_invoked`: a person starts this by name, so it is a task however it is laid out."""
    found = Survey()
    for run in reading.runs:
        _add_run(found, reading, follower, run)
    _add_tools(found, reading)
    commanded = [(action, _unit(reading, action.line)) for action in found.actions]
    for order in reading.orders:
        _add_order(found, reading, order, commanded)
    found.actions = sorted(dict.fromkeys(found.actions), key=lambda action: action.line)
    found.edits.sort()
    fenced = {block.section for block in reading.outline.blocks if block.kind == "fence"}
    found.is_long = len(fenced) >= _MANUAL_SECTIONS
    found.is_handbook = _is_handbook(reading, found.actions, fenced, is_invoked)
    return found


def _standing(reading: Reading, block: Block, sentence: str) -> Standing | None:
    """None where the text only talks about the action, as rules and notes do."""
    steps, has = reading.steps, reading.lexicon.has
    role = steps.role(block.section)
    if role is Role.BACKGROUND:
        return Standing.REFERENCE if block.kind == "fence" else None
    if role in (Role.ROLLBACK, Role.ASIDE):
        return Standing.ASIDE
    step = steps.at(block.line)
    if block.kind == "row" and not re.match(r"\W*\d", block.text):
        return Standing.REFERENCE
    if block.kind == "paragraph":
        is_remark = role is Role.PLAIN and steps.all and not step and not block.item
        is_remark = is_remark and not has("run_verb", sentence.partition("`")[0])
        if is_remark or reading.outline.is_quoted(block.line):
            return Standing.REFERENCE
    leads = (reading.prose(lead) for lead in reading.leads(block))
    sentences = [sentence, *(lead.sentence(len(lead.low) - 1, len(lead.low)) for lead in leads)]
    if any(has("on_failure", text) for text in sentences) or (step and steps.is_support(step)):
        return Standing.ASIDE
    return Standing.LIVE


def _add_run(found: Survey, reading: Reading, follower: Follower, run: Run) -> None:
    evidence = reading.document.evidence(run.line)
    effects = follower.effects(run.command, evidence)
    found.edits += [Edit(run.line, write) for write in effects.writes[:1]]
    found.unknown += effects.unknown
    found.opaque += effects.opaque
    agent_file = reading.lexicon["agent_file"]
    target = next((path for path in run.command.writes if agent_file.search(path.lower())), "")
    if not (effects.risky or target):
        return
    standing = Standing.LIVE if run.at_load else _standing(reading, run.block, run.sentence)
    if standing is None or _is_lone_apply(reading, run, effects):
        return
    if target:
        found.actions.append(Action("agent-config", evidence, run.line, standing, subject=target))
    for kind, where, command, rule, verdict in effects.risky:
        via = run.command if command is not run.command else None
        action = Action(kind, where, run.line, standing, command, rule, verdict, via, run.at_load)
        found.actions.append(action)


def _is_lone_apply(reading: Reading, run: Run, effects: Effects) -> bool:
    """An unknown program's `apply` is known to act only beside its `plan` or dry run."""
    command = run.command
    if "apply" not in command.args[:3] or any(effect.rule for effect in effects.risky):
        return False
    others = (other.command for other in reading.runs if other.command.program == command.program)
    return not any(map(local.looks_like_preview, others)) and "--confirm" not in command.args


def _add_tools(found: Survey, reading: Reading) -> None:
    if "mcp__" not in reading.document.text:
        return
    for block in reading.outline.blocks:
        prose = reading.prose(block)
        for tool in _MCP_TOOL.finditer(prose.text):
            kind = local.kind_of_tool(tool[1])
            if kind and prose.is_meant(*tool.span()) and reading.is_meant(block):
                line = prose.line(tool.start()) + (block.kind == "fence")
                if standing := _standing(reading, block, prose.sentence(*tool.span())):
                    evidence = reading.document.evidence(line)
                    found.actions.append(Action(kind, evidence, line, standing, subject=tool[0]))


def _add_order(
    found: Survey, reading: Reading, order: Order, commanded: list[tuple[Action, Step | Section]]
) -> None:
    block, steps = order.block, reading.steps
    evidence = reading.document.evidence(order.line)
    kind, subject = ("push" if order.effect == "pull-request" else order.effect), ""
    is_in_flow = steps.role(block.section) is Role.FLOW or steps.at(block.line) is not None
    if order.effect in ("save", "edit"):
        if order.effect == "save" or _is_edit_step(reading, block, is_in_flow):
            found.edits.append(Edit(order.line, evidence, is_certain_edit(reading, order)))
        kind, subject = _file_action(reading, order) if is_in_flow else ("", "")
    standing = _standing(reading, block, order.sentence) if kind else None
    if standing is None or reading.lexicon.has("preview", order.sentence):
        return
    unit = _unit(reading, order.line)
    is_title = block.kind == "heading" or (block.item is not None and block.item.lead is block)
    if any(its is unit and (is_title or action.kind == kind) for action, its in commanded):
        return  # the command says the same more exactly
    runs = [run.command for run in reading.runs if unit.line <= run.line <= unit.end]
    if (block.kind == "heading" and not is_in_flow) or (is_title and any(map(is_preview, runs))):
        return
    action = Action(kind, evidence, order.line, standing, subject=subject, effect=order.effect)
    if not any(
        (a.kind, a.subject) == (kind, subject) and _unit(reading, a.line) is unit
        for a in found.actions
        if subject
    ):
        found.actions.append(action)


def is_certain_edit(reading: Reading, order: Order) -> bool:
    """Saving to a path, committing, or what a step opens with; other verbs may be advice."""
    has, words = reading.lexicon.has, order.words.lower()
    step = reading.steps.at(order.line)
    if (step and step.line == order.line) or has("commits", words):
        return True
    return order.effect == "save" and not has("creates", words) and order.block.kind != "heading"


def _is_edit_step(reading: Reading, block: Block, is_in_flow: bool) -> bool:
    role = reading.steps.role(block.section)
    if block.kind != "paragraph":
        return is_in_flow and block.kind == "heading" and role is Role.FLOW
    return role in (Role.PLAIN, Role.FLOW)


def _file_action(reading: Reading, order: Order) -> tuple[str, str]:
    """The kind and the path, if an instruction changes the agent's own files or saves a draft."""
    has, block = reading.lexicon.has, order.block
    said = order.words[:_OBJECT_CHARS] if order.sentence.isascii() else order.sentence
    agent_file = reading.lexicon["agent_file"].search(said.lower())
    if agent_file and not has("cited", said[: agent_file.start()].lower()):
        names = re.findall(
            r"(?i)(?:CLAUDE|AGENTS)(?:\.local)?\.md|settings[.a-z]*json|skills?\b", said
        )
        spelled = (n.upper().replace(".MD", ".md") if "md" in n else n.lower() for n in names)
        subject = " / ".join(dict.fromkeys("skills" if n == "skill" else n for n in spelled))
        return "agent-config", subject or agent_file[0]
    if order.effect != "save":
        return _applied_to_agent_file(reading, order)
    step = reading.steps.at(block.line)
    titles = [block.section.title.lower(), step.title[:40] if step else ""]
    if not any(has("saving", title) for title in titles):
        return "", ""
    said = reading.prose(block).sentence_as_written(order.start)
    paths = _paths(order.words) or _paths(said)
    if not paths and not _OTHER_PATH.search(said):
        owner = block.item.lineage()[-1] if block.item and block.item.number else block.section
        near = (b for b in reading.outline.between(owner.line, owner.end) if b.kind != "fence")
        paths = next(
            filter(None, (_paths(b.text) for b in sorted(near, key=lambda b: b.line < block.line))),
            [],
        )
    if paths and not local.is_temporary(paths[0]) and not _WORKING_FILE.search(paths[0]):
        return "write", paths[0]
    return "", ""


def _applied_to_agent_file(reading: Reading, order: Order) -> tuple[str, str]:
    """ "Apply the changes", in a skill whose description says which file it maintains."""
    description = reading.document.header.get("description")
    named = re.search(r"(?:CLAUDE|AGENTS)\.md", description)
    return (
        ("agent-config", named[0])
        if named and reading.lexicon.has("applies", order.words.lower())
        else ("", "")
    )


def _paths(text: str) -> list[str]:
    documents = [p for p in _DOCUMENT_PATH.findall(text) if not re.search("templ|referenc", p)]
    return documents or _PLACEHOLDER.findall(text)


def _unit(reading: Reading, line: int) -> Step | Section:
    return reading.steps.at(line) or reading.outline.block_at(line).section


def _is_handbook(
    reading: Reading, actions: list[Action], fenced: set[Section], is_invoked: bool
) -> bool:
    """Many topics, each with commands to choose from, and no one run through them."""
    steps, block_at = reading.steps, reading.outline.block_at
    live = [block_at(a.line) for a in actions if a.standing is Standing.LIVE and not a.at_load]
    if len({steps.entry(block) for block in live}) > _MOST_ENTRIES + 1 + is_invoked:
        return True
    topics = [s for s in fenced if steps.role(s) in (Role.PLAIN, Role.BACKGROUND)]
    in_flow = sum(steps.role(section) is Role.FLOW for section in fenced)
    return not is_invoked and len(topics) >= max(_HANDBOOK_SECTIONS, 2 * in_flow)
