"""What a skill's description and header say that it is for."""

import re
from typing import NamedTuple

from remediate.effects.lexicon import Lexicon
from remediate.model import KINDS, Evidence
from remediate.shell import local
from remediate.skills.skill import Skill, quote

_WRITE_TOOLS = {"Edit", "Write", "MultiEdit", "NotebookEdit"}
_LIST = re.compile(r"\((?:[\w/-]+, ){2,}[\w/-]+\)")  # of topics: "(git, CI, deploy)"
_SUMMARY_CHARS = 1500
_COMPOUND = 5  # "review guidelines" is guidelines; "review code against the guidelines" is a review
_VERB_CHARS = 12  # a verb with its ending
_OPENING_CHARS = 35  # a task's description leads with what it does


class Purpose(NamedTuple):
    knowledge: tuple[Evidence, ...]  # signs that it is loaded to guide other work
    changes: tuple[Evidence, ...]  # signs that it changes files
    surely_changes: bool  # more than a verb in its description says so
    inspects: bool
    is_invoked: bool  # people start it by name
    text: str  # its name and description, in lower case
    job: tuple[str, ...]  # the kinds of action that both its name and its description speak of
    orders: bool  # it has a job, and its description is an order: "Open a pull request"


def purpose_of(skill: Skill, lexicon: Lexicon) -> Purpose:
    header, summary = skill.header, skill.summary
    written = " ".join(summary.text[:_SUMMARY_CHARS].split())
    text = re.sub(r'"[^"]*"|“[^”]*”|「[^」]*」', _blank, written.lower())
    does = text[: trigger.start()] if (trigger := lexicon.search("trigger", text, 12)) else text
    is_invoked = skill.is_command or skill.is_user_only or "argument-hint" in header.values

    def cite(found: re.Match[str] | None) -> list[Evidence]:
        if found is None:
            return []
        start = written.rfind(". ", 0, found.start()) + 1
        return [quote(summary.path, summary.line, written[start:])]

    name = skill.name.lower().replace("_", " ")
    knowledge = [] if skill.is_user_only else cite(lexicon.search("while_editing", text))
    opening = lexicon.match("preamble", written.lower())
    inspection = lexicon.match("inspects", written.lower(), opening.end() if opening else 0)
    inspection = inspection or lexicon.match("inspects", text)
    if is_invoked and not inspection:
        inspection = lexicon.match("inspects_on_request", text)
    topic = lexicon.search("knowledge", does)
    is_inspected = lexicon.has("read_only_word", does) or _is_its_object(topic, inspection)
    if topic and not is_inspected and not knowledge:
        knowledge = cite(topic) if not is_invoked or topic.start() < _OPENING_CHARS else []
    if "paths" in header.values:
        knowledge.append(skill.key_evidence("paths"))
    if header.is_set("user-invocable", False):
        knowledge.append(skill.key_evidence("user-invocable"))

    described = cite(unnegated_change(lexicon, _LIST.sub(_blank, does)))
    changes = []
    if lexicon.has("changing_name", name):
        changes.append(_name_evidence(skill))
    elif not local.is_harmless_name(name) and lexicon.has("acting_name", name):
        described.append(_name_evidence(skill))
    if lexicon.has("knowledge_name", name) and not is_invoked:
        knowledge.append(_name_evidence(skill))
    if any(map(_can_change, header.tools("allowed-tools"))):
        changes.append(skill.key_evidence("allowed-tools"))
    is_confined = skill.is_forked and header.get("agent") == "Explore"  # which cannot edit
    is_corroborated = lexicon.has("inspecting_name", name) and lexicon.has("inspection", text)
    is_no_action = topic or (inspection and not described)
    job = () if is_no_action else _job(lexicon, name, written.lower())
    ordered = (effect for effect, _, _ in lexicon.instructions(does)) if job else ()
    return Purpose(
        tuple(knowledge),
        (*described, *changes),
        bool(changes),
        inspection is not None or is_corroborated or is_confined,
        is_invoked,
        f"{name} {written.lower()}",
        job,
        any(effect not in ("save", "edit") for effect in ordered),
    )


def _is_its_object(topic: re.Match[str] | None, inspection: re.Match[str] | None) -> bool:
    """It stands well after the verb; in Japanese and Korean, well before the verb's clause ends."""
    if topic is None or inspection is None:
        return False
    is_before = not topic[0].isascii() and topic.end() + _VERB_CHARS < inspection.end()
    return is_before or inspection.end() + _COMPOUND < topic.start()


def _blank(found: re.Match[str]) -> str:
    """Of the same length, so that places in the text stay."""
    return " " * len(found[0])


def _job(lexicon: Lexicon, name: str, text: str) -> tuple[str, ...]:
    if local.is_harmless_skill_name(name) or lexicon.has("knowledge_name", name):
        return ()
    named = (kind for kind in KINDS if lexicon.has(f"job_{kind}", name))
    return tuple(kind for kind in named if _speaks_of(lexicon, kind, name, text))


def _speaks_of(lexicon: Lexicon, kind: str, name: str, text: str) -> bool:
    """Code is migrated and tools are installed too, so those two kinds need their object."""
    if kind == "data":
        return lexicon.has("about_data", f"{name} {text}") and not lexicon.has("throw_away", text)
    return lexicon.has("about_device" if kind == "device" else f"names_{kind}", text)


def _name_evidence(skill: Skill) -> Evidence:
    return quote(skill.path, skill.header.line_of("name"), f"name: {skill.name}")


def _can_change(tool: str) -> bool:
    is_remote = tool.startswith("mcp__") and bool(local.kind_of_tool(tool.rpartition("__")[2]))
    return is_remote or tool.partition("(")[0] in _WRITE_TOOLS


def unnegated_change(lexicon: Lexicon, text: str) -> re.Match[str] | None:
    for found in lexicon.find_all("changes", text):
        before = re.split("[.;。；，]", text[: found.start() + 1])[-1]
        after = text[found.end() :]
        if not lexicon.has("forbid", before) and not lexicon.has("forbid_after", after):
            return found
    return None
