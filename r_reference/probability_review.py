# %% [markdown]
# # A review of probability
#
# The twin of `probability_review.Rmd`, which has the explanations.

# %% bayes-rule
import rtwin as r

prior = r.c(ill=0.01, well=0.99)
flagged = r.c(0.95, 0.10)
r.print(prior * flagged / r.sum(prior * flagged))

# %% xor
a = r.runif(10000) < 0.5
b = r.runif(10000) < 0.5
z = a ^ b
r.print(r.round(r.cor(r.cbind(a=a, b=b, z=z)), 2))
r.print(
    r.c(**{"all.three": r.mean(a & b & z), "if.independent": r.mean(a) * r.mean(b) * r.mean(z)})
)

# %% distributions
n = 5000
draws = {
    "bernoulli": r.rbinom(n, 1, 0.3),
    "binomial": r.rbinom(n, 20, 0.3),
    "categorical": r.sample(3, n, replace=True, prob=[0.5, 0.3, 0.2]),
    "multinomial": r.rmultinom(n, 10, [0.5, 0.3, 0.2])[0],
    "poisson": r.rpois(n, 4),
    "hypergeometric": r.rhyper(n, 10, 15, 8),
    "geometric": r.rgeom(n, 0.25),
    "negbinomial": r.rnbinom(n, 3, 0.25),
    "normal": r.rnorm(n, 1, 2),
    "uniform": r.runif(n),
    "beta": r.rbeta(n, 2, 5),
    "chisquared": r.rchisq(n, 3),
    "exponential": r.rexp(n, 2),
    "gamma": r.rgamma(n, 3, 2),
    "laplace": r.rexp(n) * r.sample([-1, 1], n, replace=True),
}
r.print(r.round(r.cbind(mean=r.sapply(draws, r.mean), variance=r.sapply(draws, r.var)), 2))

# %% central-limit
means = r.replicate(n, lambda: r.mean(r.rexp(40)))
r.hist(means, breaks=30, freq=False)
r.curve(lambda x: r.dnorm(x, 1, r.sqrt(1 / 40)), add=True)

# %% covariance
S = r.matrix([4, 1.2, 1.2, 1], 2)
X = r.matrix(r.rnorm(2 * n), ncol=2) @ r.chol(S)
A = r.rbind([1, 1], [1, -2])
r.print(r.round(r.cov(X @ A.T), 2))
r.print(A @ S @ A.T)
r.print(r.eigen(S)["values"])


# %% estimates
def log_likelihood(theta):
    return r.dbinom(7, 9, theta, log=True)


def log_posterior(theta):
    return log_likelihood(theta) + r.dbeta(theta, 3, 3, log=True)


def peak(f):
    return r.optimize(f, (0, 1), maximum=True)["maximum"]


r.print(r.round(r.c(mle=peak(log_likelihood), map=peak(log_posterior), mean=10 / 15), 3))

# %% mcmc
chain = r.numeric(n)
theta = 0.5
for i in range(1, n + 1):
    proposal = theta + r.rnorm(1, sd=0.2)
    is_inside = 0 < proposal < 1
    if is_inside and r.log(r.runif(1)) < log_posterior(proposal) - log_posterior(theta):
        theta = proposal
    chain[i - 1] = theta
r.print(r.mean(chain))
r.print(r.rbind(chain=r.quantile(chain, [0.05, 0.95]), exact=r.qbeta([0.05, 0.95], 10, 5)))

# %% densities
mixture = r.c(r.rnorm(300, -2), r.rnorm(200, 2, 0.6))


def neighbour_density(at, sample, k=25):
    return k / (2 * len(sample) * r.sort(abs(sample - at))[k - 1])


places = r.seq(-5, 4, by=0.1)
r.hist(mixture, breaks=25, freq=False)
r.lines(r.density(mixture), col="blue")
r.lines(places, r.sapply(places, neighbour_density, sample=mixture), col="red")


# %% classifiers
def make_class(size, centre):
    return r.matrix(r.rnorm(2 * size, centre), ncol=2)


def distances(point, members):
    return r.sqrt(r.rowSums((members - point) ** 2))


def by_kernel(point, members):
    return r.mean(r.dnorm(distances(point, members), sd=0.5))


def by_neighbours(point, members):
    return 1 / r.sort(distances(point, members))[6] ** 2


def by_features(point, members):
    return r.prod(r.dnorm(point, r.colMeans(members), r.apply(members, 2, r.sd)))


positive, negative = make_class(100, 1), make_class(100, -0.5)
new_positive, new_negative = make_class(200, 1), make_class(200, -0.5)


def accuracy(estimate):
    def is_positive(point):
        return estimate(point, positive) > estimate(point, negative)

    return r.mean(
        r.c(r.apply(new_positive, 1, is_positive), ~r.apply(new_negative, 1, is_positive))
    )


estimates = {"kernel": by_kernel, "neighbours": by_neighbours, "naive.bayes": by_features}
r.print(r.sapply(estimates, accuracy))
