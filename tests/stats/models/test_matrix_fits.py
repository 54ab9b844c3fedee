import numpy as np
import pytest

import rtwin as r


def test_lm_fit(r_oracle):
    rng = np.random.default_rng(1)
    u, y = rng.normal(size=(2, 9))
    named = r.cbind(a=1, b=u, c=2 * u, d=u * u), r.setNames(y, list("stuvwxyzq"))
    for x, response, offset in ((r.cbind(1, u), y, None), (*named, None), (*named, u)):
        ours = r.lm_fit(x, response, offset)
        r_oracle.eval("fit <- lm.fit(x, y, offset); NULL", x=x, y=response, offset=offset)
        r_oracle.assert_same("qr.R(fit$qr)[1:2, ]", r.qr_R(ours.pop("qr"))[:2], model=True)
        r_oracle.assert_same("fit[names(fit) != 'qr']", ours, model=True)


def test_lm_fit_needs_complete_data():
    with pytest.raises(r.RError, match="NA/NaN/Inf in 'y'"):
        r.lm_fit(np.eye(2), [1, r.NA])
