"""Functions of `scipy.special` that kernels may call. SciPy loads when one is first needed."""

from collections.abc import Callable
from typing import Any

from rtwin.core.kernels import primitive


def _external(name: str, arity: int) -> Any:
    """The C function behind a name. Code that calls it by a symbol can be cached on disk."""
    import ctypes

    from llvmlite import binding
    from numba import types
    from numba.extending import get_cython_function_address
    from scipy.special import cython_special

    name_of = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(
        ("PyCapsule_GetName", ctypes.pythonapi)
    )
    # A function of several types is exported once for each, under a numbered name.
    exported = next(
        key
        for key, capsule in cython_special.__pyx_capi__.items()
        if name in (key, key.removeprefix("__pyx_fuse_")[1:] if "fuse" in key else key)
        and name_of(capsule).startswith(b"double (" + b"double, " * arity)
    )
    symbol = f"rtwin_special_{name}"
    binding.add_symbol(symbol, get_cython_function_address(cython_special.__name__, exported))
    return types.ExternalFunction(symbol, types.float64(*[types.float64] * arity, types.intc))


def _from_scipy(name: str, arity: int) -> Callable[..., float]:
    def make_compiled() -> Callable[..., float]:
        external = _external(name, arity)
        return lambda *arguments: external(*arguments, 0)

    @primitive(make_compiled)
    def function(*arguments: float) -> Any:
        from scipy import special

        return getattr(special, name)(*arguments)

    function.__name__ = function.__qualname__ = name
    function.links_symbol = True  # type: ignore[attr-defined]
    return function


betainc = _from_scipy("betainc", 3)
betaincc = _from_scipy("betaincc", 3)
gammainc = _from_scipy("gammainc", 2)
gammaincc = _from_scipy("gammaincc", 2)
gamma = _from_scipy("gamma", 1)
gammaln = _from_scipy("gammaln", 1)
psi = _from_scipy("psi", 1)
