"""A fixture that runs a test twice: with every kernel interpreted, and with every one compiled."""

import gc

import pytest

from rtwin.core.kernels import Entry


@pytest.fixture(params=["interpreted", "compiled"])
def kernel_form(request, monkeypatch):
    def chosen(entry, _size=0):
        return entry.interpreted if request.param == "interpreted" else entry.compiled()

    monkeypatch.setattr(Entry, "for_size", chosen)
    monkeypatch.setattr(Entry, "_run_until_compiled", lambda entry, *args: chosen(entry)(*args))
    # `isinstance` would raise on a dead weak proxy.
    for entry in [found for found in gc.get_objects() if issubclass(type(found), Entry)]:
        monkeypatch.setattr(entry, "run", lambda *args, entry=entry: chosen(entry)(*args))
