# Runs a hunch command, and gives its table as a data frame. One that has no table, such as "check", prints its text.
#
#   fits <- hunch("fit", "tracking.hunch", data = trials, set = c(noise = 0.1), pool = TRUE)
#   hunch("compare", fits = fits)
#
# Each named argument is the option of that name, with _ for -. TRUE is a flag, a data frame is passed as a file, a
# named vector or list gives NAME=VALUE for each entry, and any other vector gives the option once for each.
hunch <- function(command, models = character(), ..., program = Sys.getenv("HUNCH", "hunch")) {
  if (!nzchar(Sys.which(program))) stop("cannot find '", program, "'; put it on the PATH, or set HUNCH", call. = FALSE)
  dir.create(folder <- tempfile("hunch"))
  on.exit(unlink(folder, recursive = TRUE))

  # R's own 15 digits do not always read back exactly.
  as_text <- function(x) {
    if (!is.double(x) || is.object(x)) return(enc2utf8(as.character(x)))
    short <- sprintf("%.15g", x)
    ifelse(is.na(x), NA, ifelse(suppressWarnings(as.numeric(short)) == x, short, sprintf("%.17g", x)))
  }
  as_file <- function(frame, name) {
    quoted <- function(x) ifelse(is.na(x), "NA", paste0('"', gsub('"', '""', x, fixed = TRUE), '"'))
    if (any(lengths(frame) != nrow(frame))) stop(name, " has a column that is a matrix or a table", call. = FALSE)
    columns <- lapply(seq_along(frame), function(i) quoted(c(as_text(names(frame)[i]), as_text(frame[[i]]))))
    dir.create(own <- file.path(folder, length(dir(folder))))
    writeLines(do.call(paste, c(columns, sep = ",")), path <- file.path(own, paste0(name, ".csv")), useBytes = TRUE)
    path
  }
  as_words <- function(name, value) {
    if (!nzchar(name)) stop("every argument after the models needs a name, such as data =", call. = FALSE)
    flag <- paste0("--", gsub("_", "-", name))
    if (identical(value, TRUE)) return(flag)
    if (is.null(value) || identical(value, FALSE)) return(NULL)
    if (is.data.frame(value)) value <- as_file(value, name)
    if (is.list(value)) {
      # Frames that have names are files of those names, which subject_per_file takes for the subjects'.
      for (i in which(vapply(value, is.data.frame, TRUE))) {
        own <- if (is.null(names(value)) || !nzchar(names(value)[i])) paste0(name, i) else names(value)[i]
        if (grepl("/", own, fixed = TRUE)) stop("'", own, "' cannot be a name, as it has a /", call. = FALSE)
        value[[i]] <- as_file(value[[i]], own)
      }
    }
    if (name %in% c("subject", "header", "order")) value <- paste(value, collapse = ",")
    texts <- vapply(value, function(entry) paste(as_text(entry), collapse = ","), "", USE.NAMES = FALSE)
    if (name %in% c("data", "params", "fits", "signal_file", "subject_table", "output")) {
      return(paste0(flag, "=", path.expand(texts)))
    }
    paste0(flag, "=", if (!is.null(names(value))) paste0(names(value), "="), texts)
  }

  options <- list(...)
  if (is.null(names(options))) names(options) <- character(length(options))
  output <- file.path(folder, "output.csv")
  said <- file.path(folder, "said")
  words <- c(command, path.expand(models), unlist(Map(as_words, names(options), options)))
  has_table <- !command %in% c("cache", "check", "compile", "completion", "diff", "doctor", "examples", "explain", "help")
  if (has_table && !is.null(options[["output"]])) {
    stop("save the data frame that is returned, in place of output =", call. = FALSE)
  }
  if (has_table) words <- c(words, "-o", output)
  status <- suppressWarnings(system2(program, shQuote(words), stdout = if (has_table) "" else output, stderr = said))
  text <- gsub(paste0(folder, "/"), "\001", paste(readLines(said, encoding = "UTF-8"), collapse = "\n"), fixed = TRUE)
  text <- gsub("\001([0-9]+/)?", "", text)
  if (!has_table) writeLines(printed <- readLines(output, encoding = "UTF-8"))
  if (if (has_table) !file.exists(output) else status != 0) {
    stop(if (nzchar(text)) text else paste("hunch", command, "failed"), call. = FALSE)
  }
  if (status != 0 || grepl("(^|\n)warning: ", text)) warning(text, call. = FALSE) else if (nzchar(text)) message(text)
  if (!has_table) return(invisible(printed))

  table <- read.csv(output, colClasses = "character", check.names = FALSE, encoding = "UTF-8")
  # A name stays text unless it is a plain whole number: 007 is not 7, nor 1.10 1.1.
  table[] <- Map(function(cells, header) {
    is_name <- grepl("^(subj(ect|id|ect_id)?|participant(_id)?|signal)$", tolower(header))
    is_text <- any(if (is_name) !grepl("^(0|[1-9][0-9]{0,8})$", cells) else grepl("^(0[0-9]|[0-9]{17,}$|[TF]$)", cells))
    cells <- sub("^'(?=['\\s]*[=@+-])", "", cells, perl = TRUE)
    if (is_text) cells else type.convert(cells, as.is = TRUE)
  }, table, names(table))
  table
}
