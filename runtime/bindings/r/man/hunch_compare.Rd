\name{hunch_compare}
\alias{hunch_compare}
\alias{plot.hunch_compare}
\title{Rank Models}
\description{
Ranks models by their summed evidence and by random-effects model selection. \code{plot} draws their expected
frequencies.
}
\usage{
hunch_compare(x, data = NULL,
              evidence = if (inherits(x, "hunch_posterior")) "loo", ...)

\method{plot}{hunch_compare}(x, ...)
}
\arguments{
  \item{x}{The result of \code{\link{hunch_fit}} or \code{\link{hunch_sample}}, or a list of fits. With \code{data},
    the models to fit. In \code{plot}, the ranking.}
  \item{data}{A data frame with a row for each trial, a file's name, or a list of either.}
  \item{evidence}{\code{"bic"} (the default for fits), \code{"aic"}, \code{"laplace"}, \code{"heldout"} or
    \code{"loo"}.}
  \item{\dots}{Other options, written as in \code{\link{hunch}}, such as \code{by = "group"}, \code{against =
    "delta_rule"}. \code{hunch_help("compare")} lists them all. In \code{plot}, graphical parameters.}
}
\value{
A data frame with a row for each model, the best first.
}
\examples{
\dontrun{
hunch_examples("tracking")
trials <- read.csv("data/tracking.csv")
hunch_compare(hunch_fit("tracking.hunch", trials))
}
}
