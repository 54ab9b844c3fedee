# The reference models and their simulated data. tests/support/brms_models.py holds their twins.

set.seed(31)
n <- 96
d <- data.frame(
  x = round(rnorm(n, 1), 2), z = round(rnorm(n), 2), w.pos = round(rexp(n) + 0.5, 2),
  f = sample(c("placebo", "Treated", "control"), n, TRUE),
  o = ordered(sample(c("low", "mid", "high"), n, TRUE), c("low", "mid", "high")),
  g = rep(c(1:7, 10), each = 12), h = rep(c("a", "B", "c d", "e", "f", "g"), 16),
  days = rep(0:11, 8), size = sample(4:20, n, TRUE)
)
by_g <- function(sd) rep(rnorm(8, 0, sd), each = 12)
by_h <- function(sd) rep(rnorm(6, 0, sd), 16)
d <- within(d, {
  y <- round(3 + 1.5 * x + (f == "Treated") - 0.3 * x^2 + by_g(1) + rnorm(n, 0, exp(0.2 * x)), 2)
  heavy <- round(10 + 4 * x + z^2 + 3 * rt(n, 3), 2)
  yes <- rbinom(n, 1, plogis(-0.5 + x + by_g(1) + by_h(0.7)))
  hits <- rbinom(n, size, pnorm(-0.4 + (0.4 + by_g(0.3)) * x + by_g(0.5)))
  count <- rpois(n, w.pos * exp(1 + 0.3 * x + by_g(0.5) + rep(rnorm(48, 0, 0.3), each = 2)))
  spread <- rnbinom(n, mu = exp(1.5 + 0.4 * z), size = 2)
  time <- round(rlnorm(n, 0.2 + 0.5 * (f == "Treated"), 0.6), 3)
  share <- round(rbeta(n, 8 * plogis(0.5 * x), 8 * plogis(-0.5 * x)) * 0.98 + 0.01, 3)
  reaction <- round(250 + by_g(25) + (10 + by_g(6)) * days + rnorm(n, 0, 25), 1)
})
d$gappy <- replace(d$z, c(3, 40), NA)

models <- alist(
  intercept = brm(y ~ 1, data = d),
  slopes = brm(reaction ~ days + (days | g), data = d),
  linear = brm(
    y ~ x * f + I(x^2) + log(w.pos) + o, data = d, sample_prior = "yes",
    prior = c(
      set_prior("normal(0, 2)", class = "b"), set_prior("cauchy(1, 0.5)", class = "b", coef = "x"),
      set_prior("normal(2, 3)", class = "Intercept"), set_prior("exponential(1)", class = "sigma")
    )
  ),
  crossed = brm(yes ~ x + (1 | g) + (1 | h), data = d, family = bernoulli()),
  distributional = brm(
    bf(y ~ x + (1 | g), sigma ~ x + (1 | h)), data = d,
    prior = set_prior("normal(0, 0.5)", class = "b", dpar = "sigma")
  ),
  student = brm(
    heavy ~ 0 + Intercept + x + poly(z, 2), data = d, family = student(),
    prior = set_prior("student_t(4, 8, 2)", class = "b", coef = "Intercept")
  ),
  binomial = brm(hits | trials(size) ~ x + (x || g), data = d, family = binomial("probit")),
  nested = brm(count ~ x + offset(log(w.pos)) + (1 | g / h), data = d, family = poisson()),
  negbinomial = brm(spread ~ (x + gappy + f)^2 - x:f, data = d, family = negbinomial()),
  lognormal = brm(
    time ~ 0 + f, data = d, family = lognormal(),
    prior = c(
      set_prior("normal(0, 0.5)", class = "b", lb = 0.1),
      set_prior("gamma(2, 3)", class = "sigma", ub = 0.7)
    )
  ),
  beta = brm(bf(share ~ x, phi ~ z), data = d, family = Beta()),
  correlated = brm(
    y ~ x + z + (x + z | g) + (1 | h), data = d, sample_prior = "yes",
    prior = c(
      set_prior("normal(0, 3)", class = "b"), set_prior("lkj(2)", class = "cor"),
      set_prior("exponential(2)", class = "sd", group = "g"),
      set_prior("lognormal(-1, 0.5)", class = "sd", group = "g", coef = "z")
    )
  ),
  prior_only = brm(
    share ~ x + (x | g), data = d, family = Beta(), sample_prior = "only",
    prior = c(
      set_prior("double_exponential(1, 0.5)", class = "b"), set_prior("normal(0, 1)", class = "sd"),
      set_prior("logistic(0, 1)", class = "Intercept"), set_prior("weibull(2, 9)", class = "phi")
    )
  ),
  several = brm(
    bf(heavy ~ x + (1 | h) + (0 + x | h), sigma ~ x + (1 | h) + (x | g), nu ~ 1), data = d,
    family = student(), sample_prior = "yes",
    prior = c(
      set_prior("normal(0, 5)", class = "b"), set_prior("std_normal()", class = "b", dpar = "sigma"),
      set_prior("chi_square(2)", class = "sd"), set_prior("normal(0, 0.3)", class = "sd", dpar = "sigma")
    )
  ),
  proportion = brm(
    yes ~ 1, data = d, family = bernoulli("identity"),
    prior = set_prior("beta(4, 9)", class = "Intercept", lb = 0, ub = 1)
  ),
  log_link = brm(
    time ~ x + (1 | h), data = d, family = gaussian("log"),
    prior = c(set_prior("constant(0.3)", class = "sd"), set_prior("inv_gamma(3, 2)", class = "sigma"))
  )
)
