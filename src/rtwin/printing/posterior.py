"""The text of tables of posterior draws, and of comparisons of models."""

from typing import Any

import numpy as np

from rtwin.core.arrays import Array, dimnames_of
from rtwin.core.number_text import format_doubles
from rtwin.printing.matrices import grid_lines

_RESERVED = (".chain", ".iteration", ".draw")


def tenths(values: Any, digits: int = 1) -> list[str]:
    """Numbers rounded to one common number of decimals, in one width."""
    return format_doubles([round(float(x), digits) for x in values], nsmall=digits)


def comparison_lines(values: Array, digits: int = 1, simplify: bool = True) -> list[str]:
    """What ``loo_compare`` returns."""
    shown: Any = values[:, :2] if simplify else values
    rows, headers = dimnames_of(shown)
    assert rows is not None
    assert headers is not None
    cells = np.reshape(tenths(np.ravel(shown), digits), shown.shape)
    return grid_lines(cells.T.tolist(), list(headers), list(rows), right=False)


def draws_lines(
    frame: Any, digits: int = 2, max_draws: int = 10, max_variables: int = 8
) -> list[str]:
    """The first draws of the first variables."""
    from rtwin.printing.frames import frame_lines

    names = [name for name in frame if name not in _RESERVED]
    more = {"draws": len(frame) - max_draws, "variables": len(names) - max_variables}
    left_out = ", and ".join(f"{count} more {what}" for what, count in more.items() if count > 0)
    return [
        f"# A draws_df: {frame.get('.iteration', frame['.draw']).nunique()} iterations, "
        f"{len(set(frame.get('.chain', [1])))} chains, and {len(names)} variables",
        *frame_lines(
            frame.iloc[:max_draws][names[:max_variables]].reset_index(drop=True), digits=digits
        ),
        *([f"# ... with {left_out}"] if left_out else []),
        "# ... hidden reserved variables {'.chain', '.iteration', '.draw'}",
    ]
