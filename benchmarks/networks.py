"""Time Bayes nets on ALARM beside pyAgrum, and the lecture's query beside R.

It needs pgmpy, which ships the network, and pyAgrum: ``pip install "pgmpy<1.3" pyagrum``.
"""

import itertools
import time

import numpy as np
import pyagrum
from pgmpy.utils import get_example_model

import rtwin as r
from rtwin.lectures import query
from rtwin.networks import elimination
from rtwin.oracle import Oracle

QUERIES, SAMPLES, DAYS = 300, 200_000, 100_000
R_QUERY = """
day <- function(i) {
    coin <- function(p) runif(1) < p
    a <- coin(0.3); b <- coin(0.2); t <- a && coin(0.4)
    wet <- (a && coin(0.8)) || (b && coin(0.99))
    f <- coin(0.4); s <- f && coin(0.7)
    wet <- (wet && coin(0.8)) || (s && coin(0.9)) || coin(0.1)
    c(a = a, b = b, t = t, f = f, s = s, wet = wet)
}
min(replicate(5, sum(system.time(mean(sapply(1:n, day)["wet", ]))[1:2])))
"""


def seconds(work, prepare=lambda: None):
    """The least CPU time of five runs."""
    times = []
    for _ in range(5):
        subject = prepare()
        start = time.process_time()
        work(subject)
        times.append(time.process_time() - start)
    return min(times)


def alarm_tables():
    """Each node's table, with its own axis first and then one for each parent."""
    return {
        cpd.variable: r.array(
            cpd.values.ravel("F"),
            cpd.values.shape,
            {name: cpd.state_names[name] for name in cpd.variables},
        )
        for cpd in get_example_model("alarm").cpds
    }


def unused_net(tables):
    """A net that remembers nothing of the questions of an earlier run."""
    elimination._contraction.cache_clear()
    return r.BayesNet(tables)


def as_pyagrum(net):
    peer = pyagrum.BayesNet()
    for node in net.nodes:
        peer.add(pyagrum.LabelizedVariable(node, node, [str(state) for state in net.states(node)]))
        for parent in net.parents(node):
            peer.addArc(parent, node)
        peer.cpt(node).fillWith(np.ravel(net.table(node), "F").tolist())
    return peer


def ask_pyagrum(engine_for, questions):
    answers = []
    for target, given in questions:
        engine = engine_for()
        engine.setEvidence({node: str(state) for node, state in given.items()})
        engine.setTargets({target})
        answers.append(engine.posterior(target).toarray())
    return answers


def report(work, ours, peer, theirs):
    times = f"rtwin {ours * 1e3:9.3f} ms   {peer:<7} {theirs * 1e3:9.3f} ms"
    print(f"{work:<44} {times}   {theirs / ours:5.1f}x")


def time_queries(title, tables, questions):
    net = r.BayesNet(tables)
    peer = as_pyagrum(net)
    engines = []
    for kind in (pyagrum.VariableElimination, pyagrum.LazyPropagation):
        engines += [lambda kind=kind: kind(peer), itertools.repeat(kind(peer)).__next__]
    for (target, given), answer in zip(questions, ask_pyagrum(engines[0], questions), strict=True):
        np.testing.assert_allclose(net.marginal(target, given=given), answer, rtol=1e-9)
    ours = seconds(
        lambda net: [net.marginal(t, given=g) for t, g in questions], lambda: unused_net(tables)
    )
    theirs = min(
        seconds(lambda _, engine=engine: ask_pyagrum(engine, questions)) for engine in engines
    )
    report(title, ours / len(questions), "pyAgrum", theirs / len(questions))


def main():
    pyagrum.setNumberOfThreads(1)
    tables = alarm_tables()
    net, rng = r.BayesNet(tables), np.random.default_rng(1)
    r.set_seed(1)
    cases = [net() for _ in range(QUERIES)]
    same = [("HYPOVOLEMIA", {node: case[node] for node in ("BP", "HRBP", "CVP")}) for case in cases]
    time_queries("exact query, the same variables each time", tables, same)
    chosen = [rng.permutation(net.nodes)[:4].tolist() for _ in cases]
    varied = [
        (t, {n: case[n] for n in seen}) for case, (t, *seen) in zip(cases, chosen, strict=True)
    ]
    time_queries("exact query, new variables each time", tables, varied)

    peer = as_pyagrum(net)
    generator = pyagrum.BNDatabaseGenerator(peer)
    ours, theirs = (
        seconds(lambda _: net.sample(SAMPLES)),
        seconds(lambda _: generator.drawSamples(SAMPLES)),
    )
    report(f"{SAMPLES:,} samples", ours, "pyAgrum", theirs)

    with Oracle() as oracle:
        theirs = oracle.eval(R_QUERY, n=DAYS)
    report(
        f"query of the rain model, {DAYS:,} runs",
        seconds(lambda _: query("wet.grass", DAYS)),
        "R",
        theirs,
    )


if __name__ == "__main__":
    main()
