# A function for each command. A table has a class of its own, for print, summary and plot.

.hunch_table <- function(table, class) {
  class(table) <- c(class, "hunch_table", class(table))
  table
}

hunch_run <- function(models, data, ...) .hunch_table(hunch("run", models, data = data, ...), "hunch_run")

hunch_simulate <- function(model, data = NULL, ...) hunch("simulate", model, data = data, ...)

hunch_fit <- function(models, data, ...) .hunch_table(hunch("fit", models, data = data, ...), "hunch_fit")

hunch_sample <- function(models, data, ...) hunch("sample", models, data = data, ...)

hunch_compare <- function(x, data = NULL, evidence = if (inherits(x, "hunch_posterior")) "loo", ...) {
  table <- if (is.null(data)) {
    hunch("compare", fits = x, evidence = evidence, ...)
  } else {
    hunch("compare", x, data = data, evidence = evidence, ...)
  }
  .hunch_table(table, "hunch_compare")
}

hunch_recover <- function(models, data = NULL, ...) {
  table <- hunch("recover", models, data = data, ...)
  .hunch_table(table, if (is.null(list(...)[["studies"]])) "hunch_recover" else "hunch_power")
}

hunch_regress <- function(models, data, ...) .hunch_table(hunch("regress", models, data = data, ...), NULL)

hunch_predict <- function(models, data, ...) .hunch_table(hunch("predict", models, data = data, ...), "hunch_predict")

hunch_export <- function(model, data, output, ...) {
  hunch("export", model, data = data, output = output, ...)
  invisible(output)
}

hunch_report <- function(x, output, ...) {
  dir.create(folder <- tempfile("hunch"))
  on.exit(unlink(folder, recursive = TRUE))
  frames <- if (inherits(x, "hunch_posterior")) .hunch_named_draws(x) else if (is.data.frame(x)) list(fits = x)
  files <- if (is.null(frames)) x else unlist(Map(.hunch_write, frames, names(frames), folder))
  hunch("report", files, output = output, ...)
  invisible(output)
}

hunch_merge <- function(parts, ...) .hunch_table(hunch("merge", parts, ...), NULL)

hunch_check <- function(models, ...) hunch("check", models, ...)

hunch_diff <- function(first, second) hunch("diff", c(first, second))

hunch_compile <- function(models, output = ".", ...) hunch("compile", models, output = output, ...)

hunch_explain <- function(code = character()) hunch("explain", code)

hunch_examples <- function(names = character(), output = NULL) hunch("examples", names, output = output)

hunch_doctor <- function() hunch("doctor")

hunch_cache <- function(clear = FALSE) hunch("cache", if (clear) "clear" else character())

hunch_help <- function(command = character()) hunch("help", command)
