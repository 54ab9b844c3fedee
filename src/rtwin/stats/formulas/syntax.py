"""R's expression syntax (``?Syntax``), parsed into a tree. Nothing here runs any code."""

import dataclasses
import functools
import re
from collections.abc import Iterator
from typing import NamedTuple, NoReturn, TypeAlias

from rtwin.core.conditions import RError
from rtwin.core.missing import NA


class Span(NamedTuple):
    """Where in the user's text a node came from."""

    source: str = ""
    start: int = 0
    end: int = 0


@dataclasses.dataclass(frozen=True, eq=False)
class Name:
    """A variable, without backticks."""

    name: str
    span: Span = dataclasses.field(default=Span(), repr=False)


@dataclasses.dataclass(frozen=True, eq=False)
class Constant:
    """A literal: ``int`` stands for ``2L``, ``float`` for ``2`` and None for NULL."""

    value: float | int | bool | str | None
    span: Span = dataclasses.field(default=Span(), repr=False)


@dataclasses.dataclass(frozen=True, eq=False)
class Call:
    """A call. As in R, operators, ``(``, ``[`` and ``$`` are functions too."""

    function: str
    arguments: "tuple[Node, ...]"
    names: tuple[str, ...] = ()  # for each argument its name or "", or empty if none has one
    span: Span = dataclasses.field(default=Span(), repr=False)

    def named_arguments(self) -> "Iterator[tuple[str, Node]]":
        """Each argument with its name, which is "" if it is given by position."""
        return zip(self.names or ("",) * len(self.arguments), self.arguments, strict=True)


Node: TypeAlias = Name | Constant | Call
EMPTY = Name("")  # the blank in `d[, 1]`


@dataclasses.dataclass(frozen=True, eq=False)
class Formula:
    """``lhs ~ rhs``. Compare formulas and nodes by their deparsed text."""

    lhs: Node | None
    rhs: Node

    def as_call(self) -> Call:
        """The formula as one node."""
        return Call("~", (self.rhs,) if self.lhs is None else (self.lhs, self.rhs))


_BINARY = {"~": 1, "|": 2, "||": 2, "&": 3, "&&": 3, "+": 6, "-": 6, "*": 7, "/": 7}
_BINARY |= dict.fromkeys(("<", ">", "<=", ">=", "==", "!="), 5) | {"%%": 8, ":": 9, "^": 11}
UNARY = {"~": 1, "!": 4, "-": 10, "+": 10}
_CONSTANTS: dict[str, float | bool | None] = {"TRUE": True, "FALSE": False, "NULL": None}
_CONSTANTS |= {"NA": NA, "Inf": float("inf"), "NaN": float("nan")}
_RESERVED = {"if", "else", "for", "while", "repeat", "function", "in", "next", "break"}
_NAME = r"(?:[^\W\d_]|\.(?!\d))[\w.]*"
_TOKEN = re.compile(
    r"(?P<blank>\s+|#[^\n]*)"
    r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?L?)"
    rf"|(?P<name>{_NAME}(?:::{_NAME})?)"
    r"|(?P<quoted>`[^`]+`)"
    r"""|(?P<string>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')"""
    r"|(?P<symbol>%[^%]*%|\|\||&&|[<>=!]=|\*\*|<-|\[\[|[-+*/^:~|&!<>=(),$\[\]])"
    r"|(?P<unknown>.)",
    re.DOTALL,
)
_ESCAPES = {"n": "\n", "t": "\t"}
_MAX_DEPTH = 100


def precedence(operator: str) -> int | None:
    """How tightly a binary operator binds; None for any other function."""
    return _BINARY.get("%%" if operator.startswith("%") else operator)


def located(reason: str, span: Span) -> RError:
    """An error that underlines the culprit in the user's text."""
    source, start, end = span
    if not source:
        return RError(reason)
    first = max(start - 60, 0)
    shown = re.sub(r"\s", " ", source[first : end + 60])
    return RError(f"{reason}\n    {shown}\n    {' ' * (start - first)}{'^' * max(end - start, 1)}")


def fail(reason: str, span: Span) -> NoReturn:
    """Raise a `located` error."""
    raise located(reason, span)


class _Token(NamedTuple):
    kind: str
    text: str
    span: Span


class _Parser:
    """Top-down operator precedence parsing (Pratt 1973)."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.tokens = [
            _Token(str(match.lastgroup), match.group(), Span(source, *match.span()))
            for match in _TOKEN.finditer(source)
            if match.lastgroup != "blank"
        ]
        self.tokens += [_Token("end", "", Span(source, len(source), len(source)))] * 2
        self.position = 0
        self.depth = 0

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[self.position + ahead].text

    def take(self, expected: str | None = None) -> _Token:
        token = self.tokens[self.position]
        if expected is not None and token.text != expected:
            self.refuse(token, f"; expected '{expected}'" if expected else "")
        self.position += 1
        return token

    def refuse(self, token: _Token, advice: str = "") -> NoReturn:
        if token.text.startswith("_"):
            advice = "; put such a name in backticks"
        found = "end of input" if token.kind == "end" else f"'{token.text}'"
        fail(f"unexpected {found}{advice}", token.span)

    def since(self, start: Span) -> Span:
        return Span(self.source, start.start, self.tokens[self.position - 1].span.end)

    def expression(self, floor: int = 0) -> Node:
        self.depth += 1
        if self.depth > _MAX_DEPTH:
            fail(f"nested more than {_MAX_DEPTH} deep", self.tokens[self.position].span)
        left = self.operand()
        while True:
            operator = "^" if self.peek() == "**" else self.peek()
            level = precedence(operator)
            if level is None or level <= floor:
                self.depth -= 1
                return left
            self.take()
            right = self.expression(level - 1 if operator == "^" else level)
            left = Call(operator, (left, right), span=self.since(left.span))

    def operand(self) -> Node:
        if self.peek() in UNARY:
            token = self.take()
            inner = self.expression(UNARY[token.text])
            return Call(token.text, (inner,), span=self.since(token.span))
        node = self.atom()
        while self.peek() in ("(", "[", "[[", "$"):
            node = self.postfix(node)
        return node

    def atom(self) -> Node:
        token = self.take()
        kind, text, span = token
        if text == "(":
            inner = self.expression()
            self.take(")")
            return Call("(", (inner,), span=self.since(span))
        if kind == "number":
            return Constant(int(float(text[:-1])) if text[-1] == "L" else float(text), span)
        if kind == "string":
            plain = re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), text[1:-1])
            return Constant(plain, span)
        if kind == "quoted":
            return Name(text[1:-1], span)
        if kind != "name" or text in _RESERVED:
            self.refuse(token)
        return Constant(_CONSTANTS[text], span) if text in _CONSTANTS else Name(text, span)

    def postfix(self, node: Node) -> Node:
        token = self.take()
        if token.text == "$":
            return Call("$", (node, self.atom()), span=self.since(node.span))
        arguments, names = self.arguments({"(": ")", "[": "]", "[[": "]]"}[token.text])
        if token.text != "(":
            function, arguments, names = token.text, [node, *arguments], ["", *names]
        elif isinstance(node, Name):
            function = node.name
        else:
            fail("only a name can be called; is a '*' or '+' missing?", token.span)
        labels = tuple(names) if any(names) else ()
        return Call(function, tuple(arguments), labels, self.since(node.span))

    def arguments(self, closing: str) -> tuple[list[Node], list[str]]:
        arguments: list[Node] = []
        names: list[str] = []
        while self.peek() != closing[0] or arguments:
            name = ""
            if self.peek(1) == "=":
                name = self.take().text.strip("`'\"")
                self.take()
            names.append(name)
            arguments.append(EMPTY if self.peek() in (",", closing[0]) else self.expression())
            if self.peek() != ",":
                break
            self.take()
        for bracket in closing:
            self.take(bracket)
        return arguments, names


@functools.lru_cache(maxsize=512)
def parse_expression(text: str) -> Node:
    """The tree of one R expression."""
    parser = _Parser(text)
    node = parser.expression()
    parser.take("")
    return node


def parse_formula(text: "str | Formula") -> Formula:
    """The two sides of a formula. The same text gives the same object, so it serves as a key."""
    if isinstance(text, Formula):
        return text
    if not isinstance(text, str):
        raise RError(f'a formula is a string such as "y ~ x", not a {type(text).__name__}')
    return _parsed_formula(text)


@functools.lru_cache(maxsize=512)
def _parsed_formula(text: str) -> Formula:
    node = parse_expression(text)
    if not isinstance(node, Call) or node.function != "~":
        fail("invalid formula: it has no '~'", node.span)
    *left, rhs = node.arguments
    if left and is_call(left[0], "~"):
        fail("invalid formula: it has more than one '~'", node.span)
    return Formula(left[0] if left else None, rhs)


def is_formula(value: object) -> bool:
    """Whether an argument that may be a vector or a formula is a formula."""
    return isinstance(value, Formula) or (isinstance(value, str) and "~" in value)


def is_call(node: Node | None, *functions: str) -> bool:
    """Whether a node calls one of these functions or operators."""
    return isinstance(node, Call) and node.function in functions


def walk(node: Node) -> Iterator[Node]:
    """A node and all below it, from left to right; not the field name after a ``$``."""
    pending = [node]
    while pending:
        yield (current := pending.pop())
        if isinstance(current, Call):
            pending += current.arguments[:1] if current.function == "$" else current.arguments[::-1]


def variable_names(node: Node) -> list[str]:
    """The distinct names that an expression uses, as R's ``all.vars`` finds them."""
    return list(dict.fromkeys(n.name for n in walk(node) if isinstance(n, Name) and n.name))


def left_chain(node: Node) -> tuple[Node, list[Call]]:
    """The leftmost operand of ``a + b - c``, and the binary calls above it from the inside out.

    Looping over these, where recursion would fail, lets a formula have thousands of terms.
    """
    chain = []
    while isinstance(node, Call) and len(node.arguments) == 2 and precedence(node.function):
        chain.append(node)
        node = node.arguments[0]
    return node, chain[::-1]


def joined(operator: str, operands: "list[Node]") -> Node:
    """``a + b + c`` from its operands."""
    return functools.reduce(lambda left, right: Call(operator, (left, right)), operands)
