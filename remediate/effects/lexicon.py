"""The words of each language, from `lexicons/`. A pattern is compiled when it is first used."""

# ruff: noqa: B019  (a lexicon lives as long as the process, so its methods may be cached)

import re
import tomllib
from collections import Counter
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from remediate.effects.finder import finder

_CONTEXT = 120  # characters around a verb that can say what it acts on
_SCRIPTS = {"ja": ("ぁ", "ヿ"), "ko": ("가", "힣"), "zh": ("一", "鿿")}
_ASCII = bytes(range(128))
_NOT_PROSE = re.compile(r"```.*?```|`[^`\n]*`|https?://\S+", re.S)
_TRADITIONAL = (
    "這個們說為與會時請檢執確認發將務對於後開關應該檔資訊數據來過選擇錄報顯變寫讀問題裝設驟範點輸"
)
_SIMPLIFIED = (
    "这个们说为与会时请检执确认发将务对于后开关应该档资讯数据来过选择录报显变写读问题装设骤范点输"
)

_REMEMBERED = 4096  # answers: phrases recur, and a skill is read again after each change

_compile = cache(re.compile)


class Verb(NamedTuple):
    effect: str
    language: str
    before: str  # searched for in the text that leads up to the verb
    after: str  # matched right after it
    near: str  # searched for on both sides


class Lexicon:
    def __init__(self, languages: tuple[str, ...]) -> None:
        self._sources = {language: _load(language) for language in languages}
        self._patterns: dict[str, re.Pattern[str]] = {}
        self._apart: dict[str, list[re.Pattern[str]]] = {}
        verbs: dict[str, list[Verb]] = {}
        for language, source in self._sources.items():
            for entry in source["verb"]:
                context = (entry.get(key, "") for key in ("before", "after", "near"))
                verb = Verb(entry["effect"], language, *context)
                for word in entry["words"]:
                    verbs.setdefault(word, []).append(verb)
        self._verbs = list(verbs.values())
        self._find = finder(list(verbs))

    def __getitem__(self, concept: str) -> re.Pattern[str]:
        if concept not in self._patterns:
            listed = [p for s in self._sources.values() for p in s["words"].get(concept, ())]
            self._patterns[concept] = _compile("|".join(listed) or "(?!)")
        return self._patterns[concept]

    @lru_cache(_REMEMBERED)
    def has(self, concept: str, text: str) -> bool:
        """Whether lower-case `text` holds one of the concept's words."""
        if concept not in self._apart:  # each language alone compiles once, and searches faster
            listed = (source["words"].get(concept) for source in self._sources.values())
            self._apart[concept] = [_compile("|".join(own)) for own in listed if own]
        for pattern in self._apart[concept]:  # noqa: SIM110  (a generator doubles the time)
            if pattern.search(text):
                return True
        return False

    def spans(self, concept: str, text: str) -> list[tuple[int, int]]:
        """Where lower-case `text` holds the concept's words."""
        if not self.has(concept, text):
            return []
        return [found.span() for found in self[concept].finditer(text)]

    @lru_cache(_REMEMBERED)
    def instructions(self, text: str) -> list[tuple[str, int, int]]:
        """Each verb in lower-case `text` that has its object and the form of an instruction."""
        found = []
        for index, start, end in self._find(text):
            if start and "a" <= text[start - 1] <= "z" and text[start].isascii():
                continue
            for verb in self._verbs[index]:
                form = self._sources[verb.language]["instruction"]
                if not _compile(verb.after).match(text, end, end + _CONTEXT):
                    continue
                lead = text[max(start - _CONTEXT, 0) : start]
                if (
                    _compile(form["after"]).match(text, end)
                    and _compile(form["before"]).search(lead[-40:])
                    and _compile(verb.before).search(lead)
                    and (
                        not verb.near
                        or _compile(verb.near).search(_clause(lead, text[start : end + _CONTEXT]))
                    )
                ):
                    found.append((verb.effect, start, end))
                    break
        return found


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
