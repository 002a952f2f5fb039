import os
import subprocess
import sys

import pytest

import phonolearn
from phonolearn import PhonoError, learn
from phonolearn.explain.processes import processes
from phonolearn.simulation.scores import score


def table(cells, text):
    return [
        dict(zip(cells.split(), (form.strip("-") for form in row.split())))
        for row in text.split(",")
    ]


def stems(analysis):
    return list({word.row: word.underlying[word.root] for word in analysis.words}.values())


def markedness(analysis):
    return [c.name for c in analysis.phonology.constraints if not c.is_faithfulness]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"prefixes": True},
        {"inserted": "i"},
        {"consonants": "p b t d k g s z x ɣ m ŋ l", "vowels": "a i u ə"},
    ],
)
def test_a_generated_language_is_recovered(options):
    language = phonolearn.generate(1, **options)
    found = score(language, learn(language.words))
    assert found.right == found.shows_epenthesis
    assert found.cuts[0] >= 498 and found.unseen[0] >= 0.98 * found.unseen[1]
    assert found.allomorph_sets[0] == found.allomorph_sets[1] and not found.decoys_merged


def test_one_morph_can_belong_to_two_morphemes():
    language = phonolearn.generate(0)
    suffixes = [("d",), ("d", "a"), ("i",), ("u", "m"), ("n", "o")]
    words = [language.word(stem, suffix).surface for stem in language.stems for suffix in suffixes]
    found = {affix.underlying: affix.allomorphs for affix in learn(words).affixes}
    assert (found["d"], found["da"]) == (("da", "t", "ta"), ("da", "ta"))


def test_final_devoicing_is_learned_without_an_alternation():
    roots = ["".join(stem) for stem in phonolearn.generate(0).stems[:40]]
    analysis = learn([root + suffix for root in roots for suffix in ("ik", "u", "om")])
    assert analysis.predict("apa-ad") == "apaat"


def test_the_order_of_words_and_the_hash_seed_change_nothing():
    program = (
        "import phonolearn, random, sys; words = phonolearn.generate(5).words;"
        "random.Random(sys.argv[1]).shuffle(words); a = phonolearn.learn(words);"
        "print(a.weights, a.affixes, sorted((w.derivation, w.homophones) for w in a.words))"
    )
    outputs = [
        subprocess.check_output(
            [sys.executable, "-c", program, seed], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    ]
    assert outputs[0] == outputs[1]


def test_stems_alternate_in_a_word_list():
    language = phonolearn.generate(0, stems=150)
    roots = {"".join(language.rules.apply((*stem, "a"))[:-1]) for stem in language.stems}
    roots = {root for root in roots if root[-1] not in "aeiou"}
    final = str.maketrans("bdgvz", "ptkfs")
    words = [
        w for r in roots for w in (r[:-1] + r[-1].translate(final), r + "a", r + "om", r + "u")
    ]
    analysis = learn(words)
    assert {stem.underlying for stem in analysis.stems} == roots


def test_prefixes_and_suffixes_in_one_list():
    roots = ["".join(stem) for stem in phonolearn.generate(0).stems[:30]]
    words = [p + root + s for root in roots for p in ("mu", "wa", "ki") for s in ("ile", "a")]
    assert learn(words).words[0].morphs == ("mu", roots[0], "ile")


def test_allomorphs_that_the_grammar_cannot_derive_are_split():
    roots = sorted({"".join(stem) for stem in phonolearn.generate(0).stems})[:60]
    words = [r + s for r in roots for s in ("el", "om", "ka" if r[-1] in "aeiou" else "ta")]
    faithful = phonolearn.parse_problem('constraints = ["*Map([], [])", "Max", "Dep"]')
    analysis = learn(words, phonology=faithful)
    assert [affix.allomorphs for affix in analysis.affixes] == [("el",), ("ka",), ("om",), ("ta",)]
    assert (analysis.exceptions, [r.hypothesis for r in analysis.rejected]) == ([], ["ta ~ ka"])


def test_a_typo_is_set_aside_with_the_form_that_was_meant():
    language = phonolearn.generate(1)
    meant = max(language.words, key=len)
    words = [word if word != meant else meant[:2] + "m" + meant[2:] for word in language.words]
    analysis = learn(words)
    assert (meant[:2] + "m" + meant[2:], meant) in [
        (w.surface, w.expected) for w in analysis.exceptions
    ]
    assert len(analysis.exceptions) <= 3 and analysis.predict("apak-z") == "apaksa"


PROCESSES = {
    "neutralisation": (
        "sg pl",
        "rat rada, kot kota, lep leba, sup supa, nos noza, les lesa, mir mira",
        "rad kot leb sup noz les mir",
        "Devoicing",
    ),
    "deletion": (
        "bare past",
        "tu tulia, so sofia, ma matia, no noia, la laia, pu pusia, ko kolia",
        "tul sof mat no la pus kol",
        "Deletion",
    ),
    "insertion": (
        "bare pl",
        "bas basis, kus kusis, mos mosis, pat pats, kuk kuks, lo los, tip tips, mi mis",
        "bas kus mos pat kuk lo tip mi",
        "Insertion",
    ),
    "assimilation": (
        "noun my",
        "pata impata, tuka intuka, kolo iŋkolo, api inapi, bumi imbumi, kasa iŋkasa, olo inolo, dasi indasi",
        "pata tuka kolo api bumi kasa olo dasi",
        "Place assimilation",
    ),
    "dissimilation": (
        "noun adj",
        "nav navalis, mot motalis, sol solaris, mil milaris, kap kapalis, pul pularis, fin finalis",
        "nav mot sol mil kap pul fin",
        None,
    ),
    "neutral vowels": (
        "nom ess",
        "talo talona, kylæ kylænæ, koti kotina, sali salina, tæti tætinæ, kyti kytinæ, lume lumena, pøly pølynæ, pækiti pækitinæ, mukiti mukitina, kate katena, mæse mæsenæ",
        "talo kylæ koti sali tæti kyti lume pøly pækiti mukiti kate mæse",
        None,
    ),
}


@pytest.mark.parametrize("name", PROCESSES)
def test_a_process_is_learned_from_a_table(name):
    cells, rows, expected, described = PROCESSES[name]
    analysis = learn(table(cells, rows))
    assert stems(analysis) == expected.split()
    assert not analysis.exceptions
    assert sum(bool(p.driver) for p in processes(analysis)) and len(markedness(analysis)) <= 4
    assert described in (None, processes(analysis)[0].name)


def test_coalescence_is_found_with_the_default_constraints():
    rows = "pa pe po, ta te to, kama kame kamo, sila sile silo, tip tipi tipu, kan kani kanu, mus musi musu, lat lati latu"
    analysis = learn(table("bare loc gen", rows))
    assert not analysis.exceptions and analysis.predict("nuka-u") == "nuko"


def test_an_underlying_form_may_combine_allomorphs():
    rows = (
        "rot rada, kot kata, sop saba, mop mapa, lit lida, pit pita, mil mila, ton tana, nis niza"
    )
    analysis = learn(table("sg pl", rows))
    assert not analysis.exceptions and stems(analysis)[0] in ("rod", "rad")
    assert analysis.predict(stems(analysis)[2]) == "sop"


def test_an_irregular_word_gets_no_constraint_of_its_own():
    rows = (
        PROCESSES["neutralisation"][1]
        + ", dom doma, tan tana, pik piga, sok soka, man mena, lul lula"
    )
    analysis = learn(table("sg pl", rows))
    assert [(word.surface, word.expected) for word in analysis.exceptions] == [("mena", "mana")]


def test_reduplication_is_said_to_be_out_of_reach():
    analysis = learn(
        table("sg pl", "pata papata, kilo kikilo, muna mumuna, sefi sesefi, tolu totolu")
    )
    assert len(analysis.exceptions) == 5 and "Reduplication is beyond" in str(analysis)


class Wrapped:
    def solve(self, *problem, **wishes):
        return phonolearn.LinearProgram().solve(*problem, **wishes)


@pytest.mark.parametrize("backend", ["sampler", "bcd", Wrapped()])
def test_every_backend_gets_the_discovered_constraints(backend):
    rows = table(*PROCESSES["assimilation"][:2])
    analysis = learn(rows, backend=backend)
    assert (analysis.status, analysis.exceptions) == ("solved", [])
    assert analysis.phonology.constraints == learn(rows).phonology.constraints
    assert analysis.predict("in-<pilo>") == "impilo"


def test_fill_marks_what_the_data_leave_open():
    filled = phonolearn.fill(table("sg pl", PROCESSES["neutralisation"][1] + ", - moda, pit -"))
    assert filled.rows[-2:] == [["mot", "moda"], ["pit", "pita"]]
    assert {gap: doubt.alternatives for gap, doubt in filled.open.items()} == {(8, "pl"): ("pida",)}


def test_discovered_constraints_can_be_saved_and_fitted_again(tmp_path):
    analysis = learn(table(*PROCESSES["neutral vowels"][:2]))
    phonolearn.save(analysis, tmp_path / "again.toml")
    again = phonolearn.fit(tmp_path / "again.toml")
    assert (
        again.status == "solved" and again.phonology.constraints == analysis.phonology.constraints
    )


@pytest.mark.parametrize("learner", ["joint", "reference"])
@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "no words"),
        (["pata"], "word 1: 'pata' is the only word"),
        (["pata", "kilu", "mone", "sufi"], "word 1 to word 4: no stem is shared"),
        (["pata", "pa7a"], "word 2, 'pa7a': unknown symbol '7'"),
        (["pata", "a" * 101], "word 2: too many segments in a word"),
    ],
)
def test_hopeless_input_is_explained(learner, words, message):
    with pytest.raises(PhonoError, match=message):
        learn(words, learner=learner)


def test_a_neutralisation_leaves_open_a_pair_that_was_never_seen_to_alternate():
    filled = phonolearn.fill(
        table("sg pl", "rat rada, kot kota, lep leba, mup mupa, sik -, - nuga")
    )
    assert filled.open[4, "pl"].alternatives == ("siga",)


@pytest.mark.parametrize(
    "constraints",
    [
        "",
        'constraints = ["*d#", "Ident(voice)"]\ngen = {features = ["voice"], delete = false, insert = false}\n',
    ],
)
def test_a_phonology_file_needs_no_inventory(constraints):
    phonology = phonolearn.parse_problem(constraints + '[segments]\nN = "n [0coronal 0anterior]"')
    analysis = learn(
        table("sg pl", "ˈrat ˈra.da, ˈkot ˈko.ta, paN paNa, mut muda"), phonology=phonology
    )
    assert [stem.allomorphs for stem in analysis.stems] == [
        ("rat", "rad"),
        ("kot",),
        ("paN",),
        ("mut", "mud"),
    ]


def test_constraints_that_fail_on_most_words_are_refuted():
    phonology = phonolearn.parse_problem('constraints = ["*d#", "Ident(voice)"]')
    analysis = learn(table("sg pl", "rat rada, kot kota, mut muda"), phonology=phonology)
    assert analysis.status == "inconsistent" and "No faithfulness constraint" in analysis.notes[0]
