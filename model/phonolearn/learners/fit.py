"""A grammar for given input-output pairs, tested against all candidates."""

from dataclasses import replace

from phonolearn.analysis import Analysis, Settings
from phonolearn.candidates.forms import Datum, Step
from phonolearn.candidates.operations import CHANGE, DELETE, INSERT
from phonolearn.grammar.counterparts import likely_changes, with_counterparts
from phonolearn.grammar.problem import Problem
from phonolearn.morphology.lexicon import Lexicon, Parse, Word
from phonolearn.search.correspondence import likeliest
from phonolearn.search.fitter import Fitter
from phonolearn.segments.inventory import Form, Inventory
from phonolearn.segments.natural import contrastive_features
from phonosolver.backend import Backend, backend_name
from phonosolver.errors import PhonoError
from phonosolver.loop import Learned
from phonosolver.ranking.demotion import Demotion


def fitters_for(problem: Problem) -> list[Fitter]:
    """The fitters to try in turn: with any counterparts that the data lack, and then without."""
    if not problem.phonology.constraints:
        raise PhonoError("the problem has no constraints; list them under [constraints]")
    if not problem.data:
        raise PhonoError('the problem has no data; add a line such as data = ["pad -> pat"]')
    plain, phonology = Fitter(problem.phonology, problem.data), problem.phonology
    winners = plain.winners()
    larger = (
        phonology
        if problem.closed
        else with_counterparts(phonology, likely_changes(phonology, winners))
    )
    return [plain] if larger is phonology else [Fitter(larger, problem.data), plain]


def fit(problem: Problem, backend: Backend, seed: int = 0) -> Analysis:
    """The most restrictive grammar that derives every pair, or the proof that none does."""
    for fitter in fitters_for(problem):
        if (learned := restrictive(fitter, backend, seed)).solution.grammar is not None:
            break
    settings = Settings(learner="fit", backend=backend_name(backend), seed=seed)
    return analysis_of(fitter, learned, settings, root_last=bool(problem.root))


def restrictive(fitter: Fitter, backend: Backend, seed: int) -> Learned:
    """The backend's answer, given the pairs that Biased Constraint Demotion gathers.

    A ranking must be right under every order of its strata, so it meets the losers that show what
    has to be above what. Weights can pass the data without ever meeting them.
    """
    ranked = fitter.fit(Demotion("bcd"))
    if ranked.solution.grammar is not None:
        return fitter.fit(backend, seed=seed, support=ranked.support)
    return fitter.fit(backend, seed=seed, errors=[*ranked.errors, *fitter.violated_markedness()])


def analysis_of(fitter: Fitter, learned: Learned, settings: Settings, root_last: bool) -> Analysis:
    """The analysis of a fitter's data."""
    inventory, solution = fitter.phonology.inventory, learned.solution
    words = [
        Word(inventory, inventory.spell(derivation.output), (Parse.of(derivation),))
        for derivation in fitter.derivations(solution.grammar)
    ]
    lexicon = Lexicon.of(words, root_last=root_last)
    notes = (*solution.notes, *unguarded_changes(fitter, learned))
    solution = replace(solution, notes=())
    return Analysis(fitter.phonology, solution, learned.support, lexicon, settings, notes=notes)


def unguarded_changes(fitter: Fitter, learned: Learned) -> list[str]:
    """Say so when a conflict comes from a change that no constraint forbids, and what would."""
    phonology, notes = fitter.phonology, dict[str, None]()
    clash = learned.solution.conflict.pairs if learned.solution.conflict else ()
    for error in learned.errors:
        if error.pair in clash and not any(error.loser[n] for n in phonology.faithfulness):
            form, loser = fitter.data[error.datum].input, phonology.inventory.read(error.pair.loser)
            for parse in filter(None, likeliest(phonology, [Datum(form, loser)])):
                for at, step in parse.unfaithful_steps()[:1]:
                    guard, limit = _remedies(form.segments[at:], step, phonology.inventory)
                    note = (
                        f"No faithfulness constraint objects to /{error.pair.input}/ → "
                        f"[{error.pair.loser or '∅'}]. Add {guard}, or under [gen] {limit}."
                    )
                    notes[note] = None
    return list(notes)


def _remedies(source: Form, step: Step, inventory: Inventory) -> tuple[str, str]:
    """A constraint against a step from `source`, and how GEN can be kept from taking it."""
    if (operation := step.operation) != CHANGE:
        guard = {DELETE: "Max", INSERT: "Dep"}.get(operation, operation.constraint)
        return guard, f"say {operation.name} = false"
    a, b = inventory.index[source[0]], inventory.index[step.output[0]]
    features = inventory.features
    name = next(f for f in contrastive_features(inventory) if features[f][a] * features[f][b] < 0)
    return f"Ident({name})", 'list the features that may change, as in features = ["voice"]'
