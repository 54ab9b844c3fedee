"""C's long double as a Numba type. Kernels reach it through `primitives.widen`."""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

_LLVM_NAME, _LLVM_SUFFIX = {63: ("x86_fp80", "f80"), 112: ("fp128", "f128")}.get(
    np.finfo(np.longdouble).nmant, ("double", "f64")
)


class _MachineType(ir.Type):  # type: ignore[misc]
    def _to_string(self) -> str:
        return _LLVM_NAME


class _LongDouble(types.Type):  # type: ignore[misc]
    pass


_MACHINE_TYPE = ir.DoubleType() if _LLVM_NAME == "double" else _MachineType()
_LONG_DOUBLE = _LongDouble("long_double")
register_model(_LongDouble)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, _MACHINE_TYPE)
)


def _widened(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == _LONG_DOUBLE:
        return value
    return builder.fpext(context.cast(builder, value, kind, types.float64), _MACHINE_TYPE)


def _widen(_: Any, x: Any) -> Any:
    return _LONG_DOUBLE(x), lambda context, builder, _, args: _widened(context, builder, args[0], x)


def _narrow(_: Any, x: Any) -> Any:
    return types.float64(x), lambda _, builder, __, args: builder.fptrunc(args[0], ir.DoubleType())


def _square_root(_: Any, x: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(_MACHINE_TYPE, [_MACHINE_TYPE])
        root = builder.module.declare_intrinsic(f"llvm.sqrt.{_LLVM_SUFFIX}", fnty=kind)
        return builder.call(root, arguments)

    return _LONG_DOUBLE(x), emit


widen, narrow, square_root = intrinsic(_widen), intrinsic(_narrow), intrinsic(_square_root)


def _define(instruction: str, *operators: Any) -> None:
    def typed(_: Any, a: Any, b: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            left = _widened(context, builder, arguments[0], a)
            right = _widened(context, builder, arguments[1], b)
            return getattr(builder, instruction)(left, right)

        return _LONG_DOUBLE(a, b), emit

    operation = intrinsic(typed)

    def select(a: Any, b: Any) -> Any:
        return (lambda a, b: operation(a, b)) if _LONG_DOUBLE in (a, b) else None

    for symbol in operators:
        # Calls would pass through memory, which is slow for this type, so inline them.
        overload(symbol, jit_options={"forceinline": True}, strict=False)(select)


_define("fadd", operator.add, operator.iadd)
_define("fsub", operator.sub, operator.isub)
_define("fmul", operator.mul, operator.imul)
_define("fdiv", operator.truediv, operator.itruediv)
