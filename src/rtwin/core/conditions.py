"""R's errors and warnings."""

import os
import sys
import warnings

from rtwin.core.levels import public

_PACKAGE_FOLDER = os.path.dirname(os.path.dirname(__file__)) + os.sep  # noqa: PTH120
# The decorators `np.errstate` and `singledispatch` put frames of theirs between ours.
_WRAPPERS = ("numpy.", "functools")


@public("own")
class RError(ValueError):
    """Raised where R stops, and for an argument of R's that rtwin does not implement."""


@public("own")
class RWarning(UserWarning):
    """Issued where R warns, with R's reason."""


def warn(reason: str) -> None:
    """Issue an `RWarning`, as R's option ``warn`` asks."""
    from rtwin.core.options import OPTIONS

    if OPTIONS["warn"] >= 2:
        raise RError(f"(converted from warning) {reason}")
    if OPTIONS["warn"] < 0:
        return
    notice(reason, RWarning)


def notice(message: str, category: type[Warning] = UserWarning) -> None:
    """Warn at the user's line. The default is for where R gives no warning."""
    frame, depth = sys._getframe(), 1
    while frame.f_back and (
        frame.f_code.co_filename.startswith(_PACKAGE_FOLDER)
        or frame.f_globals.get("__name__", "").startswith(_WRAPPERS)
    ):
        frame, depth = frame.f_back, depth + 1
    warnings.warn(message, category, stacklevel=depth)


def match_arg(value: str, choices: tuple[str, ...], argument: str) -> str:
    """The one of ``choices`` that ``value`` names or abbreviates, as R's ``match.arg`` finds it."""
    if value in choices:
        return value
    matches = [choice for choice in choices if isinstance(value, str) and choice.startswith(value)]
    if len(matches) != 1:
        listed = ", ".join(f'"{choice}"' for choice in choices)
        raise RError(f"'{argument}' should be one of {listed}, not {value!r}")
    return matches[0]
