# Data sets of R packages as R code, for the porter.

# For each name that is a data set, or a topic of `data()`: its package, and for each of its objects
# the assignment that builds it, or NA where there is none.
data_set_code <- function(names, packages, most_values) {
  packages <- packages[nzchar(vapply(packages, function(p) system.file(package = p), ""))]
  index <- do.call(rbind, lapply(packages, function(p) utils::data(package = p)$results))
  objects <- sub(" .*", "", index[, "Item"])
  topics <- sub(".*[(](.*)[)]", "\\1", index[, "Item"])
  found <- list()
  for (name in intersect(names, c(objects, topics))) {
    row <- which(objects == name | topics == name)[1L]
    loaded <- new.env()
    utils::data(list = topics[row], package = index[row, "Package"], envir = loaded)
    values <- mget(if (name %in% topics) ls(loaded) else name, loaded)
    codes <- vapply(values, function(value) {
      if (length(unlist(value)) > most_values) return(NA_character_)
      tryCatch(building_code(value), error = function(e) NA_character_)
    }, "")
    found[[name]] <- list(package = unname(index[row, "Package"]), codes = as.list(codes))
  }
  found
}

building_code <- function(x) {
  literal <- function(v) paste(deparse(v, control = c("keepNA", "hexNumeric")), collapse = "")
  made <- function(f, ...) {
    parts <- c(...)
    tags <- if (is.null(names(parts))) "" else ifelse(nzchar(names(parts)), sprintf("`%s` = ", names(parts)), "")
    sprintf("%s(%s)", f, paste0(tags, parts, collapse = ", "))
  }
  if (is.data.frame(x)) {
    columns <- vapply(x, building_code, "")
    if (inherits(x, "tbl_df")) return(made("tibble", columns))
    rows <- if (.row_names_info(x) > 0L) building_code(attr(x, "row.names"))
    keeps_names <- if (!identical(names(x), make.names(names(x), TRUE))) "FALSE"
    return(made("data.frame", columns, row.names = rows, check.names = keeps_names))
  }
  if (is.factor(x)) {
    return(made(class(x)[1L], literal(as.character(x)), levels = literal(levels(x))))
  }
  if (identical(class(x), "ts")) {
    values <- building_code(as.vector(x))
    return(made("ts", values, start = literal(start(x)), frequency = literal(frequency(x))))
  }
  if (identical(class(x), "table")) return(made("as.table", building_code(unclass(x))))
  if (inherits(x, "Date")) return(made("as.Date", literal(format(x))))
  if (is.object(x)) stop("no code for this class")
  if (is.list(x)) return(made("list", vapply(x, building_code, "")))
  if (is.array(x)) {
    labels <- if (!is.null(dimnames(x))) building_code(dimnames(x))
    return(made("array", building_code(as.vector(x)), literal(as.numeric(dim(x))), labels))
  }
  if (!is.null(names(x))) return(made("setNames", building_code(unname(x)), literal(names(x))))
  if (is.integer(x)) made("as.integer", literal(as.numeric(x))) else literal(x)
}
