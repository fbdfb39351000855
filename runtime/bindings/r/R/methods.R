# print and summary, and the draws for the package posterior.

print.hunch_table <- function(x, digits = 3, rows = 30, ...) {
  print(utils::head(as.data.frame(x), rows), digits = digits, row.names = FALSE, ...)
  if (nrow(x) > rows) cat("... and", nrow(x) - rows, "more rows\n")
  invisible(x)
}

# The names that have a column NAME + suffix too.
.hunch_named_by <- function(table, suffix) names(table)[paste0(names(table), suffix) %in% names(table)]

# For each model and parameter that it has, calls describe(model, parameter, rows).
.hunch_each_parameter <- function(table, suffix, describe) {
  parts <- list()
  for (model in unique(table$model)) {
    rows <- as.data.frame(table)[table$model == model, , drop = FALSE]
    for (name in .hunch_named_by(table, suffix)) {
      if (any(is.finite(rows[[name]]))) parts[[length(parts) + 1]] <- describe(model, name, rows)
    }
  }
  parts
}

summary.hunch_fit <- function(object, ...) {
  rows <- .hunch_each_parameter(object, ".se", function(model, name, rows) {
    values <- rows[[name]][is.finite(rows[[name]])]
    quartiles <- stats::quantile(values, 1:3 / 4, names = FALSE)
    data.frame(model = model, parameter = name, subjects = length(values), not_ok = sum(rows$status != "ok"),
               mean = mean(values), sd = stats::sd(values), q25 = quartiles[1], q50 = quartiles[2], q75 = quartiles[3])
  })
  if (length(rows) == 0) return(NextMethod())
  .hunch_table(do.call(rbind, rows), NULL)
}

summary.hunch_posterior <- function(object, ...) .hunch_table(object$table, NULL)

print.hunch_posterior <- function(x, digits = 3, rows = 60, ...) {
  cat("Posterior of", paste(unique(x$table$model), collapse = ", "), "on", length(unique(x$subjects$subject)), "subject(s)\n")
  print(summary(x), digits = digits, rows = rows, ...)
  invisible(x)
}

# The method for posterior::as_draws, through which all that package's functions take a posterior.
.hunch_as_draws <- function(x, model = NULL, ...) {
  draws <- x$draws
  if (!is.data.frame(draws)) {
    if (is.null(model) || !model %in% names(draws)) {
      stop("draws are of one model; give model = one of ", paste(names(draws), collapse = ", "), call. = FALSE)
    }
    draws <- draws[[model]]
  }
  posterior::as_draws_df(draws[names(draws) != ".divergent"])
}
