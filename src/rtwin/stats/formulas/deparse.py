"""A tree as the text that R's ``deparse`` gives, with its spacing and line breaks."""

import sys

from rtwin.core.number_text import double_as_string
from rtwin.printing.values import is_syntactic
from rtwin.printing.vectors import encode_string
from rtwin.stats.formulas.syntax import (
    UNARY,
    Call,
    Constant,
    Formula,
    Name,
    Node,
    left_chain,
)

_UNSPACED = ("/", "^", ":", "%%", "%/%")


def quoted_name(name: str) -> str:
    """A name as it is written in R code."""
    return name if not name or all(map(is_syntactic, name.split("::"))) else f"`{name}`"


def _constant_text(value: float | str | None) -> str:
    if value is None:
        return "NULL"
    if isinstance(value, str):
        return encode_string(value, quote=True)
    if isinstance(value, bool):
        return str(value).upper()
    return f"{value}L" if isinstance(value, int) else double_as_string(value)


class _Writer:
    """A line may break after a comma or an operator, once it is longer than the cutoff."""

    def __init__(self, cutoff: int) -> None:
        self.cutoff = cutoff
        self.lines = [""]
        self.indent = 0

    def write(self, text: str) -> None:
        self.lines[-1] += text

    def break_if_long(self, *, indented: bool) -> bool:
        """Whether the current construct is indented, now or from an earlier break."""
        if len(self.lines[-1]) <= self.cutoff:
            return indented
        self.indent += not indented
        self.lines.append(" " * (2 * self.indent + 2 * min(self.indent, 4)))
        return True

    def node(self, node: Node) -> None:
        first, chain = left_chain(node)
        if isinstance(first, Name):
            self.write(quoted_name(first.name))
        elif isinstance(first, Constant):
            self.write(_constant_text(first.value))
        else:
            self.call(first)
        for call in chain:
            self.right_operand(call.function, call.arguments[1])

    def right_operand(self, operator: str, operand: Node) -> None:
        is_spaced = operator not in _UNSPACED
        self.write(f" {operator} " if is_spaced else operator)
        indented = is_spaced and self.break_if_long(indented=False)
        self.node(operand)
        self.indent -= indented

    def call(self, call: Call) -> None:
        function, arguments = call.function, list(call.named_arguments())
        if function in UNARY and len(arguments) == 1:
            self.write(function)
            self.node(call.arguments[0])
        elif function == "$":
            self.node(call.arguments[0])
            self.write("$")
            self.node(call.arguments[1])
        elif function in ("[", "[["):
            self.node(call.arguments[0])
            self.arguments(function, arguments[1:], "]" * len(function))
        else:
            self.arguments("(" if function == "(" else f"{quoted_name(function)}(", arguments, ")")

    def arguments(self, opening: str, arguments: list[tuple[str, Node]], closing: str) -> None:
        self.write(opening)
        indented = False
        for position, (name, argument) in enumerate(arguments):
            if position:
                self.write(", ")
                indented = self.break_if_long(indented=indented)
            self.write(f"{quoted_name(name)} = " if name else "")
            self.node(argument)
        self.indent -= indented
        self.write(closing)


def deparse_lines(node: Node | Formula, cutoff: int = 60) -> list[str]:
    """The lines that R prints for a call or a formula."""
    writer = _Writer(cutoff)
    writer.node(node.as_call() if isinstance(node, Formula) else node)
    return writer.lines


def deparse(node: Node | Formula) -> str:
    """An expression or a formula on one line."""
    return deparse_lines(node, sys.maxsize)[0]
