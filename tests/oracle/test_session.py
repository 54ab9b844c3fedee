"""Running R code through the oracle."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from rtwin.oracle import ProcessEndedError, RCodeError


def test_text_is_what_the_console_prints(r_oracle):
    code = "print.mine <- function(x) cat('mine\\n'); structure(1, class = 'mine'); y <- 2; y + x"
    assert r_oracle.text(f"{code}; system('echo out')", x=1) == "mine\n[1] 3\nout\n"


def test_conditions_are_kept_apart(r_oracle):
    outcome = r_oracle.run("cat('t'); message('m'); warning('w'); stop('e'); cat('never')")
    assert (outcome.text, outcome.messages, outcome.warnings) == ("t", ["m\n"], ["w"])
    assert (outcome.error, outcome.value) == ("e", None)
    assert "converted from warning" in r_oracle.run("options(warn = 2); warning('w')").error


@pytest.mark.parametrize(("code", "message"), [("stop('no')", "^no$"), ("1 +* 2", "unexpected")])
def test_an_error_raises_and_the_session_goes_on(r_oracle, code, message):
    r_oracle.eval("kept <- 1")
    with pytest.raises(RCodeError, match=message):
        r_oracle.eval(code)
    assert r_oracle.eval("kept") == 1


@pytest.mark.parametrize("round_", [1, 2])
def test_nothing_is_left_from_another_test(r_oracle, round_):
    probe = "c(exists('left'), exists('.Random.seed'), getOption('digits') < 7, dev.cur() > 1)"
    assert not r_oracle.eval(probe).any()
    r_oracle.eval("left <- runif(1); options(digits = 3); plot(1); sink(tempfile())")


def test_quitting_raises_and_the_next_session_has_its_temporary_folder(r_oracle):
    with pytest.raises(ProcessEndedError, match="quit with status 0"):
        r_oracle.eval("quit()")
    assert r_oracle.eval("file.create(tempfile())") is True


def test_surroundings_are_fixed(r_oracle):
    code = "paste(c(sort(c('B', 'a', 'b', 'A')), format(.POSIXct(0), '%Z'), interactive()))"
    assert r_oracle.eval(code).tolist() == ["a", "A", "b", "B", "UTC", "FALSE"]


def test_threads_get_their_own_answers(r_oracle):
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda x: r_oracle.eval("2 * x", x=x), range(200)))
    assert found == list(range(0, 400, 2))
