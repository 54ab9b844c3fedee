import pytest

import rtwin as r


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("mtcars", r'r.data\("mtcars"\)'),
        ("set", "underscore here: .*r.set_seed"),
        ("tTest", "did you mean r.t_test"),
        ("with", "spelled r.with_"),
        ("TRUE", "Python's True"),
        ("qqqqqq", "has no attribute 'qqqqqq'$"),
    ],
)
def test_an_unknown_name_gets_a_hint(name, hint):
    with pytest.raises(AttributeError, match=hint):
        getattr(r, name)
