# %% [markdown]
# # Reaction times, by Bayesian regression
#
# The twin of `bayesian_regression.Rmd`, which has the explanations.

# %% data
import rtwin as r

r.set_seed(41)
person = r.rep(range(1, 9), each=6)
day = r.rep(range(6), times=8)
baseline = r.rnorm(8, mean=250, sd=20)
ms = r.round(r.rnorm(48, mean=baseline[person - 1] + 10 * day, sd=15))
trials = r.data_frame(person=person, day=day, ms=ms)
r.print(r.head(trials))

# %% defaults
r.print(r.get_prior("ms ~ day + (1 | person)", data=trials))

# %% model
fit = r.brm(
    "ms ~ day + (1 | person)",
    data=trials,
    prior=r.set_prior("normal(0, 20)", class_="b"),
    chains=2,
    iter=1300,
    warmup=1000,
    control={"adapt_delta": 0.95},
    seed=1,
)

# %% summary
r.print(r.summary(fit))
r.print(r.round(r.ranef(fit)["person"][:, :, "Intercept"], 1))

# %% questions
r.print(r.hypothesis(fit, "day > 5"))
r.print(r.round(r.bayes_R2(fit), 3))
r.print(r.loo(fit))

# %% predictions
later = r.data_frame(day=[6, 7], person=3)
r.print(r.round(r.fitted(fit, newdata=later, re_formula=r.NA), 1))
r.print(r.round(r.predict(fit, newdata=later), 1))
