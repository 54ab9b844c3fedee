"""Delimited text as rows of fields, under R's rules for quotes and comments (``?scan``)."""

import re

from rtwin.core.conditions import RError

# Once these stand for the separators and line ends outside quotes, plain splitting does the rest.
FIELD, _ROW, _QUOTED = "\x1f", "\x1e", "\0"


def split_rows(
    text: str, sep: str, quote: str, comment: str, *, strip: bool, first_line: int = 1
) -> list[str]:
    """Each row as its fields joined by FIELD, without quotes and comments.

    ``sep=""`` splits at runs of blanks. ``strip`` removes the unquoted blanks around each field.
    """
    if any(mark in text for mark in (FIELD, _ROW, _QUOTED)):
        raise RError(
            "the file holds control characters, so it is not plain text; "
            'if it was saved as "Unicode", pass fileEncoding="UTF-16"'
        )
    marks = [mark for mark in quote if mark in text and sep != "\n"]
    comment = comment if comment in text else ""
    if len(marks) == 1 and not (sep and strip) and not comment and _are_idle(text, sep, marks[0]):
        mark = marks.pop()
        text = text.translate({ord(mark): None}) if text.isascii() else text.replace(mark, "")
    outside, quoted = _without_quoted(text, sep, marks, comment)
    _check_quotes(outside, quoted, sep, marks, first_line)
    outside = _with_marked_separators(outside, sep, strip=strip)
    if quoted:
        pieces = [""] * (2 * len(quoted) + 1)
        pieces[0::2], pieces[1::2] = outside.split(_QUOTED), _unquoted(quoted, sep, marks)
        outside = "".join(pieces)
    return outside.removesuffix(_ROW).split(_ROW) if outside else []


def _are_idle(text: str, sep: str, mark: str) -> bool:
    """Most files quote nothing that needs it, and then the marks can simply go."""
    q = re.escape(mark)
    if sep:
        stretch = rf"{q}[^{q}{re.escape(sep)}\n]*+{q}(?!{q})"
    else:
        stretch = rf"{q}(?<![^ \t\n]{q})[^{q} \t\n\\]++{q}(?![^ \t\n])"
    return re.fullmatch(f"(?:[^{q}]*+{stretch})*+[^{q}]*+", text) is not None


def _without_quoted(text: str, sep: str, marks: list[str], comment: str) -> tuple[str, list[str]]:
    """The text without comments and with a placeholder for each quoted stretch; and those."""
    remark = f"{re.escape(comment)}.*" if comment else ""
    if not marks:
        return re.sub(remark, "", text) if remark else text, []
    # Between blanks, a quote counts only at the start of a field, and a backslash escapes it.
    form = "Q[^Q]*+(?:QQ[^Q]*+)*+Q" if sep else r"Q(?<![^ \t\n]Q)(?:[^Q\\]++|\\[\s\S])*+Q"
    stretch = "|".join(form.replace("Q", re.escape(mark)) for mark in marks)
    if remark:
        text = re.sub(f"({stretch})|{remark}", r"\1", text)
    pieces = re.split(f"({stretch})", text)
    return _QUOTED.join(pieces[0::2]), pieces[1::2]


def _unquoted(quoted: list[str], sep: str, marks: list[str]) -> list[str]:
    escapes = {mark: mark + mark if sep else "\\" + mark for mark in marks}
    inner = [stretch[1:-1] for stretch in quoted]
    joined = _QUOTED.join(inner)
    if not any(escape in joined for escape in escapes.values()):
        return inner
    return [text.replace(escapes[q[0]], q[0]) for text, q in zip(inner, quoted, strict=True)]


def _check_quotes(
    outside: str, quoted: list[str], sep: str, marks: list[str], first_line: int
) -> None:
    """Refuse a stray quote, as in ``5" tall`` or ``O'Brien``, with which R would swallow rows."""
    if not marks:
        return
    stray = None
    if sep:
        position = count = 0
        for match in re.finditer(f"\0(?<=[^{re.escape(sep)}\n]\0)", outside):
            count += outside.count(_QUOTED, position, match.start())
            position = match.start()
            start = max(outside.rfind(sep, 0, position), outside.rfind("\n", 0, position)) + 1
            spans_fields = sep in quoted[count] or "\n" in quoted[count]
            if spans_fields and outside[start:position].strip():
                stray = position
                break
    if stray is None:
        signs = f"[{re.escape(''.join(marks))}]"
        unclosed = re.search(signs if sep else f"{signs}(?<![^ \t\n].)", outside)
        if unclosed is None:
            return
        stray = unclosed.start()
    inside = sum(stretch.count("\n") for stretch in quoted[: outside.count(_QUOTED, 0, stray)])
    raise RError(
        f"line {first_line + outside.count(chr(10), 0, stray) + inside} has a quotation mark or "
        "apostrophe that is not closed in its field, so R would merge or lose rows; pass quote='' "
        "to read such marks as text, or quote='\"' to read only apostrophes as text"
    )


def _with_marked_separators(outside: str, sep: str, *, strip: bool) -> str:
    if not sep:
        if _QUOTED in outside:
            outside = outside.replace(_QUOTED, _QUOTED + " ")
        spaced = outside.replace("\t", " ")
        while "  " in spaced:
            spaced = spaced.replace("  ", " ")
        outside, sep = spaced.replace(" \n", "\n").replace("\n ", "\n").strip(" "), " "
    marked = outside.replace("\n", _ROW).replace(sep, FIELD)
    if strip and (" " in marked or "\t" in marked):
        return re.sub(f"[ \t]*+([{FIELD}{_ROW}])[ \t]*+", r"\1", marked).strip(" \t")
    return marked
