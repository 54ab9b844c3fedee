# One R session: answer the host's requests, and run code as R's top level does.

# The server runs this once, before it forks any session.
prepare_server <- function() {
  options(device = function(...) grDevices::pdf(NULL), pager = function(...) invisible())
  # A session that quits deletes its temporary folder, so sessions must not share one.
  unlink(tempdir(), recursive = TRUE)
  # Left to the just-in-time compiler, these functions would be compiled again in each session.
  private <- parent.env(environment())
  for (name in ls(private)) {
    if (is.function(private[[name]])) private[[name]] <- compiler::cmpfun(private[[name]])
  }
  watch_plots()
  prepare_for_documents()
  # A collection in a session would copy most of the memory that it shares with the server.
  gc()
  invisible()
}

prepare_session <- function(scratch) {
  Sys.setenv(TMPDIR = scratch)
  invisible(tempdir(check = TRUE))
}

# A request is a list: the name of a function in these files, then its arguments.
respond <- function(request) {
  reply <- tryCatch({
    request <- unserialize(request)
    list(value = plain(do.call(request[[1L]], request[-1L], envir = parent.env(environment()))))
  }, error = function(e) list(failure = conditionMessage(e)))
  # Version 2 writes every vector out in full, whatever its form in memory.
  serialize(reply, NULL, xdr = FALSE, version = 2L)
}

# `x` with everything that is not data (functions, environments, calls) replaced by a description.
plain <- function(x) {
  type <- typeof(x)
  switch(type,
    "NULL" = return(NULL),
    logical = , integer = , double = , complex = , character = , raw = , list = NULL,
    pairlist = return(plain(as.list(x))),
    closure = , builtin = , special = return(opaque("function", "")),
    symbol = , language = , expression = return(opaque("language", deparsed(x))),
    return(opaque(type, ""))
  )
  kept <- attributes(x)
  if (type == "list") {
    attributes(x) <- NULL
    x <- lapply(x, plain)
  }
  if (!is.null(kept)) attributes(x) <- lapply(kept, plain)
  x
}

opaque <- function(type, text) `attr<-`(text, "rtwin.opaque", type)

deparsed <- function(x) paste(trimws(deparse(x, width.cutoff = 500L)), collapse = " ")

# Evaluate each expression in the global environment, and keep the conditions apart from the text.
# After an error, `carry_on` goes to the next expression, as knitr does under error=TRUE.
run_top_level <- function(expressions, autoprint, carry_on = FALSE) {
  value <- error <- failed_at <- NULL
  warnings <- messages <- character()
  muffle <- function(name) if (!is.null(findRestart(name))) invokeRestart(name)
  on_warning <- function(w) {
    if (getOption("warn") >= 2) return()
    if (getOption("warn") >= 0 && length(warnings) < 10000L) {
      warnings[[length(warnings) + 1L]] <<- paste(conditionMessage(w), collapse = "")
    }
    muffle("muffleWarning")
  }
  on_message <- function(m) {
    if (length(messages) < 10000L) {
      messages[[length(messages) + 1L]] <<- paste(conditionMessage(m), collapse = "")
    }
    muffle("muffleMessage")
  }
  for (i in seq_along(expressions)) {
    tryCatch(
      withCallingHandlers({
        result <- withVisible(eval(expressions[[i]], globalenv()))
        value <- result["value"]
        if (autoprint && result$visible) eval(quote(base::print(value)), result, globalenv())
      }, warning = on_warning, message = on_message),
      error = function(e) if (is.null(error)) {
        error <<- paste(conditionMessage(e), collapse = "")
        failed_at <<- i
      }
    )
    if (!is.null(error) && !carry_on) break
  }
  list(
    value = if (is.null(error)) value[[1L]], warnings = warnings, messages = messages,
    error = error, failed_at = failed_at
  )
}

parse_code <- function(code) parse(text = code, keep.source = FALSE, encoding = "UTF-8")

evaluate <- function(code, inputs, autoprint, keep_value) {
  list2env(inputs, globalenv())
  expressions <- tryCatch(parse_code(code), error = function(e) list(call("stop", e)))
  outcome <- run_top_level(expressions, autoprint)
  if (!keep_value) outcome["value"] <- list(NULL)
  outcome
}

enter_folder <- function(folder) invisible(setwd(folder))

# What a recording is stamped with, and what `rtwin doctor` reports.
describe_session <- function(packages = character()) {
  packages <- union(as.character(packages), setdiff(.packages(), c("base", getOption("defaultPackages"))))
  version_of <- function(name) {
    tryCatch(as.character(utils::packageVersion(name)), error = function(e) "missing")
  }
  list(
    version = as.character(getRversion()),
    platform = R.version$platform,
    collation = paste(sort(c("B", "a", "b", "A")), collapse = " "),
    packages = sapply(sort(packages), version_of, simplify = FALSE)
  )
}

# Put `code` at the start of a package's function, wherever that function can be reached from.
# Unlike a wrapper, this leaves `substitute` and `parent.frame` as they were.
prepend_code <- function(package, name, code) {
  original <- changed <- get(name, asNamespace(package))
  body(changed) <- call("{", code, body(original))
  homes <- list(
    asNamespace(package), as.environment(paste0("package:", package)),
    asNamespace(package)[[".__S3MethodsTable__."]], baseenv()[[".__S3MethodsTable__."]]
  )
  for (home in homes) {
    if (!identical(get0(name, home, inherits = FALSE), original)) next
    was_locked <- bindingIsLocked(name, home)
    unlockBinding(name, home)
    assign(name, changed, home)
    if (was_locked) lockBinding(name, home)
  }
}

packages_that_do_not_load <- function(packages) {
  as.character(Filter(function(name) !requireNamespace(name, quietly = TRUE), packages))
}
