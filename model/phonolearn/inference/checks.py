"""Whether an analysis's grammar does derive its words: a saved one may have been edited."""

from weakref import WeakKeyDictionary

from phonolearn.analysis import Analysis
from phonolearn.inference.competitors import contest_of
from phonolearn.tableaux.grammars import some_of
from phonosolver.grammar import Weights
from phonosolver.support import Pair

_checked: WeakKeyDictionary[Analysis, list[Pair]] = WeakKeyDictionary()


def failures(analysis: Analysis) -> list[Pair]:
    """Each regular word that the grammar does not derive, with what it gives instead."""
    if analysis.grammar is None or not analysis.loaded:
        return []
    if analysis not in _checked:
        _checked[analysis] = contest_of(analysis, analysis.phonology).failures(analysis.grammar)
    return _checked[analysis]


def failure_notes(analysis: Analysis) -> list[str]:
    """A sentence on the words that are not derived, if there are any."""
    if not (pairs := failures(analysis)):
        return []
    subject = (
        "weights no longer derive"
        if isinstance(analysis.grammar, Weights)
        else "ranking no longer derives"
    )
    words = [f"/{form}/ gives [{loser or '∅'}] for [{word}]" for form, word, loser in pairs]
    return [f"The {subject} {len(pairs):,} of the saved words: {some_of(words, 3)}."]
