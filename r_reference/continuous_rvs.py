# %% [markdown]
# # Continuous random variables
#
# The twin of `continuous_rvs.Rmd`, which has the explanations.

# %% uniform
import rtwin as r
from rtwin.lectures import conditional_query, query, rain_sim

for q in (0.7, -5, 5):
    r.print(r.punif(q))
r.print(r.qunif(0.4))
r.print(r.runif(5))
for at in (-1, 0, 0.2, 0.5, 2):
    r.print(r.dunif(at))
r.curve(r.dunif, xlim=(-1, 2), ylim=(0, 2), ylab="density")


# %% bimodal
@r.Vectorize
def bimodal_uniform_density(x):
    return 0.5 if 0 <= x <= 1 or 2 <= x <= 3 else 0


r.curve(bimodal_uniform_density, xlim=(-1, 4), ylim=(0, 1), ylab="density")

# %% running-mean
true_mean = 0.5
n_samples = 50


def divergence(n):
    return r.mean(samples[:n]) - true_mean


r.par(mfrow=(2, 2))
for j in range(1, 5):
    samples = r.runif(n_samples)
    sample_divergence = r.sapply(range(1, n_samples + 1), divergence)
    r.plot(sample_divergence, pch=20, ylim=(-0.5, 0.5), main=f"Run {j}")
    r.abline(h=0, col="red")

# %% mean-bias
n = 15
n_sims = 5000


def show_estimates(estimates, truth):
    r.print(r.mean(estimates - truth))
    r.plot(estimates, pch=20, xlab="sample", ylab="estimate")
    r.abline(h=truth, col="red")


sims = r.replicate(n_sims, lambda: r.mean(r.runif(n)))
show_estimates(sims, true_mean)

# %% mean-convergence
Ns = r.floor(r.power(10, r.seq(0.5, 6, by=0.5)))


def average_errors(estimator, truth):
    # The last round stays in view, to look at afterwards.
    global i, n_sims, sims
    errors = r.setNames(r.numeric(len(Ns)), r.paste0("N=", Ns))
    for i, n_sims in enumerate(Ns, start=1):
        sims = r.replicate(n_sims, lambda: estimator(r.runif(n)))
        errors[i - 1] = r.mean(sims - truth)
    r.print(errors)
    r.plot(r.log(Ns, 10), errors, pch=20, xaxt="n", xlab="samples", ylab="average error")
    r.axis(1, at=r.log(Ns, 10), labels=Ns)
    r.abline(h=0, col="red")
    return errors


mean_divergence = average_errors(r.mean, true_mean)

# %% sample-variance
true_variance = 1 / 12


def squared_deviations(x):
    deviations = x - r.mean(x)
    return r.sum(deviations * deviations)


def uncorrected(x):
    return squared_deviations(x) / n


samples = r.runif(n)
r.print(r.summary(samples))
r.print(uncorrected(samples))
r.print(uncorrected(samples) - true_variance)

# %% variance-bias
n_sims = 5000
sims = r.replicate(n_sims, lambda: uncorrected(r.runif(n)))
show_estimates(sims, true_variance)

# %% variance-nonconvergence
mean_divergence = average_errors(uncorrected, true_variance)


# %% corrected-variance
def corrected(x):
    return squared_deviations(x) / (n - 1)


n_sims = 5000
sims = r.replicate(n_sims, lambda: corrected(r.runif(n)))
show_estimates(sims, true_variance)

# %% corrected-convergence
mean_divergence = average_errors(corrected, true_variance)

# %% normal-curve
r.curve(r.dnorm, xlim=(-3, 3))

# %% pnorm
r.print(r.pnorm(-1))
r.print(r.pnorm(0))
r.print(r.pnorm(1))
r.print(r.pnorm(1) == 1 - r.pnorm(-1))

# %% coverage
r.print(r.pnorm(2) - r.pnorm(-2))

# %% coverage-95
r.print(r.pnorm(1.96) - r.pnorm(-1.96))

# %% qnorm
r.print(r.qnorm(0.4))
r.print(r.pnorm(-0.2533471))

# %% interval
r.print(r.c(lower=r.qnorm(0.025), upper=r.qnorm(1 - 0.025)))

# %% rnorm
r.print(r.rnorm(100))

# %% rain-sim
r.print(r.sapply(range(1, 11), rain_sim))

# %% query
r.print(query("Zeus.angry"))
r.print(query("thunder"))

# %% conditional-query
r.print(query("wet.grass"))
r.print(conditional_query("wet.grass", "thunder"))
r.print(conditional_query("wet.grass", ["thunder", "Zeus.angry"]))
r.print(conditional_query("wet.grass", "Zeus.angry"))
