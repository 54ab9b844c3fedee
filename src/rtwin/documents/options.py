"""Chunk options: knitr's `label, name=value` in a header, and Quarto's `#| name: value` lines."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from rtwin.documents.model import Chunk, DocumentError, RCode, commented

_TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|.""", re.DOTALL)
_ASSIGNMENT = re.compile(r"\s*([A-Za-z.][\w.-]*)\s*=(?!=)(.*)", re.DOTALL)
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_CONSTANTS = {"TRUE": True, "T": True, "FALSE": False, "F": False, "NULL": None}


def make_chunk(
    lines: list[str],
    language: str,
    header: Mapping[str, Any],
    *,
    source: str,
    line: int,
    header_line: int,
    marked: bool = True,
    cell: int | None = None,
) -> Chunk:
    """A chunk from its header's options and its lines, the first of which is number `line`."""
    start = _first_not_blank(lines, 0)
    end = start
    while end < len(lines) and lines[end].startswith("#|"):
        end += 1
    options = dict(header)
    if end > start:
        where = f"{source}:{line + start}" if cell is None else f"{source}:cell {cell}"
        options |= _option_lines([text[2:].removeprefix(" ") for text in lines[start:end]], where)
    label = options.pop("label", None)
    start = _first_not_blank(lines, end)
    code = "\n".join(lines[start:]).rstrip()
    name = None if label in (None, "") else str(label)
    return Chunk(code, language, name, options, marked, line + start, header_line, cell)


def _first_not_blank(lines: list[str], start: int) -> int:
    return next((i for i in range(start, len(lines)) if lines[i].strip()), len(lines))


def _option_lines(lines: list[str], where: str) -> dict[str, Any]:
    if _ASSIGNMENT.match(lines[0]):
        return parse_header(",".join(lines))
    return parse_yaml("\n".join(lines), where)


def parse_yaml(text: str, where: str) -> dict[str, Any]:
    """A YAML mapping in which `!expr` and `!r` mark R code, and `n` and `no` are plain words."""
    import yaml

    def plain(node: yaml.Node) -> Any:
        if isinstance(node, yaml.MappingNode):
            return {str(key.value): plain(value) for key, value in node.value}
        if isinstance(node, yaml.SequenceNode):
            return [plain(item) for item in node.value]
        if node.tag in ("!expr", "!r"):
            return RCode(node.value)
        if not isinstance(node, yaml.ScalarNode) or node.style:
            return node.value
        words = {"true": True, "false": False, "null": None, "": None}
        return words.get(node.value.lower(), _number(node.value))

    try:
        root = yaml.compose(text, yaml.SafeLoader)
    except yaml.YAMLError as error:
        raise DocumentError(
            f"{where}: not valid YAML: {getattr(error, 'problem', error)}"
        ) from None
    options = {} if root is None else plain(root)
    if not isinstance(options, dict):
        raise DocumentError(f"{where}: write each option as `name: value`")
    return options


def _number(text: str) -> float | str:
    if not _NUMBER.fullmatch(text):
        return text
    return int(text) if text.lstrip("+-").isdigit() else float(text)


def parse_header(text: str) -> dict[str, Any]:
    """The options in `label, eval=FALSE, fig.cap="a, b"`, the label among them."""
    options: dict[str, Any] = {}
    for piece in _split_at_commas(text):
        if assignment := _ASSIGNMENT.fullmatch(piece):
            options[assignment[1]] = _r_value(assignment[2].strip())
        elif spaced := re.fullmatch(r"\s*([\w.-]+)\s+([\w.]+\s*=.*)", piece):  # `label eval=FALSE`
            options |= {"label": spaced[1]} | parse_header(spaced[2])
        elif piece.strip():
            options.setdefault("label", piece.strip().strip("\"'"))
    return options


def _split_at_commas(text: str) -> Iterator[str]:
    piece, depth = "", 0
    for token in _TOKEN.findall(text):
        depth += (token in "([{") - (token in ")]}")
        if token == "," and not depth:
            yield piece
            piece = ""
        else:
            piece += token
    yield piece


def _r_value(text: str) -> Any:
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    if len(text) > 1 and _TOKEN.fullmatch(text):
        return re.sub(r"\\(.)", lambda m: {"n": "\n", "t": "\t"}.get(m[1], m[1]), text[1:-1])
    if text.startswith("c(") and text.endswith(")"):
        items = [_r_value(item.strip()) for item in _split_at_commas(text[2:-1])]
        return RCode(text) if any(isinstance(item, RCode) for item in items) else items
    return _number(text) if _NUMBER.fullmatch(text) else RCode(text)


def format_header(chunk: Chunk) -> str:
    """The inverse of `parse_header`."""
    label = chunk.label or ""
    pieces = [label if re.fullmatch(r"[\w.-]*", label) else f"label={_r_text(label)}"]
    pieces += [f"{name}={_r_text(value)}" for name, value in chunk.options.items()]
    return ", ".join(filter(None, pieces))


def _r_text(value: Any) -> str:
    if isinstance(value, RCode):
        return value.text
    if value is None or isinstance(value, bool):
        return "NULL" if value is None else str(value).upper()
    if isinstance(value, Mapping):
        return f"list({', '.join(f'{_r_text(k)} = {_r_text(v)}' for k, v in value.items())})"
    if isinstance(value, list | tuple):
        return f"c({', '.join(map(_r_text, value))})"
    return json.dumps(value, ensure_ascii=False)


def with_option_lines(chunk: Chunk, with_label: bool) -> str:
    """The chunk's code under its `#|` lines."""
    options = {"label": chunk.label} if with_label and chunk.label else {}
    lines = [f"{name}: {yaml_text(value)}" for name, value in {**options, **chunk.options}.items()]
    return "\n".join([*(commented(line, "#| ") for line in lines), chunk.code]).rstrip()


def yaml_text(value: Any) -> str:
    if isinstance(value, RCode):
        return f"!expr {json.dumps(value.text, ensure_ascii=False)}"
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{yaml_text(k)}: {yaml_text(v)}' for k, v in value.items())}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(yaml_text, value))}]"
    is_word = isinstance(value, str) and re.fullmatch(r"[A-Za-z_][\w.-]*", value)
    if is_word and value.lower() not in ("true", "false", "null", "yes", "no", "on", "off"):
        return str(value)
    return json.dumps(value, ensure_ascii=False)
