# R's own parser, for the porter.

# Each piece of code as its tree in prefix order, with its comments; or R's complaint about it.
parse_trees <- function(codes) lapply(codes, function(code) {
  tryCatch(parse_tree(code), error = function(e) list(error = conditionMessage(e)))
})

parse_tree <- function(code) {
  expressions <- parse(text = code, keep.source = TRUE)
  kind <- name <- text <- character()
  number <- count <- first <- last <- numeric()
  n <- 0L
  add <- function(node_kind, node_name, node_text = "", node_number = 0, children = 0, lines = c(0, 0)) {
    n <<- n + 1L
    kind[n] <<- node_kind; name[n] <<- node_name; text[n] <<- node_text
    number[n] <<- node_number; count[n] <<- children
    first[n] <<- lines[[1L]]; last[n] <<- lines[[2L]]
  }
  visit_block <- function(statements, places, label, lines) {
    add("block", label, children = length(statements), lines = lines)
    for (i in seq_along(statements)) {
      source <- paste(as.character(places[[i]]), collapse = "\n")
      add("statement", "", source, children = 1, lines = places[[i]][c(7L, 8L)])
      visit(statements[[i]], "")
    }
  }
  visit_all <- function(parts) {
    labels <- names(parts)
    for (i in seq_along(parts)) {
      label <- if (is.null(labels)) "" else labels[[i]]
      if (identical(parts[[i]], quote(expr = ))) add("empty", label) else visit(parts[[i]], label)
    }
  }
  visit <- function(x, label) {
    if (is.symbol(x)) return(add("symbol", label, as.character(x)))
    if (is.character(x)) return(add("character", label, x))
    if (is.null(x)) return(add("NULL", label))
    if (!is.call(x)) return(add(typeof(x), label, node_number = if (is.complex(x)) Im(x) else x))
    if (identical(x[[1L]], quote(`{`))) {
      end <- attr(x, "wholeSrcref")[[8L]]
      return(visit_block(as.list(x)[-1L], attr(x, "srcref")[-1L], label, c(0, end)))
    }
    if (identical(x[[1L]], quote(`function`))) {
      add("function", label, children = length(x[[2L]]) + 1)
      return(visit_all(c(as.list(x[[2L]]), list(x[[3L]]))))
    }
    # Text is kept for whatever may become a formula or a label.
    is_statement <- is.symbol(x[[1L]]) && as.character(x[[1L]]) %in% c("<-", "=", "for", "while")
    add("call", label, if (is_statement) "" else deparsed(x), children = length(x))
    visit_all(as.list(x))
  }
  visit_block(expressions, attr(expressions, "srcref"), "", c(0, Inf))
  tokens <- utils::getParseData(expressions)
  is_comment <- tokens$token == "COMMENT"
  list(
    kind = kind, name = name, text = text, number = number, count = count, first = first, last = last,
    comment = as.character(tokens$text[is_comment]), comment_line = as.numeric(tokens$line1[is_comment])
  )
}
