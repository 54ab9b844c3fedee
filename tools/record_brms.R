# Records what real brms says about the models in tests/brms/models.R.
#
#   Rscript tools/record_brms.R OUTPUT_FOLDER CACHE_FOLDER [NAME ...]
#
# Run it from the project's root, in an English locale. Each model takes up to a minute to compile,
# and is kept in CACHE_FOLDER. Then run it for the name old_layout alone under a brms older than
# 2.21, such as Debian 12's r-cran-brms.

suppressMessages(library(brms))
source("tests/brms/models.R")
arguments <- commandArgs(trailingOnly = TRUE)
for (folder in arguments[1:2]) dir.create(folder, showWarnings = FALSE, recursive = TRUE)

json_strings <- function(x) ifelse(is.na(x), "null", encodeString(x, quote = '"'))
json_array <- function(items) paste0("[", paste(items, collapse = ","), "]")
json <- function(x) {
  if (is.null(x)) return("null")
  if (is.list(x) && is.null(names(x))) return(json_array(vapply(x, json, "")))
  if (is.list(x)) {
    return(paste0("{", paste0(json_strings(names(x)), ":", vapply(x, json, ""), collapse = ","), "}"))
  }
  if (is.character(x) || is.factor(x)) return(json_array(json_strings(as.character(x))))
  cells <- ifelse(is.finite(x), sprintf("%.17g", as.double(x)), ifelse(is.na(x), "null", paste0('"', x, '"')))
  sprintf(
    '{"dim":%s,"dimnames":%s,"cells":%s}',
    json_array(if (is.null(dim(x))) length(x) else dim(x)), json(unname(dimnames(x))), json_array(cells)
  )
}

write_recording <- function(name, answers) {
  packages <- c("brms", "rstan", "posterior", "loo")
  stamp <- c(R.version.string, paste(packages, vapply(packages, function(p) format(packageVersion(p)), "")))
  file <- gzfile(file.path(arguments[1], paste0(name, ".json.gz")), "w", compression = 9)
  writeLines(json(c(list(made_with = stamp), answers)), file)
  close(file)
}

quietly <- function(x) suppressMessages(suppressWarnings(x))
text_of <- function(x, ...) capture.output(quietly(print(x, ...)))
warnings_of <- function(x) {
  found <- character()
  withCallingHandlers(x, warning = function(w) {
    found <<- c(found, conditionMessage(w))
    invokeRestart("muffleWarning")
  })
  found
}
seeded <- function(x) {
  set.seed(7)
  quietly(x)
}

posterior_table <- function(fit) {
  ends <- c(0.025, 0.975)
  table <- posterior::summarise_draws(
    fit, "mean", "sd", ~ posterior::quantile2(.x, ends),
    "mcse_mean", "mcse_sd", ~ posterior::mcse_quantile(.x, ends)
  )
  `rownames<-`(as.matrix(table[-1]), table$variable)
}

answers_from_draws <- function(fit) {
  new <- d[c(90, 2, 17), ]
  has_groups <- nrow(fit$ranef) > 0
  first <- rownames(fixef(fit))[min(2, nrow(fixef(fit)))]
  tests <- paste0(c("", "2 * exp(", ""), first, c(" > 0.5", ") < 3", " = 1"))
  effects <- tryCatch(quietly(conditional_effects(fit, resolution = 4)), error = function(e) list())
  criterion <- quietly(loo(fit))
  list(
    chains = fit$fit@sim$chains, iter = fit$fit@sim$iter, warmup = fit$fit@sim$warmup,
    thin = fit$fit@sim$thin, draws = unclass(as_draws_array(fit)),
    divergent = matrix(subset(nuts_params(fit), Parameter == "divergent__")$Value, ncol = fit$fit@sim$chains),
    summary = text_of(summary(fit)), warnings = warnings_of(summary(fit)),
    robust = text_of(summary(fit, priors = TRUE, prob = 0.89, robust = TRUE, mc_se = TRUE), digits = 3),
    summarise_draws = as.matrix(posterior::summarise_draws(fit)[-1]),
    draws_text = text_of(as_draws_df(fit)),
    posterior_summary = head(posterior_summary(fit, probs = 0.3, robust = TRUE)),
    fixef = fixef(fit), vcov = vcov(fit),
    ranef = if (has_groups) ranef(fit), coef = if (has_groups) coef(fit),
    VarCorr = if (has_groups) VarCorr(fit),
    fitted = head(quietly(fitted(fit))), fitted_new = fitted(fit, new, re_formula = NA, scale = "linear"),
    epred = seeded(posterior_epred(fit, new, ndraws = 4)),
    predict = head(seeded(predict(fit))), predicted = seeded(posterior_predict(fit, new, ndraws = 4)),
    residuals = head(seeded(residuals(fit))),
    log_lik = log_lik(fit)[1:3, ], bayes_R2 = bayes_R2(fit),
    loo = criterion$pointwise, loo_text = text_of(criterion), waic_text = text_of(waic(fit)),
    hypothesis = text_of(seeded(hypothesis(fit, tests))), tests = tests,
    effects = lapply(effects, function(e) as.matrix(e[c("estimate__", "se__", "lower__", "upper__")]))
  )
}

full_fit <- function(name) {
  call <- models[[name]]
  call[c("seed", "refresh", "iter", "warmup")] <- list(1, 0, 3500, 1000)
  call$control <- list(adapt_delta = 0.95)
  call$file <- file.path(arguments[2], name)
  quietly(eval(call))
}

short_fit <- function(name) {
  file <- file.path(arguments[2], paste0(name, "_short"))
  quietly(brm(
    fit = full_fit(name), chains = 2, iter = 251, warmup = 150, thin = 2, seed = 2, refresh = 0, file = file
  ))
}

record_model <- function(name) {
  fit <- full_fit(name)
  write_recording(name, list(
    priors = text_of(prior_summary(fit)), standata = unclass(standata(fit)),
    posterior = posterior_table(fit), few = answers_from_draws(short_fit(name))
  ))
}

# Default priors and column names, for formulas that need no fit.
record_defaults <- function() {
  cases <- read.delim("tests/brms/defaults.tsv", quote = "", colClasses = "character")
  write_recording("defaults", list(cases = lapply(seq_len(nrow(cases)), function(i) {
    formula <- do.call(bf, lapply(strsplit(cases$formulas[i], ";")[[1]], as.formula))
    family <- brmsfamily(cases$family[i], cases$link[i], link_sigma = cases$link_sigma[i])
    data <- quietly(standata(formula, d, family))
    list(priors = text_of(get_prior(formula, d, family)), X = head(data$X, 4), Y = head(data$Y, 12))
  })))
}

record_comparison <- function() {
  linear <- short_fit("linear")
  slopes <- short_fit("correlated")
  write_recording("comparison", list(
    loo = text_of(loo(linear, slopes)),
    full = head(text_of(loo_compare(loo(linear), loo(slopes)), simplify = FALSE), 3),
    waic = text_of(loo_compare(waic(linear), waic(slopes))),
    sd = text_of(seeded(hypothesis(slopes, c(wide = "Intercept > x", "z = 0.2"), "sd", "g", alpha = 0.1))),
    coef = text_of(hypothesis(slopes, "x > 1", group = "g", scope = "coef"))
  ))
}

# Short, odd, tied, sticky, alternating and constant chains.
record_diagnostics <- function() {
  set.seed(3)
  kinds <- list(
    function(n) cumsum(rnorm(n)), function(n) rpois(n, 1), function(n) rep(2, n),
    function(n) rep_len(c(-1, 1), n) + rnorm(n, 0, 0.3), function(n) rcauchy(n)
  )
  shapes <- expand.grid(length = c(4, 7, 12, 15, 40, 101), chains = c(1, 3), kind = seq_along(kinds))
  write_recording("diagnostics", list(cases = Map(function(length, chains, kind) {
    draws <- matrix(round(kinds[[kind]](length * chains), 3), length)
    table <- quietly(posterior::summarise_draws(
      array(draws, c(dim(draws), 1)), "mad", "rhat", "ess_bulk", "ess_tail", "mcse_mean", "mcse_median"
    ))
    list(draws = draws, table = as.matrix(table[-1]))
  }, shapes$length, shapes$chains, shapes$kind)))
}

record_old_layout <- function() {
  stopifnot(packageVersion("brms") < "2.21")
  names <- c("intercept", "correlated", "distributional", "crossed", "student")
  write_recording("old_layout", list(summaries = sapply(names, simplify = FALSE, function(name) {
    text_of(summary(readRDS(file.path(arguments[2], paste0(name, "_short.rds"))), priors = TRUE))
  })))
}

others <- list(
  data = function() write_recording("data", list(columns = as.list(d))), defaults = record_defaults,
  comparison = record_comparison, diagnostics = record_diagnostics, old_layout = record_old_layout
)
wanted <- if (length(arguments) > 2) arguments[-(1:2)] else c(head(names(others), -1), names(models))
for (name in wanted) {
  message(name)
  if (name %in% names(others)) others[[name]]() else record_model(name)
}
