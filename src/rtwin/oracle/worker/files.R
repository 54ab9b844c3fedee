# Which files a session reads, so that a recording goes stale when one of them changes.

seen_files <- new.env()

# Connections cover base R's readers. Packages that read from C first check or expand the path.
path_arguments <- list(
  file = quote(description), gzfile = quote(description), bzfile = quote(description),
  xzfile = quote(description), unz = quote(description), normalizePath = quote(path),
  path.expand = quote(path), file.exists = quote(c(...)), file.info = quote(c(...))
)

watch_files <- function() {
  for (name in names(path_arguments)) {
    prepend_code("base", name, as.call(list(note_paths, path_arguments[[name]])))
  }
}

note_paths <- function(paths) {
  if (!is.character(paths) || is.null(folder <- getwd())) return()
  paths <- paths[!is.na(paths) & nzchar(paths) & nchar(paths, "bytes") < 4096L]
  for (path in paths) {
    seen_files[[if (grepl("^[/~]", path)) path else file.path(folder, path)]] <- TRUE
  }
}

# Paths outside R's own folders. Some may not be files at all.
files_seen <- function() {
  paths <- ls(seen_files, all.names = TRUE)
  for (folder in c(R.home(), .libPaths(), dirname(tempdir()))) {
    paths <- paths[!startsWith(paths, paste0(folder, "/"))]
  }
  paths
}
