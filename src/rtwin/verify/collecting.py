"""The pairs in `[tool.rtwin]` as pytest tests, one a chunk."""

import hashlib
import pickle
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import filelock
import pytest

from rtwin.documents import DocumentError
from rtwin.verify.pairs import Pair, configured_pairs
from rtwin.verify.plan import make_plan
from rtwin.verify.results import NOTHING_COMPARED, DocumentResult, explain
from rtwin.verify.runner import Verifier
from rtwin.verify.settings import Settings, SetupError


class PairsPlugin:
    def __init__(self, settings: Settings) -> None:
        self.versions = {each.r[0]: each for each in settings.for_each_r()}
        self._verifier: Verifier | None = None
        self._results: dict[tuple[Pair, str], DocumentResult] = {}
        self._pairs: dict[Path, list[Pair]] = {}
        try:
            for pair in configured_pairs(settings) if settings.pairs else ():
                whole = Pair(pair.r.resolve(), pair.python and pair.python.resolve())
                self._pairs.setdefault(whole.r, []).append(whole)
        except SetupError as error:
            raise pytest.UsageError(f"[tool.rtwin] pairs: {error}") from None

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> None:
        """A plain `pytest` checks the pairs, even those outside `testpaths`."""
        config = session.config
        if config.args_source is pytest.Config.ArgsSource.TESTPATHS:
            folders = [Path(argument).resolve() for argument in config.args]
            config.args += [
                str(path) for path in self._pairs if not any(map(path.is_relative_to, folders))
            ]

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> "RFile | None":
        if pairs := self._pairs.get(file_path.resolve()):
            return RFile.from_parent(parent, path=file_path, plugin=self, pairs=pairs)
        return None

    def pytest_unconfigure(self) -> None:
        if self._verifier is not None:
            self._verifier.close()

    def result(self, pair: Pair, version: str, config: pytest.Config) -> DocumentResult:
        """A document runs once, however many of pytest-xdist's workers get its chunks."""
        key = pair, version
        if key not in self._results:
            shared = hasattr(config, "workerinput") and config.option.basetemp
            self._results[key] = (
                self._shared(key, Path(shared).parent) if shared else self._run(*key)
            )
        return self._results[key]

    def _shared(self, key: tuple[Pair, str], folder: Path) -> DocumentResult:
        path = folder / f"rtwin-{hashlib.sha256(repr(key).encode()).hexdigest()}"
        with filelock.FileLock(f"{path}.lock"):
            if not path.exists():
                path.write_bytes(pickle.dumps(self._run(*key)))
            result: DocumentResult = pickle.loads(path.read_bytes())
        return result

    def _run(self, pair: Pair, version: str) -> DocumentResult:
        self._verifier = self._verifier or Verifier()
        return self._verifier.verify(pair, self.versions[version])


class RFile(pytest.File):
    def __init__(self, *, plugin: PairsPlugin, pairs: list[Pair], **arguments: Any) -> None:
        super().__init__(**arguments)
        self.plugin = plugin
        self._pairs = pairs

    def collect(self) -> Iterator["ChunkItem"]:
        for pair in self._pairs:
            try:
                labels = [step.label for step in make_plan(pair).steps]
            except DocumentError:  # Its one test reports that, and other tests still run.
                labels = ["document"]
            for version in self.plugin.versions:
                variants = [pair.python.name] if pair.python and len(self._pairs) > 1 else []
                variants += [version] if len(self.plugin.versions) > 1 else []
                suffix = f"[{'-'.join(variants)}]" if variants else ""
                for index, label in enumerate(labels):
                    yield ChunkItem.from_parent(
                        self,
                        name=label + suffix,
                        plugin=self.plugin,
                        key=(pair, version),
                        index=index,
                    )


class ChunkItem(pytest.Item):
    def __init__(
        self, *, plugin: PairsPlugin, key: tuple[Pair, str], index: int, **arguments: Any
    ) -> None:
        super().__init__(**arguments)
        self._plugin = plugin
        self._key = key
        self._index = index

    def runtest(self) -> None:
        document = self._plugin.result(*self._key, self.config)
        if document.problem or document.compared_nothing:
            notes = "".join(f"\n{note}" for note in document.notes)
            pytest.fail(f"{document.problem or NOTHING_COMPARED}{notes}", pytrace=False)
        chunk = document.chunks[self._index]
        if chunk.differences:
            pytest.fail("\n".join(map(explain, chunk.differences)), pytrace=False)
        if chunk.status == "unchecked":
            pytest.skip("unchecked: this chunk has nothing to compare")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.name}, chunk {self.name}"
