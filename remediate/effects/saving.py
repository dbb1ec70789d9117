"""Instructions that save a draft, or change the agent's own files: which file they mean."""

import re
from functools import lru_cache

from remediate.effects.reading import Order, Reading
from remediate.shell import local
from remediate.skills.outline import Block, Item, Section
from remediate.skills.skill import Skill

_IN_PATH = r"[^\s`\"'(（「：:，*]"
_DOCUMENT = re.compile(
    rf"(?<!{_IN_PATH}){_IN_PATH}+\.(?:mdx?|rst|adoc|html|docx|pdf)(?![A-Za-z\d_]|\]\()"
)
_NO_PRODUCT = re.compile("templ|referenc|assets/")
_PLACEHOLDER = re.compile(r"[{<$][\w{}<>-]{0,200}(?:path|file)[\w{}<>-]*", re.I)
_OTHER_PATH = re.compile(r"[\w}>\]]\.[a-z]{1,5}\b(?<!e\.g)")
_SOURCE_FILE = re.compile(r"\w\.(?:[jt]sx?|json|py|go|rs|java|rb)`")
_EXAMPLE = re.compile(
    r"\((?:e\.g\.|for example|such as|例)[^)]{0,999}\)|\[[^\]]{0,999}\]\([^)]{0,999}\)"
    r"|\b(?:following|according to) [^.;]{0,60}\.md"
)
_WORKING_FILE = re.compile(
    r"\b(?:logs?|lessons|state|progress|todo|changelog|readme|index)\.|(?:^|/)(?:logs?|[\w-]*state|tests?|intermediate|\.(?!claude|github|\.|/)[\w-]+)/(?!docs?/)",
    re.I,
)
_AGENT_FILE = re.compile(
    r"(?i)(CLAUDE|AGENTS)(\.local)?\.md|(SKILL\.md|settings[.a-z]*json)|\bskills\b"
)
_SCRATCH_FOLDER = re.compile(
    r"(?:\b(?:te?mp|scratch\w*|cache)|\.work)/|\b(?:mktemp\b|temp(?:orary)? (?:file|dir))"
)
_FOLDER_CHARS = 80
_OWN_PATH = re.compile(
    rf"(?i)(?<!{_IN_PATH})(?:{_IN_PATH}+/SKILL|{_IN_PATH}*\.claude/{_IN_PATH}+)\.md"
)
_OBJECT_CHARS = 70  # how far from its verb the file that is changed may be named


def agent_files(reading: Reading, order: Order) -> str:
    """Such as "CLAUDE.md / skills"; or "" if the instruction changes none."""
    lexicon = reading.lexicon
    is_named_earlier = lexicon.has("acts_on_it", order.words)
    if order.words[0].isascii():
        said = order.sentence if is_named_earlier else order.words[:_OBJECT_CHARS]
    else:  # its object is beside it, on either side
        said = order.sentence[-len(order.words) - _OBJECT_CHARS :]
    found = lexicon.search("agent_file", said.lower())
    if found and lexicon.has("cited_after", said[found.end() :]):
        return ""
    if found and (is_named_earlier or not lexicon.has("cited", said[: found.start()].lower())):
        if (path := _OWN_PATH.search(said)) and "claude.md" not in said.lower():
            return path[0]
        near = reading.outline.between(order.line - 3, order.line + 3)
        if all(any(name in b.text for b in near) for name in ("CLAUDE.md", "AGENTS.md")):
            return "CLAUDE.md / AGENTS.md"
        names = dict.fromkeys(map(_spelled, _AGENT_FILE.finditer(said)))
        if "SKILL.md" in names:
            names.pop("skills", None)
        return " / ".join(names) or found[0]
    # "Apply the changes", in a skill whose description says which file it maintains.
    named = _described_file(reading)
    if not named or _OTHER_PATH.search(said) or _SCRATCH_FOLDER.search(said):
        return ""
    is_its_job = maintained_file(reading) and _is_a_steps_own(reading, order)
    return named if is_its_job or lexicon.has("applies", order.words.lower()) else ""


def maintained_file(reading: Reading) -> str:
    """The agent's file that the description says the skill is there to change, or ""."""
    named = _described_file(reading)
    return named if named and reading.lexicon.has("maintains", _summary(reading).lower()) else ""


def _described_file(reading: Reading) -> str:
    named = re.search(r"(?:CLAUDE|AGENTS|SKILL)\.md", _summary(reading))
    return named[0] if named else ""


def _summary(reading: Reading) -> str:
    return reading.document.summary.text if isinstance(reading.document, Skill) else ""


def _is_a_steps_own(reading: Reading, order: Order) -> bool:
    """Not one of the details that a step lists."""
    item = order.block.item
    return bool(reading.steps.at(order.line)) and (item is None or item.number is not None)


def saved_document(reading: Reading, order: Order) -> str:
    """The lasting path, if the step's job is to save a document there; or else ""."""
    block, step, has = order.block, reading.steps.at(order.line), reading.lexicon.has
    if order.effect != "save" or has("makes_a_folder", order.words.lower()):
        return ""
    if has("keeps_state", reading.text):
        return ""  # a pipeline's files are how its steps hand on their work
    whole = reading.document.text
    titles = [block.section.title.lower().replace("_", " "), step.title[:40] if step else ""]
    is_titled = any(has("saving", title) for title in titles)
    said = reading.prose(block).sentence_as_written(order.start)
    paths = _paths(order.words) or _paths(said)
    is_approved = has("approved", order.sentence) or has("after_approval", order.sentence)
    is_plain = bool(paths) and has("saves", order.words.lower()) and _opens(reading, order)
    if not (is_titled or is_approved or is_plain):
        return ""
    if not paths and not _OTHER_PATH.search(_EXAMPLE.sub("", said)):
        owner = block.item.lineage()[-1] if block.item else block.section
        paths = _paths_in(reading, owner)
        if not paths and has("saving", titles[0]):
            paths = _paths_in(reading, block.section)
        is_document = not paths and has("document", order.words.lower())
        if is_document and (is_approved or _names_a_new_file(whole)) and not _has_scratch(whole):
            return "{path}"
    if (
        _SCRATCH_FOLDER.search(said)
        or ".json" in said  # what is saved with data is a program's output
        or not paths
        or _is_working_file(reading, paths[0])
        or _is_scratch(whole, paths[0])
    ):
        return ""
    if paths[0][0] in "<{" and _has_scratch(whole):
        return ""  # its folder is given elsewhere, and may be that one
    # Not cut out of a shell expression, nor run together with the verb, as Chinese has no spaces.
    is_whole = not (re.search(r"[$)%]", paths[0]) or order.words.startswith(paths[0]))
    if len(paths) > 1:
        return "{files}"
    return paths[0] if is_whole else "{path}"


def file_asked_about(reading: Reading, block: Block, confirmation: str) -> tuple[str, str]:
    """The kind of action and the file, if a confirmation is about saving one; or else two ""."""
    has = reading.lexicon.has
    written = f"{reading.question_at(block)} {reading.prose(block).text}"
    paths = [path for path in _paths(written) if path.lower() in confirmation]
    if not paths or not has("names_write", confirmation) or has("approved", confirmation):
        return "", ""
    if has("agent_file", paths[0].lower()):
        return "agent-config", paths[0]
    return ("", "") if local.is_temporary(paths[0]) else ("write", paths[0])


def is_to_scratch(order: Order) -> bool:
    return _SCRATCH_FOLDER.search(order.words) is not None


def _opens(reading: Reading, order: Order) -> bool:
    """Whether its sentence starts with it."""
    return not any(map(str.isalpha, reading.prose(order.block).around(order.start, order.start)[0]))


def _is_working_file(reading: Reading, path: str) -> bool:
    """A changelog is a by-product, except in the skill that is named for it."""
    found = _WORKING_FILE.search(path)
    return found is not None and found[0].strip("./").lower() not in _name(reading)


def _name(reading: Reading) -> str:
    return reading.document.path.lower().removesuffix("/skill.md").rpartition("/")[2]


@lru_cache(maxsize=1)
def _names_a_new_file(whole: str) -> bool:
    """Whether it gives a pattern for a lasting file's name anywhere, such as `docs/<topic>.md`."""
    patterns = (path for path in _paths(whole) if re.search(r"YYYY|[<{\[]", path))
    return any("/" in path for path in patterns)


@lru_cache(maxsize=1)
def _has_scratch(whole: str) -> bool:
    return _SCRATCH_FOLDER.search(whole) is not None


@lru_cache(maxsize=2)
def _paths_in(reading: Reading, owner: Item | Section) -> list[str]:
    """Its documents; none if it is mostly about source files, as scaffolding is."""
    near = [b.text for b in reading.outline.between(owner.line, owner.end) if b.kind != "fence"]
    paths = list(dict.fromkeys(path for text in near for path in _paths(text)))
    return paths if sum(len(_SOURCE_FILE.findall(text)) for text in near) <= len(paths) else []


def _paths(text: str) -> list[str]:
    text = _EXAMPLE.sub("", text)
    documents = [path for path in _DOCUMENT.findall(text) if not _NO_PRODUCT.search(path)]
    in_folders = {path.rpartition("/")[2] for path in documents if "/" in path}
    documents = [path for path in dict.fromkeys(documents) if path not in in_folders]
    return documents or ([] if _SOURCE_FILE.search(text) else _PLACEHOLDER.findall(text))


@lru_cache(maxsize=8)
def _is_scratch(whole: str, path: str) -> bool:
    """The skill may give the file's folder only once, elsewhere."""
    before = whole.split(path)[:-1]
    spellings = (re.split(r"[\s`]", text[-_FOLDER_CHARS:])[-1] + path for text in before)
    return any(map(local.is_temporary, [path, *spellings]))


def _spelled(found: re.Match[str]) -> str:
    if found[1]:
        return f"{found[1].upper()}{(found[2] or '').lower()}.md"
    return "SKILL.md" if found[0].lower() == "skill.md" else found[0].lower()
