# A brms fit as plain data: its model, to be equal in Python, and its draws, to be alike.
portrait_brmsfit <- function(value) {
  data <- unclass(suppressMessages(suppressWarnings(brms::standata(value))))
  data <- data[grepl("^(Y|trials|X|Z_|J_|offsets)", names(data))]
  priors <- value$prior[nzchar(value$prior$prior), ]
  draws <- posterior::as_draws_array(value)
  statistics <- brms::nuts_params(value, pars = "divergent__")
  sampled <- value$fit@sim
  list(
    family = c(value$family$family, value$family$link),
    priors = with(priors, paste(class, dpar, group, coef, gsub(" ", "", prior), lb, ub, sep = "|")),
    data = lapply(data, as.double),
    settings = as.double(c(sampled$chains, sampled$iter, sampled$warmup, sampled$thin)),
    variables = posterior::variables(draws),
    draws = as.double(draws),
    divergent = as.double(which(statistics$Value > 0))
  )
}
