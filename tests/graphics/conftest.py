import pytest

from rtwin.graphics.devices import collecting


@pytest.fixture(autouse=True)
def pages():
    """The pages that a test draws, on a fresh device."""
    with collecting() as drawn:
        yield drawn
