# The data that a document hands to plot calls, logged as rtwin's `core.plot_log` logs Python's.

plot_log <- new.env()

# `log` gets the frame of a watched function as it starts, and calls `log_plot`. `via` names the
# package functions through which a user's own call may reach it.
watch <- function(log, via = NULL, package = "graphics") {
  list(package = package, log = log, via = c("plot.default", "plot.formula", "plot.data.frame", via))
}

is_missing <- function(frame, name) eval(call("missing", as.name(name)), frame)
argument <- function(frame, name) if (!is_missing(frame, name)) frame[[name]]
as_columns <- function(x) if (is.data.frame(x)) data.matrix(x) else x

log_line <- function(frame) {
  line <- frame$a
  if (!is.null(frame$reg)) line <- frame$reg
  if (is.list(line)) {
    line <- stats::coef(line)
    if (length(line) == 1L) line <- c(0, line)
  }
  if (!is.null(frame$coef)) line <- frame$coef
  slope <- if (length(line) > 1L) line[2L] else frame$b
  log_plot("abline", a = line[1L], b = slope, h = frame$h, v = frame$v)
}

watch_ends <- function(kind, names = c("x0", "y0", "x1", "y1")) {
  watch(function(frame) {
    ends <- lapply(names, function(name) frame[[name]])
    ends <- lapply(ends, rep_len, max(lengths(ends)))
    log_plot(kind, x0 = ends[[1L]], y0 = ends[[2L]], x1 = ends[[3L]], y1 = ends[[4L]])
  })
}

log_points <- function(kind, points) log_plot(kind, x = points$x, y = points$y)

log_text <- function(frame) {
  x <- frame$x
  y <- frame$y
  if (is_missing(frame, "labels") && mode(y) != "numeric") y <- NULL
  log_points("text", grDevices::xy.coords(x, y, recycle = TRUE, setLab = FALSE))
}

log_histogram <- function(frame) {
  x <- frame$x
  freq <- if (is_missing(frame, "freq")) x$equidist else frame$freq
  log_plot("hist", breaks = x$breaks, heights = if (freq) x$counts else x$density)
}

log_bars <- function(frame) {
  if (!frame$plot) return()
  midpoints <- graphics::barplot.default(
    frame$height, frame$width, frame$space,
    beside = frame$beside, plot = FALSE
  )
  log_plot("barplot", height = frame$height, midpoints = midpoints)
}

log_columns <- function(frame) {
  x <- as_columns(argument(frame, "x"))
  y <- as_columns(argument(frame, "y"))
  if (is.null(x) || is.null(y)) {
    if (is.null(y)) y <- x
    x <- seq_len(NROW(y))
  }
  log_plot("matplot", x = x, y = y)
}

watch_surface <- function(kind) {
  watch(via = kind, function(frame) {
    grid <- lapply(c(x = "x", y = "y", z = "z"), argument, frame = frame)
    if (is.list(grid$x)) {
      grid <- utils::modifyList(grid, unclass(grid$x))
    } else if (is.null(grid$z)) {
      grid <- list(z = grid$x)
    }
    log_plot(kind, z = grid$z, x = grid$x, y = grid$y)
  })
}

log_qqnorm <- function(frame) {
  if (!frame$plot.it) return()
  log_points("qqnorm", stats::qqnorm(frame$y, plot.it = FALSE, datax = frame$datax))
}

log_qqline <- function(frame) {
  x <- frame$distribution(frame$probs)
  y <- stats::quantile(frame$y, frame$probs, na.rm = TRUE, type = frame$qtype)
  ends <- if (frame$datax) list(x = y, y = x) else list(x = x, y = y)
  slope <- diff(ends$y) / diff(ends$x)
  log_plot("abline", a = ends$y[1L] - slope * ends$x[1L], b = slope)
}

log_qqplot <- function(frame) {
  if (frame$plot.it) log_points("qqplot", stats::qqplot(frame$x, frame$y, plot.it = FALSE))
}

log_ecdf <- function(frame) {
  knots <- stats::knots(frame$x)
  log_plot("ecdf", x = knots, y = frame$x(knots))
}

watched_plots <- list(
  plot.xy = watch(
    function(frame) log_points("xy", frame$xy),
    via = c(
      "plot.function", "curve",
      "points", "points.default", "points.formula", "lines", "lines.default", "lines.formula",
      "lines.ts"
    )
  ),
  abline = watch(log_line),
  segments = watch_ends("segments"),
  arrows = watch_ends("arrows"),
  rect = watch_ends("rect", c("xleft", "ybottom", "xright", "ytop")),
  polygon = watch(function(frame) log_points("polygon", grDevices::xy.coords(frame$x, frame$y))),
  text.default = watch(log_text, via = c("text", "text.formula")),
  rug = watch(function(frame) log_plot("rug", x = frame$x[is.finite(frame$x)])),
  plot.histogram = watch(log_histogram, via = c("hist", "hist.default", "lines", "lines.histogram")),
  barplot.default = watch(log_bars, via = c("barplot", "barplot.formula", "plot.factor")),
  bxp = watch(
    function(frame) log_plot("boxplot", stats = frame$z$stats, out = frame$z$out),
    via = c("boxplot", "boxplot.default", "boxplot.formula", "boxplot.matrix", "plot.factor")
  ),
  stripchart.default = watch(
    function(frame) log_plot("stripchart", x = unlist(frame$x)),
    via = c("stripchart", "stripchart.formula", "stripchart.data.frame")
  ),
  dotchart = watch(function(frame) log_plot("dotchart", x = frame$x)),
  pie = watch(function(frame) log_plot("pie", x = frame$x)),
  plot.table = watch(function(frame) {
    if (length(dim(frame$x)) == 1L) log_plot("table", counts = frame$x)
  }),
  mosaicplot.default = watch(
    function(frame) log_plot("mosaicplot", counts = frame$x),
    via = c("mosaicplot", "plot.table")
  ),
  matplot = watch(log_columns, via = c("matlines", "matpoints")),
  pairs.default = watch(
    function(frame) log_plot("pairs", x = as_columns(frame$x)),
    via = c("pairs", "pairs.formula")
  ),
  contour.default = watch_surface("contour"),
  image.default = watch_surface("image"),
  persp.default = watch_surface("persp"),
  filled.contour = watch_surface("filled.contour"),
  symbols = watch(function(frame) log_points("symbols", grDevices::xy.coords(frame$x, frame$y))),
  sunflowerplot.default = watch(via = "sunflowerplot", function(frame) {
    log_points("sunflowerplot", grDevices::xy.coords(frame$x, frame$y))
  }),
  plot.ts = watch(via = c("ts.plot", "plot.decomposed.ts"), package = "stats", function(frame) {
    log_plot("ts", x = stats::time(frame$x), y = frame$x)
  }),
  plot.stepfun = watch(via = "lines.stepfun", package = "stats", function(frame) {
    if (!inherits(frame$x, "ecdf")) log_plot("stepfun", x = stats::knots(frame$x))
  }),
  qqnorm.default = watch(log_qqnorm, via = "qqnorm", package = "stats"),
  qqline = watch(log_qqline, package = "stats"),
  qqplot = watch(log_qqplot, package = "stats"),
  plot.density = watch(function(frame) log_points("density", frame$x), package = "stats"),
  plot.ecdf = watch(log_ecdf, via = c("lines", "lines.stepfun"), package = "stats"),
  plot.acf = watch(
    function(frame) log_plot("acf", lag = frame$x$lag, acf = frame$x$acf),
    via = c("acf", "pacf", "pacf.default", "ccf"), package = "stats"
  ),
  plot.lm = watch(package = "stats", function(frame) {
    log_plot("diagnostics", residuals = frame$x$residuals, which = sort(unique(frame$which)))
  }),
  screeplot.default = watch(
    function(frame) log_plot("screeplot", sdev = frame$x$sdev),
    via = c("screeplot", "plot.prcomp", "plot.princomp"), package = "stats"
  ),
  plot.hclust = watch(package = "stats", function(frame) {
    log_plot("hclust", height = frame$x$height, order = frame$x$order)
  }),
  biplot.princomp = watch(
    function(frame) log_plot("biplot", sdev = frame$x$sdev),
    via = "biplot", package = "stats"
  ),
  biplot.prcomp = watch(
    function(frame) log_plot("biplot", sdev = frame$x$sdev),
    via = "biplot", package = "stats"
  )
)

log_plot <- function(kind, ...) {
  fields <- lapply(Filter(Negate(is.null), list(...)), as.double)
  plot_log$calls[[length(plot_log$calls) + 1L]] <- list(kind = kind, fields = fields)
}

# Start a new log, and return the calls in the last one.
take_plot_calls <- function() {
  calls <- plot_log$calls
  plot_log$calls <- list()
  calls
}

watch_plots <- function() {
  for (name in names(watched_plots)) {
    watched <- watched_plots[[name]]
    note <- as.call(list(note_plot_call, name, quote(environment())))
    prepend_code(watched$package, name, note)
  }
}

note_plot_call <- function(name, frame) {
  watched <- watched_plots[[name]]
  if (!is.null(plot_log$calls) && called_by_user(frame, watched)) watched$log(frame)
}

# Whether only base functions and those in `via` stand between this call and the user's code.
called_by_user <- function(frame, watched) {
  allowed <- lapply(c("plot", watched$via), function(name) {
    home <- if (exists(name, asNamespace("graphics"), inherits = FALSE)) "graphics" else "stats"
    get0(name, asNamespace(home))
  })
  depth <- match(TRUE, vapply(sys.frames(), identical, NA, frame))
  # Callers, not the stack: in `str(hist(x))` it is the user who calls `hist`.
  parents <- sys.parents()
  while (parents[depth] > 0L && parents[depth] < depth) {
    depth <- parents[depth]
    caller <- sys.function(depth)
    if (is.primitive(caller)) next
    home <- topenv(environment(caller))
    if (identical(home, globalenv())) break
    # A local helper is judged by the function that made it, which is among the callers too.
    if (!identical(home, environment(caller))) next
    if (!identical(home, .BaseNamespaceEnv) && !any(vapply(allowed, identical, NA, caller))) {
      return(FALSE)
    }
  }
  TRUE
}
