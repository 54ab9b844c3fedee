"""Recording R's answers, and checking against them without R."""

import errno
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.twins import rtwin, said, statuses

SAMPLE = Path(__file__).parent / "recorded"

R_TEXT = """
    ## ---- values
    odd <- list(c(NA, NaN, -Inf, -0, 5e-324, 1 / 3), c(a = NA, b = 1L), c("é", NA), 1i, NULL)
    n <- scan("n.txt", quiet = TRUE)
    ## ---- long
    x <- runif(1e5)
    cat(length(x), "\\n")
"""
TWIN = """
    import numpy as np
    import rtwin as r
    # %% values
    odd = [[r.NA, np.nan, -np.inf, -0.0, 5e-324, 1 / 3], r.c(a=r.NA, b=1), ["é", r.NA], 1j, None]
    n = 7
    # %% long
    x = r.runif(100_000)
    print(len(x))
"""


@pytest.fixture
def recorded(check, tmp_path):
    (tmp_path / "n.txt").write_text("7\n")
    result = check(R_TEXT, TWIN, mode="record", seed=12)
    assert result.exit_status == 0, said(result)
    return tmp_path / "doc.R.rtwin.json"


def test_replay_finds_what_live_r_finds(check, recorded):
    live, replayed = check(None, None, seed=12), check(None, None, mode="replay")
    assert [c.compared for c in replayed.chunks] == [c.compared for c in live.chunks]
    assert replayed.seed == 12
    assert recorded.stat().st_size < 15_000


def test_recording_again_changes_no_byte_even_beside_a_wrong_twin(check, recorded):
    before = recorded.read_bytes()
    wrong = check(None, "import os\n# %% values\nos._exit(0)", mode="record", seed=12)
    assert wrong.exit_status == 1
    assert "Recorded" in wrong.notes[0]
    assert recorded.read_bytes() == before


def test_replay_catches_one_bit_in_a_long_vector(check, recorded):
    result = check(None, f"{TWIN}    x[60_000] = np.nextafter(x[60_000], 1)", mode="replay")
    assert statuses(result) == {"values": "same", "long": "different"}
    assert "x[50001:75000]" in said(result)


def test_a_long_vector_that_is_only_close_is_kept_whole(check):
    twin = "import numpy as np\nx = np.arange(1, 5001) * 0.1"
    assert check("x <- 1:5000 / 10", twin, mode="record").chunks[0].evidence == "close: x"
    assert check(None, None, mode="replay").chunks[0].evidence == "close: x"
    assert "x[9]" in said(check(None, f"{twin}\nx[8] += 1e-9", mode="replay"))


@pytest.mark.parametrize(
    ("name", "change", "expected"),
    [
        ("doc.R", lambda text: text.replace("1e5", "1e4"), "stale: the R code has changed"),
        ("n.txt", lambda text: "8\n", "stale: n.txt, which R reads, has changed"),
        ("doc.R.rtwin.json", lambda text: text[:-200], "is damaged"),
        ("doc.R.rtwin.json", lambda text: "[]", "is damaged"),
        ("doc.R.rtwin.json", lambda text: text.replace("7.0", "8.0"), "damaged or was edited"),
        ("doc.R.rtwin.json", lambda text: text.replace('"format": 1', '"format": 9'), "later"),
    ],
)
def test_a_stale_or_damaged_recording_fails(check, recorded, name, change, expected):
    path = recorded.with_name(name)
    path.write_text(change(path.read_text("utf-8")), "utf-8")
    result = check(None, None, mode="replay")
    assert expected in result.problem
    assert result.exit_status == 2


def test_a_missing_recording_or_another_seed_fails(check, recorded):
    assert "of seed 12, not 13" in check(None, None, mode="replay", seed=13).problem
    recorded.unlink()
    assert "rtwin verify --record" in check(None, None, mode="replay").problem


def test_a_file_that_the_document_writes_is_not_its_data(check, tmp_path):
    check("saveRDS(1, 'x.rds')\nx <- readRDS('x.rds')", "x = 1", mode="record")
    (tmp_path / "x.rds").unlink()
    assert check(None, None, mode="replay").exit_status == 0


def test_a_failure_of_r_keeps_the_earlier_recording(check, recorded):
    before = recorded.read_bytes()
    result = check("stop('no')", None, mode="record")
    assert result.notes == ["Nothing was recorded, because R failed."]
    assert recorded.read_bytes() == before


def test_a_full_disk_keeps_the_earlier_recording(check, recorded, monkeypatch):
    def write_half(path, text, **options):
        path.write_bytes(text.encode()[:100])
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = {path: path.read_bytes() for path in recorded.parent.iterdir()}
    monkeypatch.setattr(Path, "write_text", write_half)
    assert "No space left on device" in check(None, None, mode="record").problem
    assert {path: path.read_bytes() for path in recorded.parent.iterdir()} == before


def test_two_runs_at_once_leave_one_whole_recording(check, recorded):
    def record(seed):
        return rtwin("verify", "doc.R", "--record", "--seed", seed, cwd=recorded.parent).returncode

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(record, (1, 2))) == [0, 0]
    result = check(None, None, mode="replay")
    assert (result.exit_status, result.seed in (1, 2)) == (0, True)


def test_a_recording_in_the_first_format_replays_without_r(tmp_path):
    shutil.copytree(SAMPLE, tmp_path / "pair")
    done = rtwin("verify", "pair", "--replay", cwd=tmp_path, env={"RTWIN_CACHE": "empty"})
    assert done.returncode == 0, done.stdout
    assert "Chunks: 4 same, 1 unchecked." in done.stdout
    assert not (tmp_path / "empty").exists()


def test_a_quick_run_never_waits_for_stan(check):
    result = check("library(brms)", "", mode="quick")
    assert "no recording" in result.problem
    assert "--live" in result.notes[0]
