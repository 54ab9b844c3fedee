# Pictures of a document's plots, for the report. They play no part in a verdict.

figures <- new.env()
most_figures <- 12L

keep_figures <- function() {
  figures$pages <- list()
  figures$wanted <- TRUE
  options(device = function(...) {
    grDevices::pdf(NULL)
    grDevices::dev.control("enable")
  })
  setHook("before.plot.new", function() if (graphics::par("page")) keep_page())
  setHook("before.grid.newpage", keep_page)
}

keep_page <- function() {
  if (grDevices::dev.cur() == 1L || length(figures$pages) >= most_figures) return()
  page <- grDevices::recordPlot()
  if (length(page[[1L]]) > 2L && !identical(page[[1L]], figures$last)) {
    figures$pages[[length(figures$pages) + 1L]] <- page
  }
  figures$last <- page[[1L]]
}

# The pages drawn since the last call, as PNG.
take_figures <- function() {
  if (is.null(figures$wanted)) return(list())
  keep_page()
  pages <- figures$pages
  figures$pages <- list()
  Filter(Negate(is.null), lapply(pages, function(page) tryCatch(as_png(page), error = ignore)))
}

ignore <- function(condition) NULL

as_png <- function(page) {
  path <- tempfile(fileext = ".png")
  current <- grDevices::dev.cur()
  on.exit(if (current > 1L) grDevices::dev.set(current))
  grDevices::png(path, width = 504, height = 504)
  tryCatch(suppressWarnings(grDevices::replayPlot(page)), finally = grDevices::dev.off())
  readBin(path, "raw", file.size(path))
}
