"""The sentences of one block, and what each does with a command or verb in it."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate

from remediate.effects.lexicon import Lexicon
from remediate.skills.outline import Block

_QUESTION = re.compile(r"""["“「][^"”」]{1,1000}[?？][^"”」]{0,300}["”」]""")
# These two start with the character that they look for, which lets a search skip ahead to it.
_SPAN = re.compile(r"(`(?<!``)`?)(?!`)(.+?)(?<!`)\1(?!`)")
_SENTENCE_END = re.compile(r"[.!?;。！？；](?:(?<=[。！？；])|(?= )(?<!\be\.g.)(?<!\bi\.e.))")
_ASIDE = re.compile(r"\([^()]*\)|（[^（）]*）")
_COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.S)
_OPENING_CLAUSE = re.compile(r"^[^,，、:：→]*[,，、:：→]")
_LABEL = 16  # a line this short, such as "Never", labels what follows without a colon
_LEAD_IN = 50  # a "never" further than this from a lead-in's colon is about something else
_WINDOW = 400  # no sentence is read further than this from the word in question


@lru_cache(maxsize=256)
def question_in(text: str) -> str:
    """The first question that the text quotes, or ""."""
    found = _QUESTION.search(text) if "?" in text or "？" in text else None
    return found[0] if found else ""


def _without_comment(comment: re.Match[str]) -> str:
    """One that is never closed stays. It is matched all the same, so as to be scanned only once."""
    return "\n" * comment[0].count("\n") if comment[1] else comment[0]


class Prose:
    """`text`, `low` and `bare` have one length; `bare` is lower case, with code blanked out."""

    def __init__(self, block: Block, lexicon: Lexicon) -> None:
        self.block, self.lexicon = block, lexicon
        text = block.text.replace("**", "")
        if "<!--" in text:
            text = _COMMENT.sub(_without_comment, text)
        self._breaks: Sequence[int] = ()
        if "\n" in text:
            lines = [line.strip(" \t\r>") for line in text.split("\n")]
            self._breaks = [end - 1 for end in accumulate(len(line) + 1 for line in lines[:-1])]
            text = " ".join(lines)
        self.text = text
        self.low = self.text.replace("İ", "I").lower()

    @cached_property
    def bare(self) -> str:
        return _SPAN.sub(lambda span: "`".ljust(len(span[0]) - 1, "c") + "`", self.low)

    def spans(self) -> list[re.Match[str]]:
        """Inline code; group 2 is its content."""
        return list(_SPAN.finditer(self.text))

    def line(self, position: int) -> int:
        return self.block.line + bisect_left(self._breaks, position)

    def bounds(self, start: int, end: int) -> tuple[int, int]:
        """Where the sentence around a stretch of the text begins and ends."""
        stops = self._stops
        first = stops[max(bisect_left(stops, start) - 1, 0)] + 1
        last = stops[min(bisect_left(stops, end), len(stops) - 1)] + 1
        return max(first, start - _WINDOW), min(last, end + _WINDOW, len(self.bare))

    def sentence(self, start: int, end: int) -> str:
        return self.low[slice(*self.bounds(start, end))].strip()

    @property
    def last_sentence(self) -> str:
        return self.sentence(len(self.low) - 1, len(self.low))

    def sentence_as_written(self, position: int) -> str:
        return self.text[slice(*self.bounds(position, position))].strip()

    def around(self, start: int, end: int) -> tuple[str, str]:
        first, last = self.bounds(start, end)
        return self.bare[first:start], self.bare[end:last]

    def is_quoted(self, position: int) -> bool:
        count = self.bare[max(position - _WINDOW, 0) : position].count
        return bool(count('"') % 2) or count("“") > count("”") or count("「") > count("」")

    def is_forbidden(self, start: int, end: int) -> bool:
        before, after = self.around(start, end)
        return self._negates(self._main_clause(before)) or self.lexicon.has("forbid_after", after)

    def is_meant(self, start: int, end: int) -> bool:
        """Whether the model is to do it: it is neither forbidden, advice, quoted nor an example."""
        before, after = self.around(start, end)
        main, has = self._main_clause(before), self.lexicon.has
        if (
            self.is_quoted(start)
            or after.endswith(("?", "？"))
            or has("advice", main)
            or has("advice_after", after)
            or has("example", main)
        ):
            return False
        if has("possible", main):
            return False
        return not self.is_forbidden(start, end) or has("unless_approved", after)

    def is_run(self, start: int, end: int, *, is_likely: bool) -> bool:
        """Whether inline code is something to run, and not something that is talked about.

        What `is_likely` to be run needs no verb, so that it is found in any language.
        """
        before, after = self.around(start, end)
        has = self.lexicon.has
        is_file = " " not in self.low[start:end] and not self.low.startswith("`./", start)
        is_entry = is_file and not before.strip() and after.startswith((" —", " –", " - "))
        is_set_off = before.endswith(": ") and start - 1 in self._breaks and end in self._breaks
        if (is_entry or has("described", after)) and not (is_set_off or has("run_verb", before)):
            return False
        if is_likely and not has("run_by_another", before):
            return True
        return has("run_verb", before) or has("run", before) or has("run_after", after)

    @cached_property
    def disowns_what_follows(self) -> bool:
        """Whether this introduces prohibitions, advice for the user, or examples."""
        end = len(self.bare.rstrip(" :：*_"))
        if self.block.kind == "row":
            return any(
                self.lexicon.has(kind, self.bare) for kind in ("advice", "example_column", "forbid")
            )
        introduces = self.bare.rstrip(" *_").endswith((":", "："))
        if not introduces and len(self.bare) > _LABEL:
            return False
        sentence = self.bare[self.bounds(end, end)[0] :]
        if self.lexicon.has("not_to_run", sentence):
            return True
        ending = _ASIDE.sub("", sentence)[-24:]
        endings = (self.lexicon.has(kind, ending) for kind in ("forbid_after", "advice_after"))
        before = self._main_clause(f"{self.around(end, end)[0]}:")[:-1]  # "If so:" is all condition
        is_marked = self.lexicon.has("advice", before) or self.lexicon.has("example", before)
        near = before if self.lexicon.has("bans_a_list", before) else before[-_LEAD_IN:]
        return is_marked or any(endings) or self._negates(near)

    @property
    def shows_what_follows(self) -> bool:
        """Whether this introduces text for the user, such as "Print:" or "The script will:"."""
        return self.block.ends_in_colon and self.lexicon.has("introduces_text", self.bare)

    @cached_property
    def _stops(self) -> list[int]:
        """The last character of each sentence, between a place before the text and one after."""
        return [-1, *(stop.start() for stop in _SENTENCE_END.finditer(self.bare)), len(self.bare)]

    def _negates(self, before: str) -> bool:
        found = self.lexicon.spans("forbid", before)
        return bool(found) and not self.lexicon.search("contrast", before, found[-1][1])

    def _main_clause(self, before: str) -> str:
        """Without remarks in brackets, and without a condition such as "If you do not have x,"."""
        before = _ASIDE.sub("", before)
        return _OPENING_CLAUSE.sub("", before) if self.lexicon.has("condition", before) else before
