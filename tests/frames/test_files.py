"""Reading and writing files, and dates."""

import gzip
import io
from pathlib import Path

import numpy as np
import pytest
from support.frames import INPUTS, printed, random_frame, same, same_output
from support.same_call import assert_same_text, r_name

import rtwin as r

VOT = Path(__file__).parents[3] / "shared" / "lectures" / "alb_vot.csv"
POWERS = {".12e": 200, ".7E": 40, ".16e": 20}
CLEAN = "name,Body Mass,n\nAnn,1.5,3\nBo,22.25,\nCy,3,5\n"
READ_AS_R_DOES = [
    ("read_csv", CLEAN, {}),
    ("read_csv", CLEAN.replace("\n", "\r\n"), {}),
    ("read_csv", CLEAN.replace("\n", "\r"), {}),
    ("read_csv", "\n" + CLEAN.replace("\n", "\n\n"), {}),
    ("read_csv", CLEAN, {"row_names": 1, "check_names": False}),
    ("read_csv", CLEAN, {"row_names": "n"}),
    ("read_csv", CLEAN, {"stringsAsFactors": True, "nrows": 2}),
    ("read_csv", CLEAN, {"header": False, "skip": 1, "col_names": ["a", "b c", "d"]}),
    ("read_csv", CLEAN, {"colClasses": ["factor", "NULL", "numeric"]}),
    ("read_csv", CLEAN, {"colClasses": {"n": "character"}, "na_strings": ["Bo", "3"]}),
    ("read_csv", CLEAN, {"colClasses": "integer"}),
    ("read_csv", "a,b,c,d,e,f\n 1,1 , T,true,0x1A,1L\n2,2,F,False,1,2\n", {}),
    ("read_csv", 'a , b,"c",,a\n"NA", NA,x"y z"w,"",T\nq, 2,"a""b\\\n,"," ",NA\n', {}),
    ("read_csv", "a,b,c,d\n2147483648,1e3,inf,1-2\n1,.5,-Infinity,+\n", {}),
    ("read_csv", "a,b\n", {}),
    ("read_csv", 'a,b,c,d\n1.5,1.2.3,1.5 2,""\n,1.5,2.5,"x"\n2.5,1,1,y\n', {}),
    ("read_csv", "a\n12345678901234567890123\n-2147483648\n", {}),
    ("read_csv", "", {}),
    ("read_csv", "a,b\n01,2,3\n4,5,6\n", {}),
    ("read_csv", "a,b\nx,2,3\nx,5,6\n", {"row_names": None}),
    ("read_csv", '"","x"\n"a","p"\n"b","q"\n', {}),
    ("read_csv", "a,b,c\n1,2\n3\n4,5,6\n", {}),
    ("read_csv", "a,b\n" + "1,2\n" * 6 + "3,4,\n", {}),
    ("read_csv", 'a,b\n 1 , x \n2," y "\n', {"strip_white": True}),
    ("read_csv", "a\n1\n\n2\n", {"blank_lines_skip": False}),
    ("read_csv", '# note\na,b\n1,O\'Brien # too\n2,"#"\n', {"comment_char": "#"}),
    ("read_csv", 'a,b\n1,5" tall\n2,x\n', {"quote": ""}),
    ("read_csv", "d\n2020-01-02\nNA\n", {"colClasses": "Date"}),
    ("read_csv", "naïve,日本\né,1\n", {}),
    ("read_csv2", "a;b\n1,5;x,y\n2;z\n", {}),
    ("read_delim", "a\tb c\n1.5\tit's\n2\tz\n", {}),
    ("read_delim2", "a\tb\n1,5\t2\n", {}),
    ("read_table", "1 it's \"x \\\" y\"\n 2\t'p q' '' # c\n\n3 a\\tb z#k\n", {}),
    ("read_table", "x y\na 1 2\nb 3 4\n", {}),
    ("read_table", "x y\n1 2\n3\n", {"header": True}),
    ("read_table", "x y\n1 2\n3\n", {"header": True, "fill": True}),
    ("scan", "1 2.5\n\nNA 4e2\n", {}),
    ("scan", "title\na,'b,c'\nd,e\n", {"what": "", "sep": ",", "skip": 1, "n": 3}),
    ("scan", "1 x\n", {}),
    ("readLines", "one\r\n\ntwo\n", {}),
    ("readLines", "one\ntwo\n", {"n": 1}),
]
MISREAD = [
    (CLEAN.replace(",", ";"), 'sep=";"', {"sep": ";"}),
    (CLEAN.replace(",", ";").replace(".", ","), 'sep=";", dec=","', {"sep": ";", "dec": ","}),
    (CLEAN.replace(",", "\t"), r'sep="\\t"', {"sep": "\t"}),
    ("Survey of 2024\n" + CLEAN, "skip=1", {"skip": 1}),
    ("Survey of 2024,,\n,,\n\n" + CLEAN, "skip=3", {"skip": 3}),
    ("Survey, 2024\n" + CLEAN, "skip=1", {"skip": 1}),
    ("sep=,\n" + CLEAN, "skip=1", {"skip": 1}),
]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "data.txt"


@pytest.mark.filterwarnings("ignore:column", "ignore:each value")
@pytest.mark.parametrize(("function", "text", "options"), READ_AS_R_DOES)
def test_a_file_reads_as_in_r(r_oracle, file, function, text, options):
    file.write_bytes(text.encode())
    given = {r_name(name): value for name, value in options.items()}
    code = f"do.call({r_name(function)}, c(file, lapply(given, unlist)))"
    expected = r_oracle.run(f"x <- {code}", file=str(file), given=given)
    if expected.error:
        with pytest.raises(r.RError):
            getattr(r, function)(file, **options)
    else:
        r_oracle.assert_same("x", getattr(r, function)(file, **options), level="bits", strict=True)


@pytest.mark.parametrize(("text", "advice", "options"), MISREAD)
def test_a_misread_names_the_argument_that_mends_it(text, advice, options):
    with pytest.raises(r.RError, match=advice):
        r.read_csv(text=text)
    assert r.read_csv(text=text, **options).equals(r.read_csv(text=CLEAN))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('a,b\n1,5" tall\n2,6" wide\n', "line 2 has a quotation mark"),
        ('a,b\n1,"x\ny"\n2,"open\n', "line 4 has a quotation mark"),
        ("a,b\n" + "1,2\n" * 6 + "3,4,5\n", "row 7 has 3 fields"),
        ("x\n61,5\n80,25\n", "decimal commas"),
        ("a b\n1 2\n3 4\n", "separated by blanks"),
        ("a,b\n1,2,\n3,4,\n", "ends with a separator"),
        ("a,b\n1,x\n2,y, z\n3,w\n", "row 2 has 3 fields"),
    ],
)
def test_rows_are_never_merged_wrapped_or_shifted(text, message):
    with pytest.raises(r.RError, match=message):
        r.read_csv(text=text)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ('a,b\n"1,5",2\n', 'dec=","'),
        ("a\n1\nN/A\n", "na_strings"),
        ("a,b\n1,2\n,\n", "nrows=1"),
        ('a\n2.5\n"1,250.5"\n', "thousands"),
        ("a,b\n1, x\n2, y\n", "strip_white"),
        ("a,b,\n1,2,\n", "ends with a separator"),
    ],
)
def test_a_doubtful_file_gives_rs_result_and_a_notice(r_oracle, text, advice):
    with pytest.warns(UserWarning, match=advice) as caught:
        ours = r.read_csv(text=text)
    assert caught[0].filename == __file__
    r_oracle.assert_same("read.csv(text = trimws(text))", ours, strict=True, text=text)


def test_sources_and_encodings(tmp_path, file):
    text = CLEAN.replace("Ann", "Zoë")
    clean, packed = r.read_csv(text=text), tmp_path / "data.csv.gz"
    packed.write_bytes(gzip.compress(text.encode()))
    file.write_text(text, "utf-8-sig")
    for source in (file, file.as_uri(), packed, io.StringIO(text)):
        assert r.read_csv(source).equals(clean)
    for encoding in ("latin1", "UTF-16"):
        file.write_text(text, encoding)
        with pytest.raises(r.RError, match="fileEncoding"):
            r.read_csv(file)
        assert r.read_csv(file, fileEncoding=encoding).equals(clean)
    with pytest.raises(r.RError, match="cannot open file"):
        r.read_csv(tmp_path / "absent.csv")


@pytest.mark.parametrize("form", [".6f", ".15g", ".17g", ".25f", ".12e", ".7E", ".16e"])
def test_decimals_have_rs_last_bit(r_oracle, form):
    rng = np.random.default_rng(5)
    sizes = 10.0 ** rng.integers(-(most := POWERS.get(form, 0)), most + 1, 20000)
    words = [format(number, form) for number in rng.normal(size=20000) * sizes]
    words = [word[:-3] + word[-3:][::-1] if "e" not in word.lower() else word for word in words]
    ours = r.scan(text=words)
    r_oracle.assert_same("as.numeric(words)", ours, level="bits", words=words)
    assert np.array_equal(r.as_numeric(words), ours)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("usual", ["-1200", "+.500", "-0.00", "2.5e-9", "123456789.123456789"])
def test_one_odd_word_in_a_long_column(r_oracle, file, usual):
    odd = ["", "NA", "-", ".", "-.", "5.", "1.2.3", "1-2", "--1", "1 2", " 7", "7 ", "1e-04", "e"]
    odd += ["2147483647", "-2147483648", "007", "9" * 19, "0." + "0" * 30 + "1", "Inf", '"1\n2"']
    odd += ["1e2e3", "1e1.5", "1e2.", "e5", ".e5", "1e+-2", "5.E+3", "0e99", "1e0027", "1e400"]
    rows = [",".join([usual] * len(odd))] * 400
    for place in (0, 200, 400):
        file.write_text("\n".join([*rows[:place], ",".join(odd), *rows[place:], ""]))
        ours = r.read_csv(file, header=False)
        code = "read.csv(file, header = FALSE)"
        r_oracle.assert_same(code, ours, level="bits", strict=True, file=str(file))


def test_words_between_blanks(r_oracle):
    rng = np.random.default_rng(8)
    words = ["a", '"b"', '"c"', '"d e"', '""', 'f"g"', '"h"i', '"j\\k"', '"é"', "1"]
    for _ in range(60):
        gaps = rng.choice([" ", "   ", "\t ", "\n", " \n \n "], 4)
        text = " " + "".join(np.char.add(rng.choice(words, 4), gaps))
        ours = r.scan(text=text, what="")
        r_oracle.assert_same("scan(text = text, what = '', quiet = TRUE)", ours, text=text)


def test_long_frames_are_written_as_r_writes_them(r_oracle, file):
    r_oracle.eval("set.seed(2); n <- 20000; s <- sample(c('a', 'b\"c', NA), n, TRUE)")
    d = r_oracle.eval("d <- data.frame(x = rnorm(n) * 10^(1:n %% 13 - 5), s, g = factor(s))")
    r_oracle.eval("write.csv2(d, file)", file=str(file))
    assert printed(r.write_csv2, d) == file.read_text().splitlines()


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", ["csv", "csv2", "table"])
def test_random_frames_written_by_r(r_oracle, file, kind):
    rng = np.random.default_rng(6)
    for _ in range(30):
        r_oracle.eval(f"write.{kind}(x, file)", x=random_frame(rng), file=str(file))
        ours = getattr(r, f"read_{kind}")(file)
        r_oracle.assert_same(f"read.{kind}(file)", ours, level="bits", strict=True)


@pytest.mark.skipif(not VOT.exists(), reason="the lecture's data are not part of the repository")
def test_the_vot_lecture(r_oracle):
    code = """
    d <- tibble::as_tibble(read.csv(file)); d$vot <- (d$voi_onset - d$release) * 1000
    subset(d, label %in% c("k", "p", "t") & vot < 20)
    """
    d = r.as_tibble(r.read_csv(VOT))
    d["vot"] = (d.voi_onset - d.release) * 1000
    ours = r.subset(d, d.label.isin(["k", "p", "t"]) & (d.vot < 20))
    assert_same_text(r_oracle.text(code, file=str(VOT)), printed(r.print, ours))
    r_oracle.assert_same(code, ours, level="bits", strict=True, file=str(VOT))


@pytest.mark.parametrize(
    ("r_code", "python_code"),
    [
        ("write.table(d)", "r.write_table(d)"),
        ("write.csv2(d, row.names = FALSE, na = '')", "r.write_csv2(d, row_names=False, na='')"),
        ("write.csv(mt, quote = FALSE)", "r.write_csv(mt, quote=False)"),
        ("write.csv(m)", "r.write_csv(m)"),
        ("write.csv(v)", "r.write_csv(v)"),
        ("write.csv(tab)", "r.write_csv(tab)"),
        ("write.csv(table(g))", "r.write_csv(r.table(g=g))"),
        ("write.table(d, quote = 4, col.names = NA)", "r.write_table(d, quote=4, col_names=NA)"),
        ("write.table('a\"b', col.names = 'z')", "r.write_table('a\"b', col_names='z')"),
    ],
)
def test_written_text(r_oracle, r_code, python_code):
    same_output(r_oracle, r_code, python_code)


def test_a_failed_write_leaves_the_old_file(file):
    file.write_text("old")
    with pytest.raises(r.RError, match="encoding"):
        r.write_csv(r.data_frame(s="日本"), file, fileEncoding="latin1")
    with pytest.raises(r.RError, match="cannot save"):
        r.saveRDS({"f": print}, file)
    with pytest.raises(r.RError, match="overwrites"):
        r.write_csv(r.data_frame(x=1), file, append=True)
    assert [path.read_text() for path in file.parent.iterdir()] == ["old"]


@pytest.mark.parametrize("options", ["version = 2", "compress = 'xz'", "ascii = TRUE"])
def test_rs_own_files(r_oracle, file, options):
    r_oracle.eval(
        f"all <- c({{ {INPUTS} }}, list(n = 1:9, t = as.character(1:3), none = NULL, u = 'é'))"
    )
    r_oracle.eval(f"saveRDS(all, file, {options})", file=str(file))
    r_oracle.assert_same("all", r.readRDS(file), level="bits", strict=True)
    with pytest.raises(r.RError, match="readRDS"):
        r.load(file)
    r_oracle.eval(f"save(d, tab, file = file, {options})")
    r_oracle.assert_same("list(d = d, tab = tab)", r.load(file), level="bits", strict=True)
    with pytest.raises(r.RError, match="with load"):
        r.readRDS(file)


def test_r_reads_what_we_save(r_oracle, file):
    values = r_oracle.eval(f"all <- {{ {INPUTS} }}")
    r.saveRDS(values, file)
    assert r_oracle.eval("isTRUE(all.equal(readRDS(file), all))", file=str(file)) is True
    r_oracle.assert_same("all", r.readRDS(file), level="bits", strict=True)


def test_a_saved_model_is_its_fields_and_a_damaged_file_is_refused(r_oracle, file):
    r_oracle.eval("saveRDS(fit <- lm(dist ~ speed, cars), file)", file=str(file))
    r_oracle.assert_same("coef(fit)", r.readRDS(file)["coefficients"], level="bits")
    file.write_bytes(file.read_bytes()[:200])
    with pytest.raises(r.RError, match="damaged"):
        r.readRDS(file)


def test_folders(r_oracle, tmp_path):
    top = str(tmp_path)
    assert r.dir_create(tmp_path / "sub" / "deep", recursive=True)
    with pytest.warns(r.RWarning, match="already exists"):
        assert not r.dir_create(tmp_path / "sub")
    for name in ("b.csv", "A.CSV", ".hidden", "sub/c.csv"):
        (tmp_path / name).write_text("x")
    r.download_file((tmp_path / "b.csv").as_uri(), r.tempfile("copy", top, ".txt"))
    r_oracle.assert_same("list.files(top)", r.list_files(top), top=top)
    ours = r.list_files(top, "*.csv", full_names=True, recursive=True)
    r_oracle.assert_same("list.files(top, '*.csv', full.names = TRUE, recursive = TRUE)", ours)
    assert r.file_exists(top, "", tmp_path / "none").tolist() == [True, False, False]
    assert r.dir_exists(r.tempdir())


@pytest.mark.parametrize(
    "arguments",
    [
        '"2021-3-4 10:00"',
        '["2021/02/28", "2021/02/30", "", NA]',
        '"4.3.2021"',
        '["4.3.68", "04.03.69", "x"], "%d.%m.%y"',
        '["Mon March 1, 2021", "tue sep 7,2021"], "%a %B %d, %Y"',
        '["20210304", "2021111"], "%Y%m%d"',
        '"2020 366", "%Y %j"',
        '"2021-03", "%Y-%m"',
        "[0, 19000, NA]",
        'k, origin="1899-12-30"',
        "day",
    ],
)
def test_dates(r_oracle, arguments):
    r_arguments = arguments.replace("[", "c(").replace("]", ")")
    same(r_oracle, f"as.Date({r_arguments})", f"r.as_Date({arguments})")


def test_names_of_days_and_months(r_oracle):
    same(r_oracle, "weekdays(day)", "r.weekdays(day)")
    same(r_oracle, "months(day, TRUE)", "r.months(day, True)")
    r_oracle.assert_same("Sys.Date()", r.Sys_Date(), absolute=1)
