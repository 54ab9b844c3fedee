"""Seeds, kinds and states, and the stream under threads and forks."""

import itertools
import multiprocessing
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest

import rtwin as r
from rtwin.random.stream import STREAM

pytestmark = pytest.mark.filterwarnings(
    "ignore::rtwin.RWarning", "ignore:.*fork:DeprecationWarning"
)
needs_fork = pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot fork")
KINDS = list(
    itertools.product(
        ["Mersenne-Twister", "L'Ecuyer-CMRG"],
        ["Inversion", "Box-Muller"],
        ["Rejection", "Rounding"],
    )
)
MIXTURE = "c(runif(1), rnorm(3), runif(700), sample(50), rnorm(1), rgamma(4, 2), rnorm(400))"


def mixture():
    parts = r.runif(1), r.rnorm(3), r.runif(700), r.sample(50), r.rnorm(1), r.rgamma(4, 2)
    return np.hstack([*parts, r.rnorm(400)])


@pytest.fixture(autouse=True)
def default_kinds():
    yield
    r.set_seed(None, "default", "default", "default")


@pytest.mark.parametrize("seed", [0, 1, -5, 9899, 2**31 - 1, -(2**31) + 1, 3.9])
def test_a_seed_gives_rs_state(r_oracle, seed):
    r.set_seed(seed)
    r_oracle.assert_same("set.seed(seed); .Random.seed", r.random_seed(), seed=seed)


@pytest.mark.parametrize("seed", [2**31, r.NA, "one", []])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(r.RError, match="not a valid integer"):
        r.set_seed(seed)


@pytest.mark.parametrize("kinds", KINDS, ids=" ".join)
def test_each_kind_draws_as_r_does(r_oracle, kinds):
    r.set_seed(11, *kinds)
    r_oracle.eval("suppressWarnings(set.seed(11, k[1], k[2], k[3]))", k=list(kinds))
    r_oracle.assert_same("RNGkind()", r.RNGkind())
    for _ in range(2):
        r_oracle.assert_same(".Random.seed", r.random_seed())
        r_oracle.assert_same(MIXTURE, mixture(), level="bits")


@pytest.mark.parametrize("kind", ["Mersenne-Twister", "L'Ecuyer-CMRG"])
def test_the_pool_never_shows_in_the_state(r_oracle, kind):
    r.set_seed(5, kind)
    r_oracle.eval("set.seed(5, kind)", kind=kind)
    for count in (623, 1, 1, 622, 2, 624, 0, 625, 1248):
        r_oracle.assert_same(f"runif({count})", r.runif(count), level="bits")
        r_oracle.assert_same(".Random.seed", r.random_seed())


def test_changing_kinds_midway_follows_r(r_oracle):
    r.set_seed(1)
    r_oracle.eval("set.seed(1)")
    for call in [
        'RNGkind("L")',
        'RNGkind(NULL, "Box")',
        'RNGkind(NULL, "Box")',
        'RNGkind("default")',
        'RNGversion("3.5.0")',
        'RNGkind("Mers", "default", "Rej")',
        'RNGversion("4.5.3")',
    ]:
        r_oracle.assert_same(f"suppressWarnings({call})", eval(f"r.{call}", {"r": r, "NULL": None}))
        r_oracle.assert_same("c(rnorm(3), sample(9))", np.r_[r.rnorm(3), r.sample(9)], level="bits")


def test_the_old_sampler_warns():
    with pytest.warns(r.RWarning, match="non-uniform 'Rounding' sampler used"):
        r.RNGversion("3.5.0")


def test_a_kind_that_is_not_implemented_changes_nothing():
    before = r.random_seed()
    with pytest.raises(r.RError, match="'Ahrens-Dieter' is not implemented"):
        r.set_seed(1, "L'Ecuyer-CMRG", "Ahrens-Dieter")
    assert (r.random_seed() == before).all()


@pytest.mark.parametrize("kind", ["Mersenne-Twister", "L'Ecuyer-CMRG"])
def test_states_pass_between_r_and_python(r_oracle, kind):
    r.set_random_seed(r_oracle.eval("set.seed(8, kind); runif(77); .Random.seed", kind=kind))
    r_oracle.assert_same(MIXTURE, mixture(), level="bits")
    r.runif(5)
    r_oracle.eval("assign('.Random.seed', state, globalenv())", state=r.random_seed())
    r_oracle.assert_same(MIXTURE, mixture(), level="bits")


@pytest.mark.parametrize(
    "state", [[], [10403, 1, 2], [10400, 1, 2, 3], [10407, 0, 0, 0, 1, 1, 1], [10407, *[1.5] * 6]]
)
def test_an_impossible_state_is_refused(state):
    with pytest.raises(r.RError, match="state"):
        r.set_random_seed(state)


def simulate(stream):
    with r.using_stream(stream):
        return np.r_[r.rnorm(20), r.sample(10)]


@pytest.mark.parametrize(
    "executor", [ThreadPoolExecutor, pytest.param(ProcessPoolExecutor, marks=needs_fork)]
)
def test_streams_over_an_executor_equal_rs_parallel_package(r_oracle, executor):
    r.set_seed(2024, "L'Ecuyer-CMRG")
    streams = [r.random_seed()]
    for _ in range(2):
        streams.append(r.nextRNGStream(streams[-1]))
    forking = {"mp_context": multiprocessing.get_context("fork")}
    with executor(2, **(forking if executor is ProcessPoolExecutor else {})) as pool:
        results = np.concatenate(list(pool.map(simulate, streams[1:])))
    assert (r.random_seed() == streams[0]).all()
    in_r = """set.seed(2024, "L'Ecuyer-CMRG"); parallel::mc.reset.stream()
        unlist(parallel::mclapply(1:2, function(i) c(rnorm(20), sample(10)), mc.cores = 2))"""
    r_oracle.assert_same(in_r, results, level="bits")
    r_oracle.assert_same(
        "parallel::nextRNGSubStream(s)", r.nextRNGSubStream(streams[1]), s=streams[1]
    )


def test_threads_share_the_stream_without_loss_or_repeat():
    def draw(count):
        return np.hstack([r.runif(count) for _ in range(1500)])

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    r.set_seed(1)
    try:
        with ThreadPoolExecutor(4) as pool:
            shared = np.concatenate(list(pool.map(draw, [1, 1, 15, 40])))
    finally:
        sys.setswitchinterval(interval)
    r.set_seed(1)
    assert (np.sort(shared) == np.sort(r.runif(shared.size))).all()


@needs_fork
def test_a_child_forked_while_a_thread_draws_has_a_fresh_stream():
    is_held, is_done = threading.Event(), threading.Event()

    def hold():
        with STREAM.lock:
            is_held.set()
            is_done.wait(30)

    r.set_seed(1)
    holder = threading.Thread(target=hold)
    holder.start()
    is_held.wait(30)
    try:
        with multiprocessing.get_context("fork").Pool(1) as pool:
            in_child = pool.apply_async(r.runif, (3,)).get(20)
    finally:
        is_done.set()
        holder.join()
    assert (in_child != r.runif(3)).all()


def test_an_interceptor_answers_for_every_draw(monkeypatch):
    seen, before = [], r.random_seed()
    monkeypatch.setattr(STREAM, "interceptor", lambda *call: seen.append(call) or np.array([2]))
    r.runif(1), r.rbinom(3, 5, 0.5), r.rwilcox(1, 2, 3), r.rmultinom(1, 2, 3), r.set_seed(1)
    assert r.sample(["a", "b"], 1) == "b"
    assert seen == [
        ("runif", 1, 0, 1),
        ("rbinom", 3, 5, 0.5),
        ("rwilcox", 1, 2, 3),
        ("rmultinom", 1, 2, 3),
        ("set_seed",),
        ("sample_int", 2, 1, False, None),
    ]
    assert (r.random_seed() == before).all()


def test_small_work_and_loops_of_uniforms_load_nothing_heavy():
    script = """if True:
        import sys, rtwin as r
        r.rnorm(100), r.sample(10), r.rbinom(5, 10, 0.5), r.pt(2, 9), r.qt(0.975, 9)
        for _ in range(30_000):
            r.runif(1), r.runif(15)
        print({"numba", "scipy", "pandas"} & set(sys.modules))"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout == "set()\n"
