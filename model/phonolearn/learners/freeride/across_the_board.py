"""The Free-Ride Learning Algorithm (24), with the power set pruned by branch and bound.

The paper ranks a lexicon for every set of maps. Here a set is built up one output segment at a
time. The pairs that hold however the rest is decided give a bound: if they are inconsistent, or
allow no higher r-measure, so is every completion. A segment is decided only when the most
restrictive ranking of those pairs fails to keep it, so harmless maps are never branched on.
"""

from collections.abc import Mapping

from phonolearn.grammar.maps import Map
from phonolearn.learners.freeride.bmcd import Best, bmcd
from phonolearn.learners.freeride.surgery import Riders, Site, Surgery
from phonolearn.segments.inventory import Form
from phonosolver.errors import PhonoError
from phonosolver.progress import announce
from phonosolver.support import Support

_MOST_NODES = 5_000
Decisions = Mapping[Form, Map | None]
"""For some output segments, the map that they all ride on, or None."""


class AcrossTheBoard:
    """The search for the set of maps with the highest r-measure. The answer is `best`."""

    def __init__(self, surgery: Surgery, best: Best) -> None:
        self.surgery, self.best, self._nodes = surgery, best, 0
        self._options: dict[Form, list[Map]] = {}
        for found in surgery.maps:
            if found.result in surgery.identities:
                self._options.setdefault(found.result, []).append(found)
        self.maps = [found for options in self._options.values() for found in options]
        empty = surgery.phonology.no_support
        self.common = bmcd(surgery.fitter({}, self._undecided({})), empty, to_beat=-1).support
        """Pairs that hold in every lexicon."""

    def riders(self, decisions: Decisions) -> Riders:
        """Subst in (24): every identity map with a chosen map's output takes its input."""
        chosen = [found for found in decisions.values() if found]
        return {site: m.source for m in chosen for site in self.surgery.identities[m.result]}

    def search(self) -> Best:
        """The best lexicon, which is the one given unless another has a higher r-measure."""
        if self._bound({}, self.common)[0]:
            for found in self.maps:
                if not self._bound({found.result: found}, self.common)[0]:
                    self._options[found.result].remove(found)
            hopeless = [segment for segment, options in self._options.items() if not options]
            self._branch(dict.fromkeys(hopeless), self.common)
        return self.best

    def _undecided(self, decisions: Decisions) -> set[Site]:
        waiting = self._options.keys() - decisions.keys()
        return {site for segment in waiting for site in self.surgery.identities[segment]}

    def _bound(self, decisions: Decisions, support: Support) -> tuple[bool, Support]:
        """Whether some completion might beat the best so far, and the pairs that all share."""
        to_beat = self.best.outcome.r_measure
        fitter = self.surgery.fitter(self.riders(decisions), self._undecided(decisions))
        outcome = bmcd(fitter, support, to_beat=to_beat)
        return outcome.r_measure > to_beat, outcome.support

    def _branch(self, decisions: Decisions, support: Support) -> None:
        self._nodes += 1
        announce("Trying sets of free rides", self._nodes)
        if self._nodes > _MOST_NODES:
            raise PhonoError(f"the rides interact too much: {_MOST_NODES:,} sets did not settle it")
        promising, support = self._bound(decisions, support)
        if not promising:
            return
        riders = self.riders(decisions)
        if (disputed := self._disputed(decisions, support)) is None:
            outcome = bmcd(self.surgery.fitter(riders), support)
            if outcome.r_measure > self.best.outcome.r_measure:
                self.best = Best(riders, outcome)
            waiting = (segment for segment in self._options if segment not in decisions)
            if (disputed := next(waiting, None)) is None:
                return
            # The full check found more than the bound did, so look again with what it found.
            certain = bmcd(self.surgery.fitter(riders, self._undecided(decisions)), support)
            if certain.r_measure <= self.best.outcome.r_measure:
                return
            support = certain.support
        for option in (*self._options[disputed], None):
            self._branch({**decisions, disputed: option}, support)

    def _disputed(self, decisions: Decisions, support: Support) -> Form | None:
        """An undecided segment that the ranking of `support` does not keep as it is."""
        surgery = self.surgery
        ranking = bmcd(surgery.fitter_of([]), support).ranking
        assert ranking is not None
        losers = surgery.fitter(self.riders(decisions)).losers(ranking, first_only=True)
        changed = (source for loser in losers for _, source, _ in loser.changes())
        return next((s for s in changed if s in self._options and s not in decisions), None)
