"""The shortest description of words as stems and suffixes. Words are strings, a letter a segment.

This is minimum description length (Rissanen 1978), as Goldsmith (2001) applies it to morphology.
The code spells each stem and each suffix once, and then says for every stem which suffixes it was
seen with. Given the suffixes' rates, the best set of stems is found exactly on the trie of the
words. The rates are then estimated again, and a suffix that costs more than it saves is dropped.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import inf, log2
from statistics import fmean
from typing import Self

from phonolearn.learners.joint.stem_code import StemCode
from phonosolver.progress import announce

_LONGEST_SUFFIX = 10
_MOST_SUFFIXES = 400
_MOST_ROUNDS = 12
_MOST_OPEN = 3
"""A word chooses among its three longest listed stems."""
_HIGHEST_RATE = 0.95
_KINDS = 4
"""A suffix's rate depends on the broad class of the stem's last segment."""
_Solution = tuple[float, list[tuple[str, str]]]
"""Bits, and each word with its stem."""


@dataclass
class _Node:
    """A string that begins several words, and the words that no longer such string begins."""

    stem: str
    children: list["_Node"] = field(default_factory=list)
    words: list[str] = field(default_factory=list)


class SuffixCode:
    """The description of some words as stems and suffixes, read backwards if `direction` is -1."""

    def __init__(
        self, words: Iterable[str], kinds: dict[str, int], direction: int, core: float = 0
    ) -> None:
        self.words = sorted(word[::direction] for word in words)
        self.kinds, self.direction = kinds, direction
        self._rarest = max(2, len(self.words) // 1000)
        self.present: dict[str, list[float]] = {}
        """For each suffix and kind of stem, the extra bits if the stem is seen with it."""
        self.absent = [0.0] * _KINDS
        """For each kind of stem, the bits if it is seen with no suffix."""
        self._stem_bits: dict[str, float] = {}
        self._options: dict[str, list[str]] = {}
        """For each word, the possible stems that no other word shares."""
        self._reach: dict[str, str] = {}
        """For each node, the shortest stem that any word under it can use."""
        self._solved: dict[tuple[str, tuple[str, ...], str | None], _Solution] = {}
        self._estimate(self._branchings(core), conditional=False)
        self._cut()

    def fit(self) -> Self:
        """Estimate the rates and cut again, until little changes."""
        useless: set[str] = set()
        for turn in range(_MOST_ROUNDS):
            announce("Cutting words", turn)
            before = self._stems
            self._estimate([p for p in self._parses() if p[1] not in useless], conditional=turn > 0)
            useless = self._useless(*self._cut(), self._parses())
            changed = sum(before[word] != stem for word, stem in self._stems.items())
            if turn and not useless and changed <= len(before) / 2000:
                break
        self._release_stem_edges()
        return self

    def stem(self, word: str) -> str:
        """A word's stem."""
        return self._stems[word[:: self.direction]][:: self.direction]

    def is_paradigmatic(self, density: float) -> bool:
        """Whether most words share a stem, and fill this share of the table: not just rhymes."""
        uses = Counter(self._stems.values())
        shared = sum(n for n in uses.values() if n > 1) > 0.6 * len(self.words)
        return (
            shared and len(uses) > 3 and len(self.words) >= density * len(uses) * len(self.present)
        )

    def stems_an_affix(self) -> float:
        """How many stems an overt suffix occurs with, on average."""
        overt = [suffix for _, suffix in self._parses() if suffix]
        return len(overt) / max(len(set(overt)), 1)

    def is_inside_out(self) -> bool:
        """Whether the suffixes are both more and longer than the stems, and so really the stems."""
        stems, suffixes = map(set, zip(*self._parses()))
        return len(suffixes) > len(stems) and fmean(map(len, suffixes)) > fmean(map(len, stems))

    def _release_stem_edges(self) -> None:
        """Give back a stem's last segment where it went to the suffixes because it alternates.

        Such suffixes are a segment plus a commoner suffix, and their stems take no other kind.
        """
        counts, taken = Counter(suffix for _, suffix in self._parses()), defaultdict(list)
        for stem, suffix in self._parses():
            taken[stem].append(suffix)
        compound = {s for s in counts if s and counts[s[1:]] >= 2 * counts[s]}
        paradigms = [suffixes for suffixes in taken.values() if len(suffixes) > 1]
        uses = Counter(suffix for suffixes in paradigms for suffix in suffixes)
        pure = Counter(
            s for suffixes in paradigms if compound.issuperset(suffixes) for s in suffixes
        )
        for word, stem in self._stems.items():
            if pure[suffix := word[len(stem) :]] > 0.8 * uses[suffix]:
                self._stems[word] = word[: len(stem) + 1]

    def _parses(self) -> list[tuple[str, str]]:
        return [(stem, word[len(stem) :]) for word, stem in self._stems.items()]

    def _cut(self) -> tuple[list[_Node], list[_Solution]]:
        trees = self._forest()
        solved = [self._solve(tree, ()) for tree in trees]
        self._stems = {word: stem for _, parses in solved for word, stem in parses}
        self.bits = sum(bits for bits, _ in solved) + sum(map(self._suffix_bits, self.present))
        return trees, solved

    def _branchings(self, core: float) -> list[tuple[str, str]]:
        """A first guess (Harris 1955): stems after which words differ, with endings that recur.

        An ending must be at least the share `core` as common as the commonest.
        """
        endings = defaultdict(list)
        for word in self.words:
            for cut in range(max(len(word) - _LONGEST_SUFFIX, 1), len(word) + 1):
                endings[word[:cut]].append(word[cut:])
        # A string that begins very many words is a prefix, and what follows it no suffix.
        most = max(12, 2.5 * len(self.words) ** 0.5)
        forks = {
            stem: ends
            for stem, ends in endings.items()
            if ends[0][:1] != ends[-1][:1] and len(ends) <= most
        }
        counts = Counter(ending for ends in forks.values() for ending in ends)
        least = max(2, core * max(counts.values(), default=0))
        common = {ending for ending, n in counts.most_common(_MOST_SUFFIXES) if n >= least}
        kept = {stem: [end for end in ends if end in common] for stem, ends in forks.items()}
        return [
            (stem, ending)
            for stem, ends in kept.items()
            if ends and ends[0][:1] != ends[-1][:1]
            for ending in ends
        ]

    def _estimate(self, parses: list[tuple[str, str]], *, conditional: bool) -> None:
        stems = sorted({stem for stem, _ in parses}) or self.words
        self.spelling, self._stem_bits = StemCode(stems, self.kinds), {}
        of_kind = Counter(self.kinds[stem[-1]] for stem in stems)
        seen = Counter((suffix, self.kinds[stem[-1]]) for stem, suffix in parses)
        counts = Counter(suffix for _, suffix in parses)
        self.present, self.absent = {}, [0.0] * _KINDS
        for suffix in sorted({"", *(suffix for suffix, n in counts.items() if n >= self._rarest)}):
            overall = max(counts[suffix], 0.1) / len(stems)
            self.present[suffix] = []
            for kind in range(_KINDS):
                rate = (seen[suffix, kind] + overall) / (of_kind[kind] + 1)
                rate = min(rate if conditional else overall, _HIGHEST_RATE)
                self.present[suffix].append(log2((1 - rate) / rate))
                self.absent[kind] -= log2(1 - rate)

    def _suffix_bits(self, suffix: str) -> float:
        return sum(self.spelling.letters[letter] + 1.5 for letter in suffix)

    def _open(self, stem: str) -> float:
        """The bits to list a stem that is seen with no suffix."""
        if stem not in self._stem_bits:
            self._stem_bits[stem] = self.spelling(stem) + self.absent[self.kinds[stem[-1]]]
        return self._stem_bits[stem]

    def _forest(self) -> list[_Node]:
        """The possible stems that words share, nested by prefix. Each tree is its own problem."""
        lengths = sorted({len(suffix) for suffix in self.present}, reverse=True)
        self._options = {
            word: [
                word[:cut]
                for n in lengths
                if (cut := len(word) - n) > 0 and word[cut:] in self.present
            ]
            for word in self.words
        }
        uses = Counter(stem for stems in self._options.values() for stem in stems)
        nodes = {stem: _Node(stem) for stem in sorted(uses) if uses[stem] > 1}
        parents: dict[str, str] = {}
        trees = []
        for word, stems in self._options.items():
            shared = [stem for stem in stems if stem in nodes]
            self._options[word] = [stem for stem in stems if stem not in nodes]
            if shared:
                nodes[shared[-1]].words.append(word)
                for stem in shared[1:]:  # a tree must reach up to every stem that its words can use
                    parents[stem] = min(parents.get(stem, stem), shared[0])
            else:
                trees.append(_Node("", words=[word]))
        for stem in reversed(nodes):
            if stem in parents:
                above = next(stem[:n] for n in range(len(stem) - 1, 0, -1) if stem[:n] in nodes)
                nodes[above].children.append(nodes[stem])
                if parents[stem] != above:
                    parents[above] = min(parents.get(above, above), parents[stem])
            else:
                trees.append(nodes[stem])
        self._reach, self._solved = parents, {}
        return trees

    def _solve(self, node: _Node, opened: tuple[str, ...], without: str | None = None) -> _Solution:
        """The least bits for the words under a node, given the stems above that are listed."""
        present, kinds = self.present, self.kinds
        reach = len(self._reach.get(node.stem, node.stem))
        opened = tuple(stem for stem in opened if len(stem) >= reach)[-_MOST_OPEN:]
        if (key := (node.stem, opened, without)) in self._solved and node.stem:
            return self._solved[key]
        best: _Solution = inf, []
        for stems in (opened, (*opened, node.stem)) if node.stem else (opened,):
            bits, parses = self._open(node.stem) if stems is not opened else 0.0, []
            for word in node.words:
                least, chosen = inf, word
                for stem in (*stems, *self._options[word]):
                    if (suffix := word[len(stem) :]) in present and suffix != without:
                        cost = present[suffix][kinds[stem[-1]]]
                        cost += 0 if stem in stems else self._open(stem)
                        if cost < least:
                            least, chosen = cost, stem
                bits += least
                parses.append((word, chosen))
            for child in node.children if bits < inf else ():
                cost, below = self._solve(child, stems, without)
                bits += cost
                parses += below
            if bits < best[0] or not best[1]:
                best = bits, parses
        self._solved[key] = best
        return best

    def _useless(
        self,
        trees: list[_Node],
        solved: list[_Solution],
        parses: list[tuple[str, str]],
    ) -> set[str]:
        """Suffixes that the description is shorter without, of which no two share a tree."""
        users = defaultdict(set)
        for n, (_, some) in enumerate(solved):
            for word, stem in some:
                users[word[len(stem) :]].add(n)
        of_kind = Counter(self.kinds[stem[-1]] for stem in {stem for stem, _ in parses})
        useless, touched = set(), set[int]()
        for suffix in sorted(users, key=lambda suffix: (len(users[suffix]), suffix)):
            if suffix and touched.isdisjoint(users[suffix]):
                odds = self.present[suffix]
                saved = sum(of_kind[kind] * log2(1 + 2 ** -odds[kind]) for kind in range(_KINDS))
                sample = sorted(users[suffix])[:: len(users[suffix]) // 30 + 1]
                extra = sum(self._solve(trees[n], (), suffix)[0] - solved[n][0] for n in sample)
                if extra * len(users[suffix]) / len(sample) < saved + self._suffix_bits(suffix):
                    useless.add(suffix)
                    touched |= users[suffix]
        return useless
