"""How to verify: the defaults, under `[tool.rtwin]` in pyproject.toml, under the command line."""

import dataclasses
import tomllib
from pathlib import Path
from typing import Any, Literal

from rtwin.oracle.install import REFERENCE_VERSION
from rtwin.oracle.session import DEFAULT_TIMEOUT

# No document is likely to set this seed itself, which would hide a twin that forgot to.
DEFAULT_SEED = 731905

Mode = Literal["live", "record", "replay", "quick"]
"""In mode "quick", a document that needs Stan's compiler is replayed, and the others run live."""


class SetupError(ValueError):
    """Verification cannot start. The message gives the remedy."""


@dataclasses.dataclass(frozen=True)
class Settings:
    r: tuple[str, ...] = (REFERENCE_VERSION,)
    """Versions of R, or "system". Each pair is verified against each."""
    packages: tuple[str, ...] = ()
    seed: int | None = None
    """None for `DEFAULT_SEED` or, in replay, the recording's."""
    timeout: float = DEFAULT_TIMEOUT
    """Seconds for one chunk on one side."""
    install: bool = True
    mode: Mode = "live"
    jobs: int = 1
    figures: bool = False
    """Keep pictures of the plots, for the HTML report."""
    root: Path = Path()
    """The folder that `pairs` and `exclude` are relative to."""
    pairs: tuple[tuple[str, ...], ...] = ()
    """Each is a folder, an R document, or an R document and its twin."""
    exclude: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.seed is not None and not abs(self.seed) < 2**31:
            raise SetupError(f"The seed must be an integer that R can hold, not {self.seed}.")
        if not self.timeout > 0:
            raise SetupError(f"The time limit must be above 0 seconds, not {self.timeout:g}.")
        if self.mode == "record" and len(self.r) > 1:
            raise SetupError("A recording holds the answers of one R: name one version.")

    def for_each_r(self) -> list["Settings"]:
        """One copy for each version. A replay has only the version that was recorded."""
        return [self.but(r=(r,)) for r in (self.r[:1] if self.mode == "replay" else self.r)]

    def but(self, **changes: Any) -> "Settings":
        """These settings, with those of the changes that are not None."""
        return dataclasses.replace(self, **{k: v for k, v in changes.items() if v is not None})


def read_settings(folder: Path) -> Settings:
    """The settings of the nearest pyproject.toml at or above a folder."""
    folder = folder.absolute()
    candidates = (parent / "pyproject.toml" for parent in (folder, *folder.parents))
    path = next(filter(Path.is_file, candidates), None)
    if path is None:
        return Settings(root=folder)
    try:
        table = tomllib.loads(path.read_text("utf-8-sig")).get("tool", {}).get("rtwin", {})
        values = {name: _checked(name, value) for name, value in table.items()}
        return Settings(root=path.parent, **values)
    except ValueError as error:
        raise SetupError(f"{path}: {error}") from None


def _checked(name: str, value: Any) -> Any:
    match name, value:
        case "r", str():
            return (value,)
        case "r", [_, *_] if _are_strings(value):
            return tuple(value)
        case "packages" | "exclude", list() if _are_strings(value):
            return tuple(value)
        case ("seed", int()) | ("timeout", int() | float()) | ("install", bool()):
            return value
        case "pairs", list():
            pairs = [[pair] if isinstance(pair, str) else pair for pair in value]
            if all(_are_strings(pair) and len(pair) in (1, 2) for pair in pairs):
                return tuple(map(tuple, pairs))
    examples = {
        "r": '["4.5", "system"]',
        "packages": '["MASS"]',
        "pairs": '["folder", ["model.R", "model.py"]]',
        "exclude": '["drafts/*"]',
        "seed": "42",
        "timeout": "60",
        "install": "false",
    }
    if name not in examples:
        raise ValueError(f"[tool.rtwin] has no setting {name!r}; it has {', '.join(examples)}")
    raise ValueError(f"[tool.rtwin] cannot use {name} = {value!r}; write {name} = {examples[name]}")


def _are_strings(items: object) -> bool:
    return isinstance(items, list) and all(isinstance(item, str) for item in items)
