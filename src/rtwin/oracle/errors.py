"""What can go wrong between Python and a real R."""


class OracleError(Exception):
    """The base of every error of the oracle."""


class RUnavailableError(OracleError):
    """R could not be found, installed or started. The message gives the remedy."""


class RCodeError(OracleError):
    """The R code stopped. The message is R's own."""


class ProcessEndedError(OracleError):
    """A session quit, crashed, ran out of time or printed without end, and is gone."""

    def __init__(self, reason: str, text: str = "") -> None:
        super().__init__(reason)
        self.text = text
