import itertools

import numpy as np
import pytest
from support.both_sides import ints

import rtwin as r

TEXTS = r.c("abc abd", "", r.NA, "A1.b2,,c ", " été_Ü-9", "a\\b[x]", "aaa")
ASCII_TEXTS = np.delete(TEXTS, 4)
PATTERNS = [
    *("a", "a|ab", "(a|ab)(c|d)?", "b*", "", "^a", "c$", "^", "$", ".", "\\.", "[.]", "[^a-c]+"),
    *("[[:upper:]]", "[[:alpha:]]+", "[[:punct:][:space:]]", "\\d+", "\\s+", "\\w+", "[\\w.]"),
    *("^\\s+|\\s+$", "(.)\\1", "a{2}", "a+?", "[]x[]", "\\\\", ",", " ", "(", "(?<=a)b"),
]


def _numbers(rng):
    size = rng.integers(1, 5)
    x = np.round(rng.normal(size=size), rng.integers(0, 8)) * 10.0 ** rng.integers(-6, 9)
    return np.append(x, rng.choice([r.NA, np.nan, -np.inf, 0])) if rng.random() < 0.3 else x


def _some(rng, **choices):
    picked = {name: options[rng.integers(len(options))] for name, options in choices.items()}
    return {name: value for name, value in picked.items() if rng.random() < 0.4}


def test_format(both, rng):
    for _ in range(400):
        x = _numbers(rng) if rng.random() < 0.85 else ints(*rng.integers(-(10**6), 10**6, 2), 1)
        arguments = _some(
            rng, digits=[1, 3, 10], nsmall=[1, 4], width=[6, 14], scientific=[True, False, 2]
        )
        flags = _some(rng, trim=[True], big_mark=[","], drop0trailing=[True])
        both.call(r.format, x, **arguments, **flags)
    for justify in ("left", "right", "centre", "none"):
        both.call(r.format, TEXTS, justify=justify, width=10)
    both.call(r.prettyNum, r.c(1234567, 1234.5, 1e10), big_mark=",")
    both.call(r.format, r.as_Date("2024-03-09"), "%d %B %Y")
    both.check()


def test_formatC(both, rng):
    for _ in range(400):
        arguments = _some(rng, width=[8, -12], digits=[0, 2, 5], flag=["0", "-", "+", " "])
        code = str(rng.choice(["f", "e", "g", "d", "fg"]))
        both.call(r.formatC, _numbers(rng), format=code, **arguments, **_some(rng, big_mark=[","]))
    both.call(r.formatC, ints(1, 20), width=4, flag="0")
    both.call(r.formatC, TEXTS, width=-9)
    both.check()


def test_sprintf(both, rng):
    values = [
        r.c(1, r.NA),
        ints(-3, r.NA),
        r.c(True, False),
        ASCII_TEXTS,
        r.c(1 / 3, np.inf, np.nan),
    ]
    for flags, size, code in itertools.product(
        ("", "-", "+", "0", " "), ("", "7", "8.2"), "dfegsx"
    ):
        for x in (*values[rng.integers(2) :: 2], _numbers(rng)):
            both.call(r.sprintf, f"<%{flags}{size}{code}>", x)
    for call in (
        ("%2$s %1$s %%", "a", 2),
        ("%*d", 5, 42),
        (r.c(a="%d", b="%5d"), r.c(1, 2)),
        ("%s %s", "a"),
        ("%s", "a", "b"),
        ("%s", None),
        ("%s %d", r.factor(["u"]), r.factor(["u"])),
        ("%s", r.list("a", 1.5)),
        ("%5s|%.2s", "é", "ab"),
        ("plain",),
        ("100%",),
    ):
        both.call(r.sprintf, *call)
    both.check()


def test_paste_and_cat(both, rng):
    pool = ["a", "", "b\n", None, r.character(), 1e5, 0.1 + 0.2, ints(1, r.NA), TEXTS[:3], True]
    for _ in range(250):
        values = [pool[i] for i in rng.integers(len(pool), size=rng.integers(0, 4))]
        both.call(r.paste, *values, _numbers(rng), **_some(rng, sep=["", "_"], collapse=["+"]))
        both.call(r.cat, *values, **_some(rng, sep=["", "\n", r.c(",", "\n")]))
    for fill in (True, 20, 7):
        both.call(r.cat, range(1, 41), "end", fill=fill)
    both.call(r.cat, range(1, 30), fill=20, labels=r.c("x:", "y:"))
    both.call(r.writeLines, TEXTS)
    both.call(r.toString, range(1, 30), width=12)
    both.check()


def test_cat_to_a_file(tmp_path):
    r.cat("é", 1, file=tmp_path / "out")
    r.cat("!", file=str(tmp_path / "out"), append=True)
    assert (tmp_path / "out").read_text(encoding="utf-8") == "é 1!"


@pytest.mark.parametrize("perl", [False, True])
def test_patterns(both, perl):
    for pattern in PATTERNS:
        both.call(r.grepl, pattern, TEXTS, perl=perl)
        both.call(r.sub, pattern, "<\\1\\\\>", TEXTS, perl=perl)
        both.call(r.gsub, pattern, "-", TEXTS, perl=perl)
        # R splits at empty matches in another way once any string is not ASCII.
        both.call(r.strsplit, ASCII_TEXTS if pattern in ("b*", "^") else TEXTS, pattern, perl=perl)
    both.call(r.gsub, "(\\w)(\\w*)", "\\U\\1\\L\\2", "ab cD", perl=perl)
    both.call(r.gsub, ".", "\\1", TEXTS, fixed=True)
    both.call(r.grep, "A", r.c(x="a", y="b"), value=True, ignore_case=True, perl=perl)
    both.call(r.grep, "a", TEXTS, invert=True, perl=perl)
    for function in (r.regexpr, r.gregexpr):
        both.call(function, "[ab]+", np.delete(TEXTS, 2), perl=perl)
        both.call(function, "[ab]+", "cab", perl=perl)
        both.call(r.regmatches, TEXTS, function("[ab]+", TEXTS))
    both.check()


def test_cutting(both):
    for start, stop in ((1, 3), (0, 2), (3, 1), (r.c(1, 2), 99), (r.NA, 2)):
        both.call(r.substr, TEXTS, start, stop)
    both.call(r.substring, "abcdef", range(1, 4), range(3, 6))
    both.call(r.chartr, "a-c", "X-Z", TEXTS)
    both.call(r.trimws, TEXTS, "left", "[a ]")
    both.call(r.startsWith, TEXTS, "a")
    both.call(r.strsplit, TEXTS, r.c("b", ","))
    both.call(r.endsWith, "ab", r.c("b", r.NA))
    both.call(r.strrep, "ab", r.c(0, 2))
    both.call(r.toupper, "straße")
    for unit in ("chars", "bytes", "width"):
        both.call(r.nchar, r.c(TEXTS, "日本"), unit)
    both.check()


def test_collation(both, rng):
    ascii_text = [chr(code) for code in range(32, 127)]
    latin = [chr(code) for code in range(0xA1, 0x180) if chr(code) not in "\xadĸŉŦŧſĿŀ"]
    for alphabet in (ascii_text, "aAbB 1_.-éÉèz", ascii_text + latin, "αβΓγаБбёеЖийкzZ1"):
        words = ["".join(rng.choice(list(alphabet), rng.integers(0, 5))) for _ in range(1500)]
        both.call(r.sort, np.array(words, object))
    both.check()
