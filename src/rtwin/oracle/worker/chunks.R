# Run a document's chunks, and report what each one did.

document <- new.env()

# The server runs this once.
prepare_for_documents <- function() {
  prepend_code("base", "readline", quote(stop("readline() waits for input, and there is none")))
  # R Markdown and Quarto change knitr's own default in this way.
  setHook(packageEvent("knitr", "onLoad"), function(...) knitr::opts_chunk$set(error = FALSE))
  # R loads each function on first use. A rehearsal does that once for all sessions.
  begin_document(1, FALSE)
  sink(nullfile())
  rehearsal <- "x <- rnorm(9); summary(x); c(mean(x), sd(x)); cat(paste(sapply(x, format)))"
  respond(serialize(list("run_chunk", rehearsal, FALSE, TRUE), NULL))
  sink()
  rm(list = ls(globalenv(), all.names = TRUE), envir = globalenv())
  plot_log$calls <- NULL
}

begin_document <- function(seed, with_figures) {
  if (with_figures) keep_figures()
  document$variables <- list()
  take_plot_calls()
  set.seed(seed)
  generator_state()
}

generator_state <- function() get0(".Random.seed", globalenv(), inherits = FALSE)

global_variables <- function() {
  names <- ls(globalenv(), all.names = TRUE)
  is_rs_own <- names %in% c(".Random.seed", ".requireCachedGenerics") | startsWith(names, ".__")
  mget(names[!is_rs_own], globalenv())
}

# The options `eval` and `error`: from R code, or else from what the document has told knitr.
chunk_policy <- function(runs, may_fail) {
  decide <- function(code, name, default) {
    value <- if (!is.null(code)) eval(parse_code(code), globalenv())
    if (is.null(value) && isNamespaceLoaded("knitr")) value <- knitr::opts_chunk$get(name)
    if (is.null(value)) return(default)
    if (!isTRUE(value) && !isFALSE(value)) stop("the option ", name, " must be TRUE or FALSE")
    value
  }
  c(decide(runs, "eval", TRUE), decide(may_fail, "error", FALSE))
}

run_chunk <- function(code, may_fail, close_plots) {
  expressions <- tryCatch(parse_code(code), error = identity)
  if (inherits(expressions, "error")) {
    outcome <- syntax_error(conditionMessage(expressions), code)
    expressions <- expression()
  } else {
    outcome <- run_top_level(expressions, autoprint = TRUE, carry_on = may_fail)
    if (!is.null(outcome$error)) outcome$line <- line_of(code, outcome$failed_at)
  }
  targets <- assignment_targets(expressions)
  variables <- global_variables()
  assigned <- names(variables) %in% targets | !unchanged(variables, document$variables)
  removed <- setdiff(names(document$variables), names(variables))
  document$variables <- variables
  report <- list(
    variables = lapply(variables[assigned], portrait),
    removed = as.character(removed),
    loop_variables = setdiff(targets[names(targets) == "for"], targets[names(targets) != "for"]),
    plots = take_plot_calls(),
    figures = take_figures(),
    generator = generator_state(),
    warnings = grep("was built under R version", outcome$warnings, invert = TRUE, value = TRUE),
    error = outcome$error,
    line = outcome$line
  )
  if (close_plots) grDevices::graphics.off()
  report
}

syntax_error <- function(message, code) {
  found <- regmatches(message, regexec("^<text>:([0-9]+):[0-9]+: ([^\n]*)", message))[[1L]]
  if (!length(found)) return(list(error = paste("syntax error:", message), line = 1L))
  last_line <- length(strsplit(code, "\n", fixed = TRUE)[[1L]])
  list(error = paste("syntax error:", found[3L]), line = min(as.integer(found[2L]), last_line))
}

line_of <- function(code, index) {
  attr(parse(text = code, keep.source = TRUE), "srcref")[[index]][1L]
}

unchanged <- function(now, before) {
  at <- match(names(now), names(before))
  same <- function(i) !is.na(at[i]) && identical(now[[i]], before[[at[i]]], num.eq = FALSE)
  vapply(seq_along(now), same, NA)
}

# The variables that top-level code assigns, each named by the operator that does it. A variable
# that is given the value it already had would go unnoticed without this.
assignment_targets <- function(expressions) {
  targets <- structure(character(), names = character())
  for (code in as.list(expressions)) {
    if (!is.call(code) || !is.symbol(code[[1L]])) next
    operator <- as.character(code[[1L]])
    if (operator %in% c("<-", "=", "<<-", "for")) {
      target <- code[[2L]]
      while (is.call(target) && length(target) > 1L) target <- target[[2L]]
      targets <- c(targets, `names<-`(as.character(target)[1L], operator))
    } else if (!operator %in% c("{", "(", "if", "while", "repeat")) {
      next
    }
    targets <- c(targets, assignment_targets(as.list(code)[-1L]))
  }
  targets
}

# What is compared in place of a value. A function `portrait_CLASS` in any file of this folder
# speaks for that class, and Python's `verify.classes` names the module that judges its result.
portrait <- function(value) {
  for (class in oldClass(value)) {
    portray <- get0(paste0("portrait_", class), parent.env(environment()), inherits = FALSE)
    if (!is.null(portray)) return(`attr<-`(portray(value), "rtwin.portrait", class))
  }
  value
}

# Run a chunk many times from the same variables, with the generator running on, and then put all
# back as it was. A separator is printed after each run.
repeat_chunk <- function(code, times, separator) {
  expressions <- parse_code(code)
  before <- global_variables()
  state <- generator_state()
  restore <- function() {
    rm(list = names(global_variables()), envir = globalenv())
    list2env(before, globalenv())
  }
  runs <- lapply(seq_len(times), function(i) {
    restore()
    assign("set.seed", function(...) invisible(), globalenv())
    outcome <- run_top_level(expressions, autoprint = TRUE)
    if (!is.null(outcome$error)) stop("in repetition ", i, ": ", outcome$error)
    cat(separator)
    after <- global_variables()
    after[!unchanged(after, before) & names(after) != "set.seed"]
  })
  restore()
  assign(".Random.seed", state, globalenv())
  take_plot_calls()
  figures$pages <- list()
  runs
}
