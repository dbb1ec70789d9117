"""The words of each language, from `lexicons/`. A pattern is compiled when it is first used."""

# ruff: noqa: B019  (a lexicon lives as long as the process, so its methods may be cached)

import re
import tomllib
from collections import Counter
from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

from remediate.effects.finder import finder

_CONTEXT = 120  # characters around a verb that can say what it acts on
_SCRIPTS = {"ja": ("ぁ", "ヿ"), "ko": ("가", "힣"), "zh": ("一", "鿿")}
_LETTERS = frozenset("abcdefghijklmnopqrstuvwxyz")
_ASCII = bytes(range(128))
_PART = re.compile(r"\{([a-z]+)\}")  # a pattern from `[instruction]`, by its name
_NOT_PROSE = re.compile(r"```.*?```|`[^`\n]*`|https?://\S+", re.S)
_TRADITIONAL = (
    "這個們說為與會時請檢執確認發將務對於後開關應該檔資訊數據來過選擇錄報顯變寫讀問題裝設驟範點輸"
)
_SIMPLIFIED = (
    "这个们说为与会时请检执确认发将务对于后开关应该档资讯数据来过选择录报显变写读问题装设骤范点输"
)

_REMEMBERED = 4096  # answers: phrases recur, and a skill is read again after each change

_compile = cache(re.compile)


class Verb:
    """A verb of one language, and what has to stand around it."""

    def __init__(self, entry: dict[str, str], form: dict[str, str]) -> None:
        self.effect, self._entry, self._form = entry["effect"], entry, form

    @cached_property
    def follows(self) -> Callable[[str, int, int], object]:
        """Whether its object comes next, between two places in a text."""
        after = self._entry.get("after", "")
        return _compile(_PART.sub(lambda part: self._form[part[1]], after)).match

    def instructs(self, text: str, start: int, end: int) -> bool:
        lead, near = text[max(start - _CONTEXT, 0) : start], self._entry.get("near")
        return bool(
            _compile(self._form["after"]).match(text, end)
            and _compile(self._form["before"]).search(lead[-40:])
            and _compile(self._entry.get("before", "")).search(lead)
            and (not near or _compile(near).search(_clause(lead, text[start : end + _CONTEXT])))
        )


class Lexicon:
    """Each language's patterns are compiled apart, so that every mix of languages shares them."""

    def __init__(self, languages: tuple[str, ...]) -> None:
        self._sources = [_load(language) for language in languages]
        self._patterns: dict[str, list[re.Pattern[str]]] = {}
        verbs: dict[str, list[Verb]] = {}
        for source in self._sources:
            for entry in source["verb"]:
                verb = Verb(entry, source["instruction"])
                for word in entry["words"]:
                    verbs.setdefault(word, []).append(verb)
        self._verbs = [(word.isascii(), its) for word, its in verbs.items()]
        self._find = finder(list(verbs))

    @lru_cache(_REMEMBERED)
    def has(self, concept: str, text: str) -> bool:
        """Whether lower-case `text` holds one of the concept's words."""
        patterns = self._patterns.get(concept) or self._compiled(concept)
        for pattern in patterns:  # noqa: SIM110  (a generator doubles the time)
            if pattern.search(text):
                return True
        return False

    def match(self, concept: str, text: str, start: int = 0) -> re.Match[str] | None:
        found = (pattern.match(text, start) for pattern in self._compiled(concept))
        return next(filter(None, found), None)

    def search(self, concept: str, text: str, start: int = 0) -> re.Match[str] | None:
        found = (pattern.search(text, start) for pattern in self._compiled(concept))
        return min(filter(None, found), key=re.Match.start, default=None)

    def find_all(self, concept: str, text: str) -> list[re.Match[str]]:
        found = [match for pattern in self._compiled(concept) for match in pattern.finditer(text)]
        return sorted(found, key=re.Match.start) if found else found

    def spans(self, concept: str, text: str) -> list[tuple[int, int]]:
        """Where lower-case `text` holds the concept's words."""
        if not self.has(concept, text):
            return []
        return [found.span() for found in self.find_all(concept, text)]

    @lru_cache(_REMEMBERED)
    def instructions(self, text: str) -> list[tuple[str, int, int]]:
        """Each verb in lower-case `text` that has its object and the form of an instruction."""
        found = []
        for index, start, end in self._find(text):
            is_latin, verbs = self._verbs[index]
            if is_latin and (
                text[start - 1 : start] in _LETTERS or text[end : end + 1] in _LETTERS
            ):
                continue  # part of a longer word
            for verb in verbs:
                if verb.follows(text, end, end + _CONTEXT) and verb.instructs(text, start, end):
                    found.append((verb.effect, start, end))
                    break
        return found

    def _compiled(self, concept: str) -> list[re.Pattern[str]]:
        if concept not in self._patterns:
            listed = (source["words"].get(concept) for source in self._sources)
            self._patterns[concept] = [_compile("|".join(own)) for own in listed if own]
        return self._patterns[concept]


def lexicon_for(text: str) -> Lexicon:
    used = [name for name, count in _script_counts(text).items() if count]
    if "ja" in used and "zh" in used and language_of(text) == "ja":
        used.remove("zh")
    return _lexicon(("en", *used))


def language_of(text: str) -> str:
    """The language that most of the prose is written in."""
    if not any(_script_counts(text).values()):
        return "en"
    prose = _NOT_PROSE.sub("", text)
    kana, hangul, han = _script_counts(prose).values()
    if kana + hangul + han < len(re.findall("[A-Za-z]{2,}", prose)):
        return "en"
    if hangul > kana + han:
        return "ko"
    if kana * 10 > han:
        return "ja"
    traditional, simplified = (sum(map(prose.count, own)) for own in (_TRADITIONAL, _SIMPLIFIED))
    return "zh-Hant" if traditional > simplified else "zh-Hans" if han else "en"


@lru_cache(maxsize=256)
def _script_counts(text: str) -> dict[str, int]:
    seen = Counter(text.encode().translate(None, _ASCII).decode())
    return {
        name: sum(count for character, count in seen.items() if first <= character <= last)
        for name, (first, last) in _SCRIPTS.items()
    }


def _clause(lead: str, rest: str) -> str:
    return re.split("[，。；]", lead)[-1] + re.split("[，。；]", rest)[0]


@cache
def _lexicon(languages: tuple[str, ...]) -> Lexicon:
    return Lexicon(languages)


@cache
def _load(language: str) -> dict[str, Any]:
    with Path(__file__).with_name("lexicons").joinpath(f"{language}.toml").open("rb") as file:
        return tomllib.load(file)
