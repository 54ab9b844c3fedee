"""Write src/rtwin/__init__.pyi, the list of public names, from the ``@public`` marks."""

import ast
import builtins
from pathlib import Path

from rtwin.core.files import replacing

SOURCE = Path(__file__).resolve().parents[1] / "src"
STUB = SOURCE / "rtwin" / "__init__.pyi"


def public_names(module):
    """Definitions marked ``@public(...)``, and constants listed in ``PUBLIC_CONSTANTS``."""
    for node in ast.parse(module.read_text(encoding="utf-8")).body:
        if any(ast.unparse(d).startswith("public(") for d in getattr(node, "decorator_list", ())):
            yield node.name
        elif isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "PUBLIC_CONSTANTS":
            yield from ast.literal_eval(node.value)


def stub_text():
    homes = {}
    for module in sorted(SOURCE.rglob("*.py")):
        home = ".".join(module.relative_to(SOURCE).with_suffix("").parts)
        for name in public_names(module):
            if homes.setdefault(name, home) != home:
                raise SystemExit(f"{name} is public in both {homes[name]} and {home}")
    lines = ["# Written by tools/exports.py.", "from rtwin import lectures as lectures"]
    lines += [f"from {home} import {name} as {name}" for name, home in homes.items()]
    lines.append(f"__all__ = {[name for name in homes if not hasattr(builtins, name)]}")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    with replacing(STUB) as draft:
        draft.write_text(stub_text(), encoding="utf-8")
