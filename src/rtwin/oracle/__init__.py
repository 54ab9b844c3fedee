"""Finding or installing a real R, and asking it questions."""

from rtwin.core.exchange.objects import Opaque
from rtwin.oracle.errors import OracleError, ProcessEndedError, RCodeError, RUnavailableError
from rtwin.oracle.runtime import find_r
from rtwin.oracle.session import Oracle, Outcome

__all__ = [
    "Opaque",
    "Oracle",
    "OracleError",
    "Outcome",
    "ProcessEndedError",
    "RCodeError",
    "RUnavailableError",
    "find_r",
]
