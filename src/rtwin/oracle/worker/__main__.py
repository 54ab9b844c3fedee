"""Start R under rpy2, load the R files of this folder, and fork a session for each request.

rpy2 carries only raw vectors here. Values travel in R's serialization format, because rpy2's
converters lose NA, names and dates.
"""

from __future__ import annotations

import resource
from pathlib import Path
from typing import Any

from rpy2 import rinterface
from rpy2.rinterface_lib import embedded, openrlib

from . import forking

_USUAL_STACK_BYTES = 8 << 20


def _start_r() -> None:
    """Start R as Rscript would: not interactive, writing to the real stdout, guarding its stack."""
    stack = resource.getrlimit(resource.RLIMIT_STACK)[0]
    stack_limit = int(0.85 * (stack if stack > 0 else _USUAL_STACK_BYTES))
    start = embedded._initr

    # Older releases of rpy2 have no public way to these settings.
    def start_as_script(*_: Any, **__: Any) -> Any:
        return start(interactive=False, _want_setcallbacks=False, _c_stack_limit=stack_limit)

    embedded._initr = start_as_script
    embedded.set_initoptions(("rtwin", "--slave", "--vanilla", "--min-nsize=1M"))
    rinterface.initr()


def main() -> None:
    _start_r()
    base = rinterface.baseenv
    # Below base's namespace, our R code cannot see a document's own `c` or `list`.
    private = base["new.env"](parent=base[".BaseNamespaceEnv"])
    for path in sorted(Path(__file__).resolve().parent.glob("*.R")):
        base["sys.source"](str(path), envir=private)
    private["prepare_server"]()
    respond = private["respond"]

    def answer(request: bytearray) -> bytes:
        reply = respond(rinterface.ByteSexpVector.from_memoryview(memoryview(request)))
        return bytes(openrlib.ffi.buffer(openrlib.RAW(reply.__sexp__._cdata), len(reply)))

    def start_session(scratch: str) -> forking.Handler:
        private["prepare_session"](scratch)
        return answer

    forking.serve(start_session)


main()
