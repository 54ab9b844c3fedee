"""The `[tool.rtwin]` table of pyproject.toml."""

import tomllib
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Settings:
    r: tuple[str, ...] = ("4.5",)
    packages: tuple[str, ...] = ()


def read_settings(folder: Path) -> Settings:
    path = folder / "pyproject.toml"
    table = tomllib.loads(path.read_text("utf-8")) if path.exists() else {}
    return Settings(packages=tuple(table.get("tool", {}).get("rtwin", {}).get("packages", ())))
