"""R is reached by a path that its own scripts can hold."""

import os

import pytest

from rtwin.oracle import install
from rtwin.oracle.errors import RUnavailableError


@pytest.fixture
def awkward(tmp_path, monkeypatch):
    monkeypatch.setattr(install, "_LINKS", tmp_path)
    monkeypatch.setenv("RTWIN_CACHE", str(tmp_path / "Zoë O'Brien"))
    return tmp_path / "Zoë O'Brien"


def test_the_link_is_plain_and_comes_back_under_the_same_name(awkward):
    link = install.cache_folder()
    assert " " not in str(link)
    link.unlink()
    assert install.cache_folder() == link
    assert link.resolve() == awkward


def test_a_folder_of_links_that_others_can_change_is_refused(awkward):
    links = awkward.parent / f"rtwin-{os.getuid()}"
    links.mkdir()
    links.chmod(0o777)
    with pytest.raises(RUnavailableError, match="RTWIN_CACHE"):
        install.cache_folder()
