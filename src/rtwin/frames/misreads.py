"""Signs that R would read a file without complaint, and wrongly."""

import re
from collections.abc import Sequence

from rtwin.core.arrays import Array
from rtwin.core.conditions import RError, notice
from rtwin.frames.fields import FIELD

_LOOKAHEAD = 20
_SEPARATORS = {";": '";"', "\t": r'"\t"', ",": '","', "|": '"|"'}
_NUMBER = re.compile(r"\s*[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?\s*", re.ASCII)
_GROUPED = re.compile(r"\s*[+-]?\d{1,3}(,\d{3})+(\.\d*)?\s*", re.ASCII)
_GAP = re.compile(r"\s*(#?n/?a|null|none|nan|[-.?*])\s*", re.IGNORECASE)


def _is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def check_separator(rows: Sequence[str], sep: str) -> None:
    """Refuse a file whose first rows all have the same number of another separator."""
    sample = rows[:_LOOKAHEAD]
    if declared := re.fullmatch(f"sep=(.)|sep{FIELD}", sample[0].replace(f"={FIELD}", FIELD)):
        spelled = _SEPARATORS.get(declared[1] or sep, repr(declared[1]))
        raise RError(f"the first line declares the separator; pass skip=1, sep={spelled}")
    if sep == "\n" or len(sample) < 2:
        return
    first = sample[0]
    if FIELD not in first and len(first.split()) > 1:
        cells = [row.split() for row in sample[1:]]
        if all(len(row) == len(first.split()) and all(map(_is_number, row)) for row in cells):
            raise RError('the columns seem to be separated by blanks: pass sep=""')
    for mark, spelled in _SEPARATORS.items():
        count = first.count(mark)
        if count > first.count(FIELD) and all(row.count(mark) >= count for row in sample):
            if mark == "," and all(map(_is_number, sample)):
                continue
            has_decimal_commas = mark != "," and any(
                re.search(rf"\d{FIELD if sep == ',' else ','}\d", row) for row in sample
            )
            advice = f"sep={spelled}" + ', dec=","' * has_decimal_commas
            raise RError(
                f"the columns seem to be separated by {spelled}, which R would not split: pass "
                f'{advice} (or sep="\\n" to read each line as one value)'
            )


def title_rows(rows: Sequence[str], *, may_be_row_names: bool) -> int:
    """How many short rows stand above a row of words that looks like the real header."""
    cells = [row.split(FIELD) for row in rows[:_LOOKAHEAD]]
    filled = [sum(bool(cell.strip()) for cell in row) for row in cells]
    widest = max(map(len, cells))
    if filled[0] >= 2 and len(cells[0]) == widest:
        return 0
    place = next((i for i, row in enumerate(cells) if filled[i] >= 2 and len(row) == widest), 0)
    if not place or any(_is_number(cell) or cell == "NA" for cell in cells[place]):
        return 0
    has_numbers_below = any(_is_number(cell) for row in cells[place + 1 :] for cell in row[1:])
    is_lone_title = filled[0] <= 1 and (widest > 2 or not (may_be_row_names or not cells[0][0]))
    has_gap = filled[place] < widest
    return place if is_lone_title or (has_numbers_below and not has_gap) else 0


def check_row_names(rows: Sequence[str], width: int, sep: str) -> None:
    """With a header one field short R takes the first column for row names, rightly or not."""
    for number, row in enumerate(rows[:_LOOKAHEAD], 1):
        if row.count(FIELD) + 1 < width:
            long = next(n for n, text in enumerate(rows, 1) if text.count(FIELD) + 1 >= width)
            raise RError(
                f"row {long} has {width} fields but the header and row {number} have fewer, so R "
                "would take the first column for row names and shift the rest: quote a field "
                "that holds the separator, or pass row_names=1 if there are row names"
            )
    sample = [row.replace(FIELD, sep) for row in rows[:_LOOKAHEAD]]
    is_numbered = all(row.startswith(f"{number},") for number, row in enumerate(sample, 1))
    if sep == "," and all(map(_is_number, sample)) and not is_numbered:
        raise RError(
            "the file seems to be one column with decimal commas, of which R would keep only the "
            'decimals: pass sep=";", dec=",", or row_names=1 if there are row names'
        )
    if rows and all(row.endswith(FIELD) for row in rows):
        raise RError(
            "each row ends with a separator that the header lacks, so R would take the first "
            "column for row names and shift the rest; pass header=False, skip=1 and col_names"
        )


def notice_text_column(name: str, values: Array, dec: str, *, has_header: bool) -> None:
    """Say why a column of numbers came out as text, as it does in R."""
    sample = [text for text in values[:200].tolist() if isinstance(text, str) and text.strip()]
    if sample and all(text.strip().lower() in ("true", "false") for text in sample):
        notice(
            f"column '{name}' is read as text, since R does not take {sample[0]!r} for a logical "
            f"value; pass colClasses={{'{name}': 'logical'}}"
        )
    if len(sample) > 1 and all(text.startswith(" ") for text in sample):
        notice(f"each value of column '{name}' starts with a blank; pass strip_white=True")
    if not any(_is_number(text) or _GROUPED.fullmatch(text) for text in sample[:3]):
        return
    odd = [text for text in sample if not _is_number(text)]
    other = "," if dec == "." else "."
    if not odd and (example := next((text for text in sample if other in text), None)):
        advice = f'if "{other}" is its decimal mark, pass dec="{other}"'
    elif odd and all(map(_GROUPED.fullmatch, odd)):
        example, advice = odd[0], "if that separates thousands, remove the commas with `gsub`"
    elif len(sample) > 2 and odd == sample[:1] and not has_header:
        example, advice = odd[0], "if that is its name, pass header=True"
    elif odd and (
        all(map(_GAP.fullmatch, odd)) or (len(set(odd)) <= 2 and len(sample) >= 4 * len(odd))
    ):
        example = odd[0]
        advice = f"if that means a missing value, pass na_strings={sorted({'NA', *odd})}"
    else:
        return
    notice(f"column '{name}' is read as text, since it holds {example!r}; {advice}")


def notice_trailing_separator(rows: Sequence[str]) -> None:
    """R makes an empty column of what follows the last separator, in the header too."""
    if len(rows) > 1 and all(row.endswith(FIELD) for row in rows):
        notice("each line ends with a separator, so the last column is empty, as in R")


def notice_empty_rows(rows: Sequence[str], width: int) -> None:
    """Spreadsheets save an emptied row as bare separators, which R reads as a row of NA."""
    if width > 1 and any(map(str.isspace, rows)):  # FIELD counts as a blank.
        empty = [place for place, row in enumerate(rows) if row.isspace()]
        first, count = empty[0], len(empty)
        trailing = first + count == len(rows)
        advice = f"pass nrows={first} to leave them out" if trailing else "`subset` can drop them"
        notice(f"{count} empty row(s), from row {first + 1}, are kept as R keeps them; {advice}")
