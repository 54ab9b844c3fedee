"""Short ways to build Python's syntax tree."""

import ast
import keyword
import re
from collections.abc import Iterable, Mapping

# `ast` has no comments, so a name carries one to the text. This marks one that ends a line.
BESIDE = "#<"
LINE_WIDTH = 88


def name(identifier: str) -> ast.Name:
    return ast.Name(identifier, ast.Load())


def dotted(owner: str, attribute: str) -> ast.Attribute:
    return ast.Attribute(name(owner), attribute, ast.Load())


def is_keyword_name(text: str) -> bool:
    return text.isidentifier() and text.isascii() and not keyword.iskeyword(text)


def call(function: ast.expr | str, *values: ast.expr, **named: ast.expr) -> ast.Call:
    keywords = [ast.keyword(key, value) for key, value in named.items()]
    return ast.Call(
        name(function) if isinstance(function, str) else function, list(values), keywords
    )


def library(function: str, /, *values: ast.expr, **named: ast.expr) -> ast.Call:
    return call(dotted("r", function), *values, **named)


def assign(target: str | ast.expr, value: ast.expr) -> ast.Assign:
    return ast.Assign([name(target) if isinstance(target, str) else target], value, lineno=0)


def number(value: float) -> ast.expr:
    return ast.UnaryOp(ast.USub(), ast.Constant(-value)) if value < 0 else ast.Constant(value)


def dictionary(entries: Mapping[str, ast.expr]) -> ast.Dict:
    return ast.Dict([ast.Constant(key) for key in entries], list(entries.values()))


def item(container: ast.expr, key: ast.expr) -> ast.Subscript:
    return ast.Subscript(container, key, ast.Load())


def parameters(names: Iterable[str] = ()) -> ast.arguments:
    return ast.arguments([], [ast.arg(n) for n in names], None, [], [], None, [])


def thunk(value: ast.expr) -> ast.Lambda:
    return ast.Lambda(parameters(), value)


def shifted(value: ast.expr, by: int) -> ast.expr:
    """``value + by``, folded into a number that ``value`` ends with."""
    if isinstance(value, ast.Constant) and isinstance(value.value, int | float):
        return number(int(value.value) + by)
    if isinstance(value, ast.BinOp) and isinstance(value.op, ast.Add | ast.Sub):
        last = value.right
        if isinstance(last, ast.Constant) and isinstance(last.value, int):
            sign = 1 if isinstance(value.op, ast.Add) else -1
            value, by = value.left, by + sign * last.value
    if not by:
        return value
    return ast.BinOp(value, ast.Add() if by > 0 else ast.Sub(), ast.Constant(abs(by)))


def comments(text: str, *, beside: bool = False, is_code: bool = False) -> list[ast.stmt]:
    """Each line as a comment that stays one: no cell marker, option or instruction to a tool."""
    lines = []
    for line in text.replace("\0", "").splitlines() or [""]:
        words = (" " + line if is_code else line.lstrip("#'")).rstrip()
        words = re.sub(r"^\s*(?=%%|\||(rtwin|ruff|fmt|type|noqa)\b|.*coding[:=])", " . ", words)
        marker = BESIDE if beside else "#" if line or is_code else ""
        lines.append(marker + (" " + words if words and not words.startswith(" ") else words))
    return [ast.Expr(name(line)) for line in lines]


def is_comment(statement: ast.stmt) -> bool:
    value = statement.value if isinstance(statement, ast.Expr) else None
    return isinstance(value, ast.Name) and not value.id.isidentifier()


def suite(statements: list[ast.stmt]) -> list[ast.stmt]:
    """Statements as the body of something, which must hold at least one."""
    return [*statements, ast.Pass()] if all(map(is_comment, statements)) else statements


def source(statements: list[ast.stmt]) -> str:
    text = ast.unparse(ast.fix_missing_locations(ast.Module(statements, [])))
    return re.sub(rf"^( *)(.*)\n *{BESIDE}(.*)", _with_comment, text, flags=re.MULTILINE)


def _with_comment(found: re.Match[str]) -> str:
    """A comment that does not fit beside its statement goes above it."""
    indent, code, words = found.groups()
    line = f"{indent}{code}  #{words}"
    return line if len(line) <= LINE_WIDTH else f"{indent}#{words}\n{indent}{code}"
