"""Rank, try free rides of both kinds, and say what changed."""

from collections.abc import Sequence
from dataclasses import replace

from phonolearn.analysis import Analysis, Rejection, Rides, Settings, Shift
from phonolearn.candidates.forms import Datum, Underlying
from phonolearn.grammar.maps import Map
from phonolearn.learners.fit import analysis_of, restrictive
from phonolearn.learners.freeride.across_the_board import AcrossTheBoard
from phonolearn.learners.freeride.bmcd import Best, Outcome, bmcd
from phonolearn.learners.freeride.contextual import contextual_rides
from phonolearn.learners.freeride.surgery import Riders, Surgery
from phonolearn.morphology.lexicon import Lexicon
from phonolearn.search import exact
from phonolearn.search.fitter import Fitter
from phonosolver.backend import Backend, Solution, backend_name
from phonosolver.grammar import Ranking, Weights
from phonosolver.loop import Learned
from phonosolver.progress import announce
from phonosolver.ranking.demotion import Demotion

_MOST_EXCLUDED = 12


def take_free_rides(
    fitter: Fitter, backend: Backend, *, contextual: bool, root_last: bool
) -> Analysis:
    """The analysis of a fitter's data with the most restrictive ranking that rides allow.

    Rides are judged by Biased Constraint Demotion. Any other `backend` fits the lexicon they give.
    """
    settings = Settings(learner="freeride", backend=backend_name(backend))
    first = fitter.fit(Demotion("bcd"))
    before = first.solution.grammar
    if not isinstance(before, Ranking):
        return analysis_of(fitter, first, settings, root_last)
    surgery = Surgery(fitter.phonology, fitter.derivations(before))
    start = Best({}, Outcome(before, first.support, before.r_measure(first.support.faithfulness)))
    across = AcrossTheBoard(surgery, start)
    whole = best = across.search()
    if contextual:
        outputs = {found.result for found in _taken(surgery, whole.riders)}
        best = contextual_rides(surgery, [m for m in surgery.maps if m.result not in outputs], best)

    after, inventory = surgery.fitter(best.riders), fitter.phonology.inventory
    ranking = best.outcome.ranking
    assert ranking is not None
    changed = {
        (inventory.spell(old), inventory.spell(new)): None
        for was, now in zip(surgery.data, after.data)
        for old, new in zip(was.input.morphemes, now.input.morphemes)
        if old != new
    }
    surface = [Datum(Underlying((datum.output,)), datum.output) for datum in surgery.data]
    rides = Rides(
        tuple((inventory.spell(a), inventory.spell(b)) for a, b in _taken(surgery, best.riders)),
        before,
        best is not whole,
        tuple(changed),
        _excluded(surgery, after.data, before, ranking),
        bmcd(surgery.fitter_of(surface), fitter.phonology.no_support).ranking,
    )
    learned = Learned(Solution(ranking), best.outcome.support, ())
    if backend_name(backend) != "bcd":
        learned = restrictive(after, backend, seed=0)
    analysis = analysis_of(after, learned, settings, root_last)
    return replace(analysis, rides=rides, rejected=_rejected(across, start, best))


def ride_on(analysis: Analysis, backend: Backend, *, contextual: bool) -> Analysis:
    """Rank an analysis's own constraints over its own lexicon, and take the rides that help."""
    old = analysis.lexicon
    fitter = Fitter(analysis.phonology, list(old.derivations))
    ranked = take_free_rides(fitter, backend, contextual=contextual, root_last=old.root_last)
    new = {datum: word.parses[0] for datum, word in zip(fitter.data, ranked.words)}
    words = [
        replace(word, parses=tuple(new.get(p.derivation.datum, p) for p in word.parses))
        for word in old.words
    ]
    cells = [affix.cell for affix in old.affixes if affix.cell]
    notes = ranked.notes
    if ranked.solution.conflict and isinstance(analysis.grammar, Weights):
        gang = ranked.solution.conflict.ganging(analysis.grammar)
        notes = (*notes, *(f"Only weights fit, by a gang effect. {line}" for line in gang))
    lexicon = Lexicon.of(words, cells=cells, root_last=old.root_last)
    return replace(
        ranked, lexicon=lexicon, settings=analysis.settings | ranked.settings, notes=notes
    )


def _taken(surgery: Surgery, riders: Riders) -> list[Map]:
    used = {
        Map(source, site.morpheme[max(site.position, 0) : site.position + 1])
        for site, source in riders.items()
        if source is not None
    }
    return [found for found in surgery.maps if found in used]


def _rejected(across: AcrossTheBoard, start: Best, best: Best) -> tuple[Rejection, ...]:
    """What each map gives when it alone rides across the board, unless that was adopted."""
    rejected, surgery = [], across.surgery
    for n, found in enumerate(across.maps):
        announce("Explaining rejected rides", n, len(across.maps))
        if (riders := across.riders({found.result: found})) == best.riders:
            continue
        alone = bmcd(surgery.fitter(riders), across.common)
        if alone.ranking is None:
            reasons = ("No ranking fits.", *alone.reasons)
        elif alone.r_measure <= start.outcome.r_measure:
            reasons = (
                f"A ranking fits, but nothing is gained: its r-measure is {alone.r_measure}.",
            )
        elif found in _taken(surgery, best.riders):
            continue
        else:
            reasons = (
                f"Its r-measure is {alone.r_measure}, and other rides do as well or better.",
            )
        label = f"{found.spell(surgery.phonology.inventory)} alone, across the board"
        rejected.append(Rejection(label, reasons))
    for found in surgery.maps:
        if len(found.result) > 1:
            reason = (
                "It was not tried: a ride replaces one segment of the output, and this has more."
            )
            rejected.append(Rejection(found.spell(surgery.phonology.inventory), (reason,)))
    return tuple(rejected)


def _excluded(
    surgery: Surgery, data: Sequence[Datum], before: Ranking, after: Ranking
) -> tuple[Shift, ...]:
    """Inputs that used to surface faithfully and no longer do.

    They are sought among the old forms of the words that rode, and those forms with
    another segment in place of a map's output.
    """
    inventory = surgery.phonology.inventory
    rode = [was.input.segments for was, now in zip(surgery.data, data) if was != now]
    rode = rode[:_MOST_EXCLUDED]
    results = {found.result for found in surgery.maps}
    near = [
        (*form[:at], symbol, *form[at + 1 :])
        for form in rode
        for at, segment in enumerate(form)
        if (segment,) in results
        for symbol in inventory.symbols
    ]
    forms = list(dict.fromkeys(rode + near))
    probes = surgery.fitter_of([Datum(Underlying((form,)), form) for form in forms])
    already, now = (probes.wrong(ranking).words.tolist() for ranking in (before, after))
    lost = [forms[word] for word in now if word not in already][:_MOST_EXCLUDED]
    outputs = exact.optima(surgery.phonology, after, [Underlying((form,)) for form in lost])
    return tuple(
        Shift(inventory.spell(form), " ~ ".join(inventory.spell(c.output) or "∅" for c in best))
        for form, best in zip(lost, outputs)
    )
