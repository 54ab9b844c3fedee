"""The layout of ported code: ruff's, except that a long list of numbers stays in rows."""

import ast
import re
import subprocess
import textwrap
import uuid

from ruff import find_ruff_bin

from rtwin.port.emit.nodes import LINE_WIDTH

_FEWEST_IN_ROWS = 9
_LITERAL_PARTS = (ast.Constant, ast.UnaryOp, ast.BinOp, ast.unaryop, ast.operator, ast.Attribute)


def laid_out(codes: list[str]) -> list[str]:
    """All chunks through one run of ruff, which takes longer to start than to format."""
    divider = f"_{uuid.uuid4().hex}"
    command = [find_ruff_bin(), "format", "--isolated", "--stdin-filename", "ported.py", "-"]
    text = f"\n{divider}\n".join(codes)
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=True)
    # `ast` leaves a blank line before each definition, even at the head of a block.
    tidy = re.sub(r":\n\n( +def )", r":\n\1", done.stdout)
    return [code.strip("\n") for code in _in_rows(tidy).split(divider)]


def _in_rows(code: str) -> str:
    lines: list[str | None] = [*code.split("\n")]
    for statement in ast.walk(ast.parse(code)):
        if not isinstance(statement, ast.Assign | ast.Expr | ast.Return):
            continue
        calls = [part for part in ast.walk(statement) if isinstance(part, ast.Call)]
        vectors = [
            (call, parent)
            for parent in [None, *calls]
            for call in _long_vectors(parent or statement)
        ]
        for vector, parent in vectors:
            first, last = vector.args[0].lineno - 1, vector.args[-1].lineno
            lines[first:last] = [
                _rows(lines[first:last], _row_length(parent)),
                *[None] * (last - first - 1),
            ]
        if vectors and statement.end_lineno:
            lines[statement.end_lineno - 1] = f"{lines[statement.end_lineno - 1]}  # fmt: skip"
    return "\n".join(line for line in lines if line is not None)


def _long_vectors(parent: ast.AST) -> list[ast.Call]:
    """The calls right below a node that ruff spread out, one constant to a line."""
    below = [
        part.value if isinstance(part, ast.keyword) else part
        for part in ast.iter_child_nodes(parent)
    ]
    return [
        call
        for call in below
        if isinstance(call, ast.Call)
        and len(call.args) >= _FEWEST_IN_ROWS
        and call.args[-1].lineno - call.args[0].lineno == len(call.args) - 1
        and all(
            isinstance(value, _LITERAL_PARTS) and value.end_lineno == value.lineno
            for value in call.args
        )
    ]


def _row_length(parent: ast.Call | None) -> int | None:
    """How many of the values make one row, or one column, of the matrix that they fill."""
    options = (
        {k.arg: k.value.value for k in parent.keywords if isinstance(k.value, ast.Constant)}
        if parent
        else {}
    )
    length = options.get("ncol" if options.get("byrow") else "nrow")
    return length if isinstance(length, int) and length > 1 else None


def _rows(lines: list[str | None], length: int | None) -> str:
    indent = re.split(r"\S", lines[0] or "")[0]
    items = [(line or "").strip() for line in lines]
    fitting = max((LINE_WIDTH - len(indent)) // (max(map(len, items)) + 1), 1)
    step = length if length and length <= fitting else fitting
    return textwrap.indent(
        "\n".join(" ".join(items[i : i + step]) for i in range(0, len(items), step)), indent
    )
