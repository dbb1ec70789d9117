"""Find many words in a text at once."""

import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial

# Every match, overlapping ones too, in the order of their ends: the word's index, start and end.
Finder = Callable[[str], Iterable[tuple[int, int, int]]]

if sys.version_info < (3, 15):
    from ahocorasick_rs import AhoCorasick

    def finder(words: Sequence[str]) -> Finder:
        return partial(AhoCorasick(words).find_matches_as_indexes, overlapping=True)

else:
    # ahocorasick-rs has no wheel for this Python, and building it takes Rust.
    from ahocorapy.keywordtree import KeywordTree

    def finder(words: Sequence[str]) -> Finder:
        indexes = {word: index for index, word in enumerate(words)}
        tree = KeywordTree()
        for word in words:
            tree.add(word)
        tree.finalize()
        return lambda text: [(indexes[w], at, at + len(w)) for w, at in tree.search_all(text)]
