# %% [markdown]
# # Independent draws and graphical models
#
# The twin of `iid_and_graphs.Rmd`, which has the explanations.

# %% sums
import rtwin as r

die_mean = 3.5
die_variance = 35 / 12
n = 10
totals = r.replicate(5000, lambda: r.sum(r.sample(6, n, replace=True)))
simulated = r.c(mean=r.mean(totals), variance=r.var(totals), sd=r.sd(totals / n))
theory = [n * die_mean, n * die_variance, r.sqrt(die_variance / n)]
r.print(r.rbind(simulated=simulated, theory=theory))

# %% binomial
p = 0.3
heads = r.replicate(5000, lambda: r.sum(r.runif(n) < p))
r.print(r.c(mean=r.mean(heads), np=n * p, variance=r.var(heads), npq=n * p * (1 - p)))

# %% urn
urn = [1, 2, 3, 5, 8]


def describe(draws):
    first, second = draws
    return r.c(first=r.mean(first), second=r.mean(second), cor=r.cor(first, second))


put_back = r.replicate(5000, lambda: r.sample(urn, 2, replace=True))
kept_out = r.replicate(5000, lambda: r.sample(urn, 2))
doubled = put_back * [[1], [2]]
ways = r.rbind(back=describe(put_back), out=describe(kept_out), doubled=describe(doubled))
r.print(r.round(ways, 3))

# %% chebyshev
gap = 0.25
sizes = r.c(10, 30, 100, 300, 1000)


def miss_rate(size):
    means = r.replicate(1000, lambda: r.mean(r.sample(6, size, replace=True)))
    return r.mean(abs(means - die_mean) > gap)


missed = r.sapply(sizes, miss_rate)
bound = r.pmin(die_variance / (sizes * gap**2), 1)
r.print(r.cbind(sizes=sizes, missed=missed, bound=bound))
r.plot(sizes, bound, type="b", log="x", ylim=(0, 1), xlab="sizes", ylab="chance of a miss")
r.points(sizes, missed, pch=19)

# %% ski-resort
skiers = r.rpois(20000, r.sample([200, 800], 20000, replace=True))
breaks = r.rbinom(20000, skiers, 0.004)
cost = r.rgamma(20000, shape=2 * breaks, scale=1500)
two_breaks = breaks == 2
r.print(r.c(overall=r.cor(skiers, cost), given=r.cor(skiers[two_breaks], cost[two_breaks])))

# %% dice-and-coins
die = dict.fromkeys(range(1, 7), 1 / 6)
dice = r.BayesNet(
    {
        "red": die,
        "green": die,
        "total": lambda red, green: {red + green: 1},
        "heads": lambda total: {k: r.dbinom(k, total, 0.5) for k in range(total + 1)},
    }
)
red_given_seven = r.c(dice.marginal("red", given={"heads": 7}))
r.print(r.round(red_given_seven, 4))


# %% d-separation
def independent(a, b, given=()):
    return dice.d_separated(a, b, given)


r.print(independent("red", "green"))
r.print(independent("red", "green", "total"))
r.print(independent("red", "green", "heads"))
r.print(independent("red", "heads"))
r.print(independent("red", "heads", "total"))
