import phonolearn


def table(header, rows):
    return [dict(zip(header.split(), row.split("/"))) for row in rows.split()]


DEVOICING = "rat/rada kot/kota lep/leba lup/lupa"


def test_a_segment_that_no_word_has_can_come_from_a_learned_change():
    filled = phonolearn.fill(table("sg pl", f"{DEVOICING} /muza"))
    assert filled.rows[-1] == ["mus", "muza"]
    assert filled.analysis.predict("raz") == "ras"


def test_a_neutralised_stem_follows_the_rows_that_end_alike():
    voiced = " ".join(f"{start}f/{start}va" for start in ["ra", "ko", "le", "mu", "ti", "no", "ki"])
    filled = phonolearn.fill(table("sg pl", f"{DEVOICING} {voiced} daf/ dat/"))
    assert list(filled.forms.values()) == ["dava", "data"]
    assert [doubt.alternatives for doubt in filled.open.values()] == [("dafa",), ("dada",)]


def test_a_class_that_the_grammar_misses_is_filled_by_analogy_and_marked():
    starts = [c + v for c in "ptkmnls" for v in "aiu"]
    regular = " ".join(f"{start}{end}/{start}{end}i" for start in starts for end in "nt")
    other = " ".join(f"{start}lo/{start}lusmek" for start in starts[::3])
    filled = phonolearn.fill(table("sg pl", f"{regular} {other} tilo/ tum/"))
    assert list(filled.forms.values()) == ["tilusmek", "tumi"]
    assert "similar rows" in filled.open[49, "pl"].reason
    assert any("Exceptions" in note for note in filled.notes)


def test_what_the_user_wrote_is_respected():
    rows = [{"sg": f"/{stem}/", "pl": f"/ˈ{stem}a/", "du": ""} for stem in ("kot", "lup", "min")]
    filled = phonolearn.fill([*rows, {"sg": "#DEF#", "pl": "/ˈtona/"}])
    assert filled.rows[-1] == ["/ton/", "/ˈtona/", ""]
    assert "no such form" in filled.open[3, "sg"].reason
    assert [note.split()[0] for note in filled.notes] == ["Column", "Stress"]


def test_a_new_word_takes_the_repair_that_old_words_took():
    weights = phonolearn.learn(table("sg pl", "bánan/banáni kórat/koráti múlok/mulóki")).weights
    assert weights["Ident(stress)"] < min(weights["Max"], weights["Dep"])


def test_a_stem_may_end_in_an_inserted_consonant():
    rows = "koma/komati/komapa nuli/nuliti/nulipa sela/selati/selapa kan/kani/kanpa mol/moli/molpa"
    filled = phonolearn.fill(table("a b c", f"{rows} pen/peni/penpa /kisiti/"))
    forms = {filled.forms[6, "c"], *filled.open[6, "c"].alternatives}
    assert forms == {"kisipa", "kisitpa"}


def test_a_tie_is_open():
    text = 'constraints = ["*CC", "Max", "Dep"]\ngen = {change = false, insert = "V"}'
    rows = table("sg pl", "ta/tat mi/mit ma/mat ti/tit tam/")
    filled = phonolearn.fill(rows, phonology=phonolearn.parse_problem(text))
    assert "tie" in filled.open[4, "pl"].reason
    assert {filled.forms[4, "pl"], *filled.open[4, "pl"].alternatives} >= {"tamat", "tamit"}


def test_a_form_without_the_stress_that_the_words_have_is_open():
    pairs = [("ˈrat", "raˈda"), ("ˈkot", "koˈta"), ("ˈlep", "leˈba"), ("", "moˈda")]
    filled = phonolearn.fill([{"sg": sg, "pl": pl} for sg, pl in pairs])
    assert (
        "stress" in filled.open[3, "sg"].reason
        and "stress" in filled.analysis.predict("rad").reason
    )


def test_a_tone_may_be_a_token_of_its_own(tmp_path):
    stems = ["p a ˥", "t i n ˩", "k u ˥ l a ˥˩", "m o ˩"]
    rows = [{"sg": stem, "pl": f"{stem} s e ˧"} for stem in stems] + [{"sg": "l i ˥"}]
    filled = phonolearn.fill(rows)
    assert filled.rows[-1] == ["l i ˥", "l i ˥ s e ˧"]
    again = phonolearn.load(*phonolearn.save(filled.analysis, tmp_path / "tones.json"))
    assert (
        again.words[1].morphs == ("p a ˥", "s e ˧")
        and again.predict("n u ˩ - s e ˧") == "n u ˩ s e ˧"
    )


def test_a_tone_that_is_written_after_a_coda_leaves_new_forms_open():
    rows = [{"sg": f"{stem} ˩", "pl": f"{stem} a ˩"} for stem in ("p i n", "t o l", "k u s")]
    assert "tone" in phonolearn.learn(rows).predict("l a n ˩").reason
