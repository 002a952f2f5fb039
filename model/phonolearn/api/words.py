"""From words, tables and problems to analyses, and from analyses to forms."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from phonolearn.analysis import Analysis
from phonolearn.arguments import checked
from phonolearn.formats.files import FileName, is_file, is_saved_analysis, read_text
from phonolearn.formats.grid import Row
from phonolearn.formats.problems import read_problem
from phonolearn.formats.saved import load
from phonolearn.formats.words import parse_table, read_words
from phonolearn.grammar.phonology import Phonology
from phonolearn.grammar.problem import Problem
from phonolearn.inference import infer as inferring, prediction as predicting
from phonolearn.learners import fit as fitting
from phonolearn.morphology.corpus import Corpus
from phonolearn.paradigms.fill import Filled
from phonosolver.backend import Backend, check_seed, get_backend
from phonosolver.errors import PhonoError, located, unknown
from phonosolver.threads import one_thread

Words = FileName | Corpus | Iterable[str] | Iterable[Mapping[Any, Any]]
"""A file, a list of words, or a table as one mapping from cell to form for each row."""
_STRESS_NOTE = (
    "Stress marks are not analysed, and new forms lack them. To analyse stress, write an acute "
    "accent on the vowel."
)


@checked
@one_thread()
def learn(
    words: Words,
    *,
    learner: str = "joint",
    backend: str | Backend = "lp",
    bias: str = "pmap",
    phonology: FileName | Problem | Phonology | None = None,
    seed: int = 0,
    test_stems: str | None = None,
    directions: str | None = None,
) -> Analysis:
    """Learn a lexicon and a grammar from a word list or a paradigm table.

    `learner` is "joint" or Driscoll's "reference", and `bias` is "pmap" or "none". The constraints
    of `phonology`, if it has any, replace the default ones, and none is discovered. `test_stems`
    and `directions` choose how the reference learner reads the paper's test for allomorphy.

    >>> pairs = [("rat", "rada"), ("kot", "kota"), ("lep", "leba")]
    >>> learn([{"sg": sg, "pl": pl} for sg, pl in pairs]).predict("mab")
    'map'
    """
    from phonolearn.learners.joint.learner import learn_joint
    from phonolearn.learners.reference.learner import learn_reference
    from phonolearn.learners.reference.readings import Reading

    chosen = {name: v for name, v in (("stems", test_stems), ("directions", directions)) if v}
    if chosen and learner != "reference":
        raise PhonoError("test stems and directions are options of the reference learner only")
    reference = partial(learn_reference, reading=Reading(**chosen))
    learners: dict[str, Callable[..., Analysis]] = {"joint": learn_joint, "reference": reference}
    if learner not in learners:
        raise unknown("learner", learner, learners)
    if bias not in ("pmap", "none"):
        raise unknown("bias", bias, ("pmap", "none"))
    corpus, solver = _corpus(words), get_backend(backend)
    if isinstance(phonology, str | os.PathLike):
        phonology = read_problem(phonology)
    if isinstance(phonology, Problem):
        phonology = phonology.phonology
    with located(corpus.source):
        analysis = learners[learner](corpus, solver, bias == "pmap", check_seed(seed), phonology)
    if analysis.lexicon.marks_stress:
        analysis = replace(analysis, notes=(*analysis.notes, _STRESS_NOTE))
    return replace(analysis, notes=(*corpus.notes, *analysis.notes))


@checked
def fill(table: Words, **options: Any) -> Filled:
    """Learn from a paradigm table, with the options of `learn`, and fill its gaps."""
    corpus = _corpus(table)
    if not corpus.cells:
        raise PhonoError(
            f"{corpus.source or 'this'} is a word list; fill needs a table with a header"
        )
    return Filled(corpus, learn(corpus, **options))


@checked
@one_thread()
def fit(problem: FileName | Problem, *, backend: str | Backend = "lp", seed: int = 0) -> Analysis:
    """A grammar that derives a problem's pairs against all candidates, or why there is none.

    >>> fit("voicing").predict("apak-z")
    'apaksa'
    """
    stated = problem if isinstance(problem, Problem) else read_problem(problem)
    return fitting.fit(stated, get_backend(backend), check_seed(seed))


@checked
def freeride(
    problem: FileName | Problem | Analysis,
    *,
    backend: str | Backend = "bcd",
    contextual: bool = True,
) -> Analysis:
    """McCarthy's Free-Ride Learning Algorithm, on a problem or on an analysis.

    >>> freeride("sanskrit").rides.maps
    (('ai', 'eː'), ('au', 'oː'))
    """
    from phonolearn.learners.freeride.learner import ride_on, take_free_rides

    source = problem if isinstance(problem, Problem) else analysis_or_problem(problem)
    solver = get_backend(backend)
    if isinstance(source, Analysis):
        return ride_on(source, solver, contextual=contextual)
    for fitter in fitting.fitters_for(source):
        analysis = take_free_rides(
            fitter, solver, contextual=contextual, root_last=bool(source.root)
        )
        if analysis.grammar:
            break
    return analysis


@checked
def predict(analysis: Analysis | FileName, *inputs: str | Iterable[str]) -> predicting.Predictions:
    """The surface forms of underlying forms such as `apak-z`."""
    return predicting.predict(_analysis(analysis), _flat(inputs))


@checked
def infer(analysis: Analysis | FileName, *words: str | Iterable[str]) -> inferring.Inferences:
    """The underlying forms that the grammar maps to each newly heard word.

    >>> infer(freeride("sanskrit"), "veː")[0].underlying
    ['vai']
    """
    return inferring.infer(_analysis(analysis), _flat(words))


def analysis_or_problem(
    source: FileName | Analysis, encoding: str | None = None
) -> Analysis | Problem:
    """A saved analysis, a problem file or a built-in problem, whichever `source` is."""
    if isinstance(source, Analysis):
        return source
    with located(str(source)):
        saved = is_file(source) and is_saved_analysis(read_text(source, encoding))
    return load(source) if saved else read_problem(source, encoding)


def _analysis(source: Analysis | FileName) -> Analysis:
    return source if isinstance(source, Analysis) else load(source)


def _flat(texts: Iterable[str | Iterable[str]]) -> list[str]:
    flat = [text for given in texts for text in ([given] if isinstance(given, str) else given)]
    if odd := [text for text in flat if not isinstance(text, str)]:
        raise PhonoError(f"forms must be strings, not {odd[0]!r}")
    return flat


def _corpus(words: Words) -> Corpus:
    if isinstance(words, Corpus):
        return words
    if isinstance(words, str | os.PathLike):
        return read_words(words)
    given: list[Any] = list(words.values() if isinstance(words, Mapping) else words)
    if not given or not all(isinstance(row, Mapping) for row in given):
        return Corpus.of(list(words) if isinstance(words, Mapping) else given)
    cells = list(dict.fromkeys(cell for row in given for cell in row))
    rows = [
        [form if isinstance(form := row.get(cell), str) else "" for cell in cells] for row in given
    ]
    return parse_table(
        [Row(n, row) for n, row in enumerate([list(map(str, cells)), *rows], start=1)]
    )
