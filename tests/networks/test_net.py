import itertools
import math
import pickle

import networkx as nx
import numpy as np
import pytest
from support.kernel_forms import kernel_form  # noqa: F401

import rtwin as r
from rtwin.graphics.devices import collecting
from rtwin.lectures import conditional_query, query, rain_sim
from rtwin.networks.drawing import layout


def random_net(seed, size=6, zeros=0.0):
    """A net, and for each node its parents and an array of its probabilities."""
    rng = np.random.default_rng(seed)
    sizes, families, tables = rng.integers(2, 4, size), [], {}
    for node in range(size):
        parents = rng.permutation(node)[: rng.integers(0, 4)].tolist()
        chances = rng.random((*sizes[parents], sizes[node]))
        chances[
            (rng.random(chances.shape) < zeros) & (chances < chances.max(-1, keepdims=True))
        ] = 0
        chances /= chances.sum(-1, keepdims=True)
        families.append((parents, chances))
        key = f"n{node}" + "|" * bool(parents) + ":".join(f"n{parent}" for parent in parents)
        tables[key] = lambda *states, chances=chances: dict(enumerate(chances[states]))
    structure = "".join(f"[{key}]" for key in tables)
    return r.BayesNet(
        {key.split("|")[0]: table for key, table in tables.items()}, structure
    ), families


def brute_force(families):
    joint = np.zeros([chances.shape[-1] for _, chances in families])
    for states in np.ndindex(joint.shape):
        cells = (
            c[(*[states[p] for p in ps], s)] for (ps, c), s in zip(families, states, strict=True)
        )
        joint[states] = math.prod(cells)
    return joint


@pytest.mark.parametrize("seed", range(25))
def test_tables_agree_with_brute_force(seed):
    net, families = random_net(seed, zeros=0.3 * (seed % 2))
    joint, rng = brute_force(families), np.random.default_rng(seed)
    assert np.allclose(net.joint(), joint, rtol=1e-13, atol=0)
    for _ in range(12):
        a, b, *rest = rng.permutation(6).tolist()
        masked, given = joint.copy(), {}
        for node in [a, *rest][rng.integers(2) : rng.integers(5)]:
            allowed = rng.permutation(joint.shape[node])[: rng.integers(1, 3)].tolist()
            given[f"n{node}"] = allowed if len(allowed) > 1 else allowed[0]
            np.moveaxis(masked, node, 0)[~np.isin(range(joint.shape[node]), allowed)] = 0
        if not masked.any():
            with pytest.raises(r.RError, match="probability 0"):
                net.marginal(f"n{a}", given=given)
            continue
        expected = np.einsum(masked, range(6), [a, b]) / masked.sum()
        assert np.allclose(
            net.marginal(f"n{a}", f"n{b}", given=given), expected, rtol=1e-13, atol=0
        )
        event = {f"n{a}": 1, f"n{b}": 0}
        assert net.probability(event, given) == pytest.approx(expected[1, 0], rel=1e-13, abs=0)
        with np.errstate(invalid="ignore"):
            np.testing.assert_allclose(
                net.conditional(f"n{a}", f"n{b}", given), expected / expected.sum(0)
            )


@pytest.mark.parametrize("seed", range(10))
def test_d_separation_is_independence_in_the_joint(seed):
    net, families = random_net(seed)
    joint = brute_force(families)
    for a, b in itertools.combinations(range(6), 2):
        others = [node for node in range(6) if node not in (a, b)]
        for given in (list(g) for size in range(4) for g in itertools.combinations(others, size)):
            table = np.einsum(joint, range(6), [a, b, *given])
            independent = np.allclose(
                table * table.sum((0, 1)), table.sum(1)[:, None] * table.sum(0), 1e-11, 0
            )
            x, y, seen = f"n{a}", f"n{b}", {f"n{node}" for node in given}
            assert (
                net.d_separated(x, y, seen)
                == independent
                == nx.is_d_separator(net.graph, x, y, seen)
            )
            if path := net.open_path(x, y, seen):
                assert (path[0], path[-1]) == (x, y)
                assert nx.is_simple_path(net.graph.to_undirected(), path)
                for before, node, after in zip(path, path[1:], path[2:], strict=False):
                    if {before, after} <= set(net.parents(node)):
                        assert seen & {node, *net.descendants(node)}
                    else:
                        assert node not in seen


@pytest.mark.parametrize("seed", range(6))
def test_a_net_is_recovered_from_its_simulator(seed):
    net, _ = random_net(seed, 5)
    derived = r.BayesNet.from_simulator(lambda: dict(reversed(net().items())))
    assert set(derived.arcs) == set(net.arcs)
    assert np.allclose(derived.marginal(*net.nodes), net.joint(), rtol=1e-11, atol=0)


def test_graphs_of_the_lectures():
    rain = r.BayesNet.from_simulator(rain_sim)
    assert rain.model_string() == (
        "[Zeus.angry][Zeus.crying][thunder|Zeus.angry][forgetful][sprinkler|forgetful]"
        "[wet.grass|Zeus.angry:Zeus.crying:sprinkler]"
    )
    expected = conditional_query("Zeus.crying", ["wet.grass", "thunder"], exact=True)
    assert rain.probability("Zeus.crying", ["wet.grass", "thunder"]) == pytest.approx(expected)
    assert repr(rain.open_path("thunder", "sprinkler", "wet.grass")) == (
        "thunder <- Zeus.angry -> wet.grass <- sprinkler"
    )
    assert rain.markov_blanket("sprinkler") == [
        "Zeus.angry",
        "Zeus.crying",
        "forgetful",
        "wet.grass",
    ]
    assert rain.ancestors("sprinkler") == ["forgetful"]

    def dice():
        red, green = r.sample(6, 1), r.sample(6, 1)
        heads, lucky = r.rbinom(1, red + green, 0.5), r.runif(1) < red / 7
        return {"R": red, "G": green, "X": red + green, "H": heads, "L": lucky}

    assert r.BayesNet.from_simulator(dice).model_string() == "[R][G][X|R:G][H|X][L|R]"


@pytest.mark.usefixtures("kernel_form")
def test_samples_invert_rs_uniforms(r_oracle):
    net = r.BayesNet(
        {"a": 0.3, "b|a": {False: {"x": 0.5, "y": 0, "z": 0.5}, True: {"y": 1}}, "c": {2: 1}}
    )
    r.set_seed(5)
    frame, following = net.sample(6000), r.runif(1)
    code = """set.seed(5); u <- matrix(runif(18000), 3); a <- u[1, ] >= 0.7
        b <- factor(ifelse(a, "y", ifelse(u[2, ] < 0.5, "x", "z")))
        list(data.frame(a, b, c = 2), runif(1))"""
    r_oracle.assert_same(code, [frame, following])
    r.set_seed(5)
    assert [net() for _ in range(20)] == frame.head(20).to_dict("records")
    assert len(net.sample(0)) == 0


def test_samples_follow_the_joint():
    from scipy.stats import chisquare

    net, families = random_net(3, zeros=0.2)
    joint, counts = brute_force(families), np.zeros(brute_force(families).shape)
    r.set_seed(1)
    np.add.at(counts, tuple(net.sample(300_000).to_numpy().T), 1)
    assert not counts[joint == 0].any()
    assert chisquare(counts[joint > 0], joint[joint > 0] * 300_000).pvalue > 0.001


def test_ways_to_declare_agree():
    def wet(the_rain, hose):
        return 0.9 if the_rain else 0.5 * (hose == "on")

    roots = {"the.rain": 0.2, "hose": {"off": 0.6, "on": 0.4}}
    net = r.BayesNet({"wet": wet} | roots)
    flat = {key: wet(*key) for key in itertools.product((False, True), ("off", "on"))}
    nested = {"off": {False: 0, True: 0.9}, "on": {False: 0.5, True: 0.9}}
    for same in (
        r.BayesNet(roots | {"wet | the.rain : hose": flat}),
        r.BayesNet(roots | {"wet": nested}, r.Dag("[the.rain][hose][wet|hose:the.rain]")),
        r.BayesNet({node: net.table(node) for node in net.nodes}),
        r.BayesNet(
            {node: net.table(node) for node in net.nodes}, "[the.rain][hose][wet|hose:the.rain]"
        ),
        pickle.loads(pickle.dumps(net)),
    ):
        assert same.probability("the.rain", "wet") == pytest.approx(0.18 / (0.18 + 0.8 * 0.2))
    assert query("wet", model=net, exact=True) == pytest.approx(0.34)
    assert query(lambda values: values["wet"], model=net, exact=True) == pytest.approx(0.34)
    assert r.Dag(net.model_string()).arcs == net.arcs


def test_very_unlikely_evidence_does_not_underflow():
    signs = {f"s{i}|cause": {True: 0.1, False: 0.1 * (1.001 if i else 0.5)} for i in range(900)}
    net = r.BayesNet({"cause": 0.5} | signs)
    found = net.probability("cause", [f"s{i}" for i in range(900)])
    assert found == pytest.approx(1 / (1 + 0.5 * 1.001**899), rel=1e-12)


def test_a_table_too_large_is_refused():
    with pytest.raises(r.RError, match="more than 33554432 cells"):
        r.BayesNet({f"n{i}": 0.5 for i in range(60)}).joint()


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (lambda: r.Dag("[A|C][B|A][C|B]"), "cycle: A -> B -> C -> A"),
        (lambda: r.Dag("[A][B|C]"), "parent 'C' of 'B' is not a node"),
        (lambda: r.Dag("[A][A]"), "'A' appears more than once"),
        (lambda: r.Dag("[A][B|A"), "malformed model string"),
        (lambda: r.Dag("[A][B|A:]"), "cannot read"),
        (lambda: r.Dag({"a:b": ()}).model_string(), "cannot be written"),
        (lambda: r.Dag("[A][B]").d_separated("A", "B", "A"), "more than one of"),
        (lambda: r.BayesNet({"a": lambda a: 0.5}), "cycle: a -> a"),
        (lambda: r.BayesNet({"a": {1: 0.5, 2: 0.4}}), "'a' sums to 0.9, not 1"),
        (lambda: r.BayesNet({"a": {1: 1.5, 2: -0.5}}), "'a' has a negative entry"),
        (lambda: r.BayesNet({"a": 0.5, "b|a": {True: 0.1}}), "'b' given a = False is missing"),
        (lambda: r.BayesNet({"a": 0.5, "b": lambda a: 2 * a}), "'b' given a = True is 2"),
        (
            lambda: r.BayesNet({"a": 0.5, "b": lambda a: {"x": r.NA}}),
            "'b' given a = False sums to nan",
        ),
        (lambda: r.BayesNet({"a": [0.5, 0.5]}), "'a' must be a probability"),
        (lambda: r.BayesNet({"a": 0.5}, "[a][b]"), "'b' must have both"),
        (lambda: r.BayesNet({"a": 0.5}).marginal("b"), "the variables are a"),
        (lambda: r.BayesNet({"a": 0.5}).probability({"a": "yes"}), "not a state of 'a'"),
        (lambda: r.BayesNet({"a": {1: 0.5, 2: 0.5}}).probability("a"), "not logical"),
    ],
)
def test_mistakes_name_the_node(call, reason):
    with pytest.raises(r.RError, match=reason):
        call()


def test_drawing_puts_parents_above_children_and_nodes_apart():
    net, _ = random_net(1, 14)
    places, _ = layout(net.graph, net.nodes)
    assert all(places[parent][1] > places[child][1] for parent, child in net.arcs)
    assert (
        min(math.dist(places[a], places[b]) for a, b in itertools.combinations(net.nodes, 2)) > 0.6
    )
    with collecting(keep=True) as pages:
        r.plot(r.Dag({"$": (), "$\\b$": "$"}), main="Two nodes", highlight="$")
    assert pages[0].png(40).startswith(b"\x89PNG")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_larger_nets_agree_with_pgmpy(seed):
    from pgmpy.factors.discrete import TabularCPD
    from pgmpy.inference import VariableElimination
    from pgmpy.models import DiscreteBayesianNetwork

    net, families = random_net(seed, 30)
    peer = DiscreteBayesianNetwork()
    peer.add_nodes_from(net.nodes)
    peer.add_edges_from(net.arcs)
    for node, (parents, chances) in enumerate(families):
        *sizes, size = chances.shape
        names = [f"n{parent}" for parent in parents]
        peer.add_cpds(
            TabularCPD(f"n{node}", size, chances.reshape(-1, size).T, names or None, sizes or None)
        )
    rng = np.random.default_rng(seed)
    for _ in range(10):
        target, *seen = rng.permutation(net.nodes)[:6].tolist()
        given = {node: int(rng.integers(2)) for node in seen}
        expected = VariableElimination(peer).query([target], given, show_progress=False).values
        assert np.allclose(net.marginal(target, given=given), expected, rtol=1e-12, atol=0)
