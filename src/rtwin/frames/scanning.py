"""A file of values as one vector."""

from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.lists import is_list
from rtwin.core.vectors import Value, VectorLike, as_vector, result, typeof
from rtwin.frames.coding import as_labels
from rtwin.frames.conversion import as_type
from rtwin.frames.fields import FIELD, split_rows
from rtwin.frames.text_files import File, source_text


@public("bits")
def scan(
    file: File | None = None,
    what: VectorLike = 0.0,
    nmax: int = -1,
    n: int = -1,
    sep: str = "",
    quote: str = "'\"",
    dec: str = ".",
    skip: int = 0,
    nlines: int = 0,
    na_strings: VectorLike = "NA",
    *,
    strip_white: bool = False,
    quiet: bool = False,
    comment_char: str = "",
    fileEncoding: str = "",
    text: VectorLike = None,
) -> Value:
    """Read every value of a file or ``text`` into a vector of the type of ``what``.

    ``what=""`` reads words. The note "Read n items", which R sends to stderr, is left out.
    """
    if is_list(what) or len(sep) > 1:
        raise RError("scan: a list as 'what', or a 'sep' of several characters, is not implemented")
    content = source_text(file, text, fileEncoding, max(int(skip), 0))
    rows = split_rows(content, sep, quote, comment_char, strip=strip_white)
    joined = FIELD.join(filter(None, rows[: int(nlines)] if nlines > 0 else rows))
    fields = joined.split(FIELD) if joined else []
    most = int(min([limit for limit in (nmax, n) if limit > 0], default=len(fields)))
    return result(as_type(fields[:most], typeof(as_vector(what)), as_labels(na_strings), dec))
