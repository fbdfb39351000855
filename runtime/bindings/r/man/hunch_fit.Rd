\name{hunch_fit}
\alias{hunch_fit}
\alias{summary.hunch_fit}
\alias{plot.hunch_fit}
\alias{print.hunch_table}
\title{Fit Each Subject}
\description{
Estimates each subject's parameters. \code{summary} gives their means and quartiles, and \code{plot} draws them with
their standard errors.
}
\usage{
hunch_fit(models, data, ...)

\method{summary}{hunch_fit}(object, ...)

\method{plot}{hunch_fit}(x, ...)

\method{print}{hunch_table}(x, digits = 3, rows = 30, ...)
}
\arguments{
  \item{models}{Files (\code{"file.hunch"} or \code{"file.hunch:a,b"}), or texts in the language. A text's name in the
    vector names its model.}
  \item{data}{A data frame with a row for each trial, a file's name, or a list of either.}
  \item{\dots}{Other options, written as in \code{\link{hunch}}, such as \code{set = c(noise = 0.1)}, \code{pool =
    TRUE}, \code{report = "fits.html"}. \code{hunch_help("fit")} lists them all. In \code{plot}, graphical
    parameters.}
  \item{x, object}{The result.}
  \item{digits, rows}{How much to print.}
}
\value{
A data frame with a row for each model and subject: \code{status}, the log likelihood and evidence, and each parameter
as \code{NAME} and \code{NAME.se}.
}
\examples{
\dontrun{
hunch_examples("tracking")
trials <- read.csv("data/tracking.csv")
fits <- hunch_fit("tracking.hunch", trials)
summary(fits)
}
}
