import pytest

pytest_plugins = ["pytester"]


@pytest.fixture(scope="session")
def r_packages(pytestconfig):
    """conda-forge has no packages for R 4.6, and the tests that run on other versions need none."""
    return () if pytestconfig.option.rtwin_r else ("MASS", "knitr", "tibble")
