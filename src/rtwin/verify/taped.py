"""Recording and replaying `r_oracle`, in one file beside each test file.

An answer is found by a hash of its request and of the session's earlier requests, which is all
that decides it, and never by the order of tests.
"""

import hashlib
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import filelock

from rtwin.core.exchange import serial
from rtwin.core.exchange.from_python import from_python
from rtwin.core.exchange.objects import RObject
from rtwin.oracle.install import cache_folder
from rtwin.oracle.session import Answer, Session
from rtwin.verify import stored
from rtwin.verify.abridged import abridge
from rtwin.verify.asserting import AssertingOracle
from rtwin.verify.compare import needs_whole
from rtwin.verify.rules import Rules, Verdict
from rtwin.verify.stored import Json, RecordingError, recording_path

_REMEDY = "Run `pytest --rtwin-record` where R is available."


class _TapedOracle(AssertingOracle):
    _file = Path()
    _test = ""
    _key = ""
    """The hash of this session's requests so far."""

    def begin_test(self, file: Path, name: str) -> None:
        self.reset()
        self._file, self._test = file, name

    def reset(self) -> None:
        super().reset()
        self._key = ""

    def _advance(self, *request: object) -> str:
        message = serial.dumps(RObject("list", [from_python(part) for part in request]))
        self._key = hashlib.sha256(self._key.encode() + message).hexdigest()
        return self._key

    def _judge(
        self, code: str, inputs: Mapping[str, object], actual: RObject, rules: Rules
    ) -> tuple[RObject, Verdict]:
        self._advance("assert_same")  # Such an answer may be abridged, so `eval` must not find it.
        return super()._judge(code, inputs, actual, rules)


class RecordingOracle(_TapedOracle):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._tests: Json = {}
        self._stamp: Json = {}
        self._began = 0

    def begin_test(self, file: Path, name: str) -> None:
        self.reset()
        if file != self._file:
            self._write()
        super().begin_test(file, name)

    def call(self, function: str, *arguments: object) -> Answer:
        key = self._advance(function, *arguments)
        answer = super().call(function, *arguments)
        code = arguments[0] if function == "evaluate" else function
        # Encoded now, since the test may go on to change the arrays that it is given.
        self._entry()["answers"][key] = _encoded(str(code), answer)
        self._last = answer
        return answer

    def _judge(
        self, code: str, inputs: Mapping[str, object], actual: RObject, rules: Rules
    ) -> tuple[RObject, Verdict]:
        expected, verdict = super()._judge(code, inputs, actual, rules)
        if not needs_whole(verdict, expected, actual, rules):
            short = Answer(abridge(self._last.value), self._last.text)
            self._entry()["answers"][self._key] = _encoded(code, short)
        return expected, verdict

    def _new_session(self) -> Session:
        session = super()._new_session()
        session.call("watch_files")
        self._began = time.time_ns()
        self._stamp = self._stamp or stored.stamp(session, self.packages)
        return session

    def reset(self) -> None:
        if self._session is not None and not self._session.child.closed:
            files = stored.hash_files_read(self._session, self._file.parent, self._began)
            self._entry()["files"] |= files
        super().reset()

    def close(self) -> None:
        super().close()
        self._write()

    def _entry(self) -> Json:
        entry: Json = self._tests.setdefault(self._test, {"files": {}, "answers": {}})
        return entry

    def _write(self) -> None:
        """Merge with the file, which holds other workers' tests and those not run this time."""
        tests, self._tests = self._tests, {}
        if not tests:
            return
        path = recording_path(self._file)
        cache_folder().mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(cache_folder() / "recordings.lock"):
            try:
                earlier = stored.read_json(path, _REMEDY)
            except RecordingError:
                earlier = {}
            if earlier.get("r") == self._stamp:
                tests = earlier["tests"] | tests
            stored.write_json(path, {"r": self._stamp, "tests": dict(sorted(tests.items()))})


def _encoded(code: str, answer: Answer) -> Json:
    return {"code": code, "text": answer.text.split("\n"), "value": stored.encode(answer.value)}


class ReplayingOracle(_TapedOracle):
    _loaded = Path()
    _index: dict[str, Json]
    """For each key, the recorded test that holds its answer."""

    def call(self, function: str, *arguments: object) -> Answer:
        __tracebackhide__ = True
        path = recording_path(self._file)
        if self._loaded != path:
            tests = stored.read_json(path, _REMEDY)["tests"].values()
            self._index = {key: test for test in tests for key in test["answers"]}
            self._loaded = path
        test = self._index.get(self._advance(function, *arguments))
        if test is None:
            raise RecordingError(f"{path} has no answer to this R code and its inputs. {_REMEDY}")
        if name := stored.changed_file(test["files"], self._file.parent):
            raise RecordingError(f"{path} is stale: {name} has changed or is gone. {_REMEDY}")
        answer = test["answers"][self._key]
        return Answer(stored.decode(answer["value"]), "\n".join(answer["text"]))
