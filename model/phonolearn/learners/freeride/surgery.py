"""The identity maps that could take a ride, and surgery on morphemes."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from phonolearn.candidates.forms import Candidate, Datum, Underlying
from phonolearn.grammar.maps import unfaithful_maps
from phonolearn.grammar.phonology import Phonology
from phonolearn.search.fitter import Fitter
from phonolearn.segments.inventory import Form


class Site(NamedTuple):
    """A segment of a morpheme, or at -1 and its length, the room at its edges.

    `side` is -1 for a prefix, 0 for a root and 1 for a suffix.
    """

    morpheme: Form
    side: int
    position: int


Riders = Mapping[Site, Form | None]
"""What stands at each site that has been decided: a map's source, or None for no ride."""


class Surgery:
    """The words before any ride, and the words that any choice of riders gives."""

    def __init__(self, phonology: Phonology, parses: Sequence[Candidate]) -> None:
        self.phonology = phonology
        self.data = [parse.datum for parse in parses]
        self.maps = unfaithful_maps(phonology, parses)
        self._known = dict(zip(self.data, parses))
        self.sites = [self._sites(parse.input) for parse in parses]
        """For each word, the site of each of its segments."""
        self._kept = [
            {self.sites[n][at] for at, source, result in parse.maps() if source == result}
            for n, parse in enumerate(parses)
        ]
        self.identities: dict[Form, list[Site]] = {}
        """For each segment, the sites where some word maps it to itself."""
        for site in sorted(set().union(*self._kept)):
            self.identities.setdefault((site.morpheme[site.position],), []).append(site)
        # A frozen segment hides a ride from every constraint only if none looks at its
        # neighbours in the input, and the ride leaves something in its place.
        places = [constraint.place for constraint in phonology.faithfulness.values()]
        self._local = all(found.source for found in self.maps) and not any(
            place.position or place.left or place.right for place in places
        )

    def edges(self, word: int) -> list[Site]:
        """The room at both edges of each morpheme of a word."""
        morphemes = dict.fromkeys(site[:2] for site in self.sites[word])
        return [Site(form, side, at) for form, side in morphemes for at in (-1, len(form))]

    def datum(self, word: int, riders: Riders, undecided: Collection[Site] = ()) -> Datum:
        """A word after surgery, with any undecided sites frozen."""
        form, output = self.data[word]
        morphemes, frozen, length = [], [], 0
        for n, morpheme in enumerate(form.morphemes):
            side = _side(n, form)
            new: Form = ()
            for position in range(-1, len(morpheme) + 1):
                site = Site(morpheme, side, position)
                if site in undecided:
                    frozen.append(length + len(new))
                ride = riders.get(site)
                new += morpheme[max(position, 0) : position + 1] if ride is None else ride
            morphemes.append(new)
            length += len(new)
        return Datum(Underlying(tuple(morphemes), form.root, frozenset(frozen)), output)

    def fitter(self, riders: Riders, undecided: Collection[Site] = ()) -> Fitter:
        """The words after surgery, as far as they are the same however `undecided` is decided.

        So the pairs that this fitter finds hold in every lexicon that agrees with `riders`.
        """
        data = []
        for word, sites in enumerate(self.sites):
            waiting = {site for site in sites if site in undecided}
            if not waiting or (self._local and waiting <= self._kept[word]):
                data.append(self.datum(word, riders, waiting))
        return self.fitter_of(data)

    def fitter_of(self, data: Sequence[Datum]) -> Fitter:
        """A fitter that shares the correspondences found so far."""
        return Fitter(self.phonology, data, self._known)

    @staticmethod
    def _sites(form: Underlying) -> list[Site]:
        morphemes = enumerate(form.morphemes)
        return [Site(m, _side(n, form), at) for n, m in morphemes for at in range(len(m))]


def _side(morpheme: int, form: Underlying) -> int:
    return (morpheme > form.root) - (morpheme < form.root)
