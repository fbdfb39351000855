\name{hunch_predict}
\alias{hunch_predict}
\alias{plot.hunch_predict}
\title{Predictive Checks}
\description{
Lets fitted models play the task, and sets what they do beside what people did. \code{plot} draws people as dots, and
each model's 95\% intervals as bars.
}
\usage{
hunch_predict(models, data, ...)

\method{plot}{hunch_predict}(x, ...)
}
\arguments{
  \item{models}{Files (\code{"file.hunch"} or \code{"file.hunch:a,b"}), or texts in the language. A text's name in the
    vector names its model.}
  \item{data}{A data frame with a row for each trial, a file's name, or a list of either.}
  \item{\dots}{Other options, written as in \code{\link{hunch}}, such as \code{params = fits}, \code{posterior =
    group}, \code{by = "group"}, \code{along = "row"}. \code{hunch_help("predict")} lists them all. In \code{plot},
    graphical parameters.}
  \item{x}{The result.}
}
\value{
A data frame with each statistic's \code{observed} and \code{predicted} values, their interval, and \code{p}.
}
\examples{
\dontrun{
hunch_examples("tracking")
trials <- read.csv("data/tracking.csv")
fits <- hunch_fit("tracking.hunch", trials)
plot(hunch_predict("tracking.hunch", trials, params = fits))
}
}
