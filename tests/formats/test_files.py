import json
import tempfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, strategies as st

import phonolearn
from oracles import tableaux
from phonolearn import PhonoError, read_tableaux, read_words
from phonolearn.formats import praat

TABLE = [
    ["gloss", "sg", "pl"],
    ["wheel", "rat", "rada"],
    ["cat", "kot", ""],
    ["bread", "xleːp", "xleːba"],
]
OTSOFT = [
    ["", "", "", "*Coda", "Max"],
    ["", "", "", "*Cod", "Mx"],
    ["paʃ", "pa", "0.5", "", "1"],
    ["", "paʃ", "", "2", ""],
]


def text(rows, delimiter="\t", ending="\n"):
    return "".join(delimiter.join(row) + ending for row in rows)


def workbook(rows, path):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([float(cell) if cell[:1].isdigit() else cell or None for cell in row])
    book.save(path)


SAVED_AS = {
    "commas": lambda rows, path: path.write_text(text(rows, ","), "utf-8"),
    "semicolons and decimal commas": lambda rows, path: path.write_text(
        text(rows, ";").replace("0.5", "0,5"), "utf-8-sig"
    ),
    "utf-16": lambda rows, path: path.write_bytes(text(rows, ending="\r\n").encode("utf-16")),
    "old line ends": lambda rows, path: path.write_bytes(text(rows, ending="\r").encode()),
    "title and empty rows": lambda rows, path: path.write_text(
        "My data, 2nd try\n\n" + text(rows, ending="\n\t\n"), "utf-8"
    ),
    "stray spaces": lambda rows, path: path.write_text(text(rows, " \t ", " \t\n"), "utf-8"),
    "quoted": lambda rows, path: path.write_text(
        text([[f'"{c}"' for c in r] for r in rows], ","), "utf-8"
    ),
    "workbook": workbook,
}


def contents(t):
    arrays = t.starts.tolist(), t.frequencies.tolist(), t.violations.tolist()
    return t.constraints, t.inputs, t.outputs, t.faithfulness, t.orderings, *arrays


def read(reader, tmp_path, written, name="file.txt"):
    (tmp_path / name).write_text(written, "utf-8")
    return reader(tmp_path / name)


def cells(corpus):
    return [
        (e.text, e.row, None if e.column is None else corpus.cells[e.column])
        for e in corpus.entries
    ]


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_file_as_people_save_it_gives_the_clean_result(way, tmp_path):
    SAVED_AS[way](TABLE, tmp_path / "words")
    SAVED_AS[way](OTSOFT, tmp_path / "tableaux")
    assert cells(read_words(tmp_path / "words")) == cells(read(read_words, tmp_path, text(TABLE)))
    assert contents(read_tableaux(tmp_path / "tableaux")) == contents(
        read(read_tableaux, tmp_path, text(OTSOFT))
    )


@pytest.mark.parametrize(
    "written",
    [
        "rat\nrada\n",
        "Word\nrat\nrada",
        "rat\t3\nrada\t12\n",
        "rat 3\nrada 12",
        "WORD,Count\nrat,3\nrada,1",
        "rat\nrada\t4",
        "ipa;gloss\nrat;wheel\nrada;wheels",
        "1. rat 'wheel'\n2. rada 'of a wheel'",
        "# my list\nrat\nrada",
    ],
)
def test_word_lists(written, tmp_path):
    assert cells(read(read_words, tmp_path, written)) == [("rat", None, None), ("rada", None, None)]


@pytest.mark.parametrize(
    ("heading", "labels"),
    [("Spelling", "rad kot chleb"), ("français", "roue chat pain"), ("x", "/rad/ /kot/ /xleb/")],
)
def test_a_column_of_labels_holds_no_forms(heading, labels, tmp_path):
    rows = [["sg", "pl"], ["rat", "rada"], ["kot", "kota"], ["xlep", "xleba"]]
    labelled = [[label, *row] for label, row in zip([heading, *labels.split()], rows)]
    assert cells(read(read_words, tmp_path, text(labelled))) == cells(
        read(read_words, tmp_path, text(rows))
    )


@pytest.mark.parametrize("header", ["abl\tall", "def\tindef", "-ə\t-ən", "Einzahl\tMehrzahl"])
def test_headings_that_resemble_each_other_are_not_words(header, tmp_path):
    corpus = read(read_words, tmp_path, f"{header}\nbal\tbalil\nfined\tinfined\n")
    assert corpus.cells == tuple(header.split())


def test_a_list_with_glosses_needs_no_header(tmp_path):
    corpus = read(read_words, tmp_path, "rat\twheel\nrada\twheel\nkot\tcat\nkota\tcat\n")
    assert (corpus.texts, corpus.cells) == (("rat", "rada", "kot", "kota"), ())


@pytest.mark.parametrize(
    "written",
    [
        "nom    gen\nrat    rada\nkot    kota\n",
        "nom\tgen\nsg\tsg\nrat\trada\nkot\tkota\n",
        "lemma,case,form\nx,nom,rat\nx,gen,rada\ny,nom,kot\ny,gen,kota\n",
    ],
)
def test_other_layouts_of_tables(written, tmp_path):
    found = [(form, cell) for form, _, cell in cells(read(read_words, tmp_path, written))]
    assert found == [("rat", "nom"), ("rada", "gen"), ("kot", "nom"), ("kota", "gen")]


def test_long_tables(tmp_path):
    paralex = "form_id,lexeme,cell,phon_form\n1,x,sg,r a t\n2,x,pl,r a d a\n3,x,pl,r a d i\n4,y,sg,#DEF#\n"
    assert cells(read(read_words, tmp_path, paralex)) == [
        ("r a t", 0, "sg"),
        ("r a d a", 0, "pl"),
        ("r a d i", 0, "pl"),
    ]
    unimorph = "rad\trat\tN;SG\nrad\trada\tN;GEN;SG\n"
    assert cells(read(read_words, tmp_path, unimorph)) == [
        ("rat", 0, "N;SG"),
        ("rada", 0, "N;GEN;SG"),
    ]


@pytest.mark.parametrize(
    "written",
    [
        "Input,Output,Frequency,*Coda,Max\npaʃ,pa,0.5,NA,1\npaʃ,paʃ,0,2,0\n",
        "Title\n\t\t\t*Coda\tMax\npaʃ\tpa\t.5\t\t*\n \tpaʃ\t\t**!\n",
        "/** OT-Help\n" + text(OTSOFT) + "[end of tableaux]\n[minimal weight]\t1\n",
    ],
)
def test_other_layouts_of_tableaux(written, tmp_path):
    assert contents(read(read_tableaux, tmp_path, written)) == contents(
        read(read_tableaux, tmp_path, text(OTSOFT))
    )


def test_a_repeated_input_is_one_however_its_accents_are_encoded(tmp_path):
    written = "Input,Output,Frequency,A\np\u00e9,pe,1,0\npe\u0301,p,0,1\n"
    assert len(read(read_tableaux, tmp_path, written).inputs) == 1


def test_an_old_praat_grammar():
    old = '"ooTextFile"\n"OTGrammar"\n2 constraints\n"A" 1 2 ! "x"\n"B""" 3 4\n1\n2 1\n1\ninput [1]: "i" 1 "o" 5 6'
    found = praat.parse_grammar(old)
    assert (found.constraints, found.orderings, found.violations.tolist()) == (
        ("A", 'B"'),
        (('B"', "A"),),
        [[5, 6]],
    )


@pytest.mark.parametrize(
    ("reader", "written", "message"),
    [
        (read_words, "", "line 1: the file is empty"),
        (read_words, "rat\trada\nkot\tkota\ndur\tdura\n", "line 1 holds words; add a header"),
        (read_words, "kat,kats\ndog,dogz\nbuk,buks\n", "line 1 holds words"),
        (read_words, "day\ttak\ttagə\nwheel\trat\tradə\n", "line 1 holds words"),
        (read_words, "fr\tsg\nroue\tvat\nchat\tkoz\npain\txlep\n", "share no stem"),
        (
            read_tableaux,
            "input\tcand\tA\tB\nx\ta\t\t1\n\tb\t1\n",
            "'A' stands where the frequency belongs",
        ),
        (read_tableaux, "\t\t\tA\tB\nx\ta\t1\t-1\n\tb\t\t\t-1\n", "every mark is negative"),
        (read_tableaux, '{"format": 1}', "this is a saved analysis"),
        (phonolearn.read_problem, '{"format": 1}', "this is a saved analysis"),
        (read_words, "sg\tpl\nrat\trada\tradu\n", "line 2: column 3 has a word but no header"),
        (
            read_tableaux,
            text(OTSOFT).replace("\t2\t", "\ttwo\t"),
            r"line 4, column 4 \(\*Coda\): 'two' is not a count",
        ),
        (
            read_tableaux,
            text(OTSOFT).replace("0.5", "1,500"),
            "line 3, column 3.*thousands or decimals",
        ),
        (
            read_tableaux,
            "/a/,,*X,*Y\na,1,,*\n/b/,,*X,*Y\nb,1,*,\n/c/,,*X,*Y\n",
            "a block for each input",
        ),
        (read_tableaux, text(OTSOFT).replace("Max", "*Coda"), "two constraints are named"),
        (phonolearn.load, '{"format": 3}', "needs a newer phonolearn"),
    ],
)
def test_what_cannot_be_read_is_explained(reader, written, message, tmp_path):
    with pytest.raises(PhonoError, match=message):
        read(reader, tmp_path, written)


def test_another_encoding_must_be_named(tmp_path):
    (tmp_path / "old.txt").write_bytes("sot\nsøta\n".encode("cp1252"))
    with pytest.raises(PhonoError, match=r"line 2.*--encoding"):
        read_words(tmp_path / "old.txt")
    assert read_words(tmp_path / "old.txt", "windows-1252").texts == ("sot", "søta")


def test_a_feature_chart_overrides_hayes(tmp_path):
    (tmp_path / "chart.csv").write_text(",Syllabic,Tense\nA,+,+\nt,-,0\n", "utf-8")
    problem = read(
        phonolearn.read_problem, tmp_path, 'chart = "chart.csv"\ndata = ["tA"]', "p.toml"
    )
    inventory = problem.phonology.inventory
    assert dict(zip(inventory.symbols, inventory.features["tense"])) == {"A": 1, "t": -1}


@pytest.mark.parametrize("name", ["t.txt", "t.OTGrammar"])
@given(tableaux(st.from_regex(r'[a-cʃ*=+][a-c ",;<%]{0,3}[a-c"]', fullmatch=True)))
def test_writing_and_reading_changes_nothing(name, original):
    with tempfile.TemporaryDirectory() as folder:
        written = phonolearn.save(original, Path(folder, name))
        apriori = next((path for path in written if "apriori" in path.name), None)
        assert contents(read_tableaux(written[0], apriori=apriori)) == contents(original)


def test_a_side_file_is_replaced_only_with_its_own_file(tmp_path):
    original = read(read_tableaux, tmp_path, text(OTSOFT))
    (tmp_path / "u.PairDistribution").write_text("mine")
    with pytest.raises(PhonoError, match="needs its own"):
        phonolearn.save(original, tmp_path / "u.OTGrammar")
    assert (tmp_path / "u.PairDistribution").read_text() == "mine"
    assert not (tmp_path / "u.OTGrammar").exists()
    (tmp_path / "file.constraints").write_text("*Coda\tf\nMax\tm\n")
    for _ in range(2):
        phonolearn.save(read_tableaux(tmp_path / "file.txt"), tmp_path / "file.OTGrammar")
    assert (tmp_path / "file.constraints").read_text() == "*Coda\tf\nMax\tm\n"
    assert read_tableaux(tmp_path / "file.OTGrammar").faithfulness == {"*Coda"}


def test_an_analysis_is_written_with_the_rivals_that_decide_it(tmp_path):
    phonolearn.save(phonolearn.fit("sanskrit", backend="bcd"), tmp_path / "s.OTGrammar")
    ranked = phonolearn.rank(tmp_path / "s.OTGrammar", algorithm="bcd")
    assert ranked.strata == phonolearn.fit("sanskrit", backend="bcd").strata


@pytest.mark.parametrize(
    "make",
    [
        lambda: phonolearn.learn(phonolearn.generate(2, stems=30).words),
        lambda: phonolearn.learn(
            phonolearn.generate(1).words, learner="reference", backend="sampler"
        ),
        lambda: phonolearn.freeride("arabic"),
    ],
)
def test_a_saved_analysis_opens_whole(make, tmp_path):
    analysis = make()
    loaded = phonolearn.load(phonolearn.save(analysis, tmp_path / "a.json")[0])
    assert phonolearn.to_json(loaded) == phonolearn.to_json(analysis)
    assert (loaded.grammar, loaded.words, str(loaded)) == (
        analysis.grammar,
        analysis.words,
        str(analysis),
    )
    before, after = (
        phonolearn.to_json(phonolearn.predict(a, "kat-ta")) for a in (analysis, loaded)
    )
    assert before == after


FORMAT_1 = Path(__file__).with_name("format1") / "free_ride.json"


def grammar_text():
    with tempfile.TemporaryDirectory() as folder:
        return praat.format_grammar(read(read_tableaux, Path(folder), text(OTSOFT)))


WHOLE = {
    "words": (lambda path: phonolearn.learn(path), text(TABLE)),
    "tableaux": (phonolearn.typology, text(OTSOFT)),
    "praat": (phonolearn.typology, grammar_text()),
    "problem": (phonolearn.fit, phonolearn.examples("sanskrit")),
    "saved": (lambda path: phonolearn.load(path).predict("ba"), FORMAT_1.read_text("utf-8")),
    "saved again": (
        lambda path: str(phonolearn.load(path)),
        json.dumps(phonolearn.to_json(phonolearn.load(FORMAT_1)), ensure_ascii=False),
    ),
}
damage = st.tuples(
    st.floats(0, 1), st.integers(0, 9), st.text('\t\n,;"[]{}()#*+-=/_!09aʃː\u0361 ', max_size=3)
)


@pytest.mark.parametrize("kind", WHOLE)
@given(st.lists(damage, min_size=1, max_size=3))
def test_broken_input_gets_an_error_and_no_traceback(kind, damages):
    use, written = WHOLE[kind]
    for share, length, new in damages:
        at = int(share * len(written))
        written = written[:at] + new + written[at + length :]
    with tempfile.TemporaryDirectory() as folder:
        try:
            message = str(read(use, Path(folder), written))
        except PhonoError as error:
            message = str(error)
    assert message


def test_data_are_not_taken_for_totals_remarks_or_headings(tmp_path):
    written = "\t\t\tSource\tB\tNotes\nsum\tsun\t\t1\t\tcheck\n\tsum\t1\t\t1\nTotal\t\t1\t1\t1\n"
    found = read(read_tableaux, tmp_path, written)
    assert (found.constraints, found.outputs) == (("Source", "B"), ("sun", "sum"))
    assert len(read(read_words, tmp_path, "Sapa\nSapat\nTaka\nTakat\nkulu\n").entries) == 5
    assert read(read_words, tmp_path, "gloss,plural\nx,rada\ny,\n").grid[2] == ("y", "")


def test_the_minimal_weight_of_ot_help(tmp_path):
    written = "\t\t\tA\tB\nx\ta\t1\t\t1\n\tb\t\t1\n[end of tableaux]\n[minimal weight]\t10\n"
    assert read(phonolearn.weigh, tmp_path, written).weights == {"A": 11, "B": 10}
