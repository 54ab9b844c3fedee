"""The data frame methods that `rtwin.base.dispatch` looks up by name."""

from typing import Any

import pandas as pd

from rtwin.core.arrays import string_array
from rtwin.core.pandas_values import as_column, frame_columns, make_frame
from rtwin.core.vectors import as_array, as_vector
from rtwin.frames.assignment import assign_at, assign_element
from rtwin.frames.binding import cbind, rbind
from rtwin.frames.indexing import at

__all__ = ["assign_at", "assign_element", "at", "cbind", "format", "rbind"]


def format(frame: pd.DataFrame, **arguments: Any) -> pd.DataFrame:
    """Each column formatted on its own. Strings are not padded, unless ``justify`` is given."""
    from rtwin.base.formatting import format as format_vector

    arguments = {"justify": "none", **arguments}
    columns = [
        as_column(string_array(as_vector(format_vector(as_array(column), **arguments))))
        for column in frame_columns(frame)
    ]
    return make_frame(frame.columns, columns, frame.index.view())
