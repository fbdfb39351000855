\name{hunch_sample}
\alias{hunch_sample}
\alias{print.hunch_posterior}
\alias{summary.hunch_posterior}
\alias{plot.hunch_posterior}
\title{The Posterior of a Group}
\description{
Samples a hierarchical Bayesian model of a group, its effects and its subjects. The functions of the package
\pkg{posterior} take the result; with several models, choose one with \code{posterior::as_draws(x, model = NAME)}.
}
\usage{
hunch_sample(models, data, ...)

\method{print}{hunch_posterior}(x, digits = 3, rows = 60, ...)

\method{summary}{hunch_posterior}(object, ...)

\method{plot}{hunch_posterior}(x, parameters = NULL, ...)
}
\arguments{
  \item{models}{Files (\code{"file.hunch"} or \code{"file.hunch:a,b"}), or texts in the language. A text's name in the
    vector names its model.}
  \item{data}{A data frame with a row for each trial, a file's name, or a list of either.}
  \item{\dots}{Other options, written as in \code{\link{hunch}}, such as \code{effect = "group"}, \code{within =
    "session"}, \code{subject_table = people}, \code{prior = c(rate.sd = "normal(0, 0.5)")}.
    \code{hunch_help("sample")} lists them all. In \code{plot}, graphical parameters.}
  \item{x, object}{The result.}
  \item{digits, rows}{How much to print.}
  \item{parameters}{The rows of the table to draw; by default, all but the typical values.}
}
\value{
A list of \code{table}, with the group's means, sds and effects; \code{subjects}, with each subject's estimates and
leave-one-out score; and \code{draws}, a data frame, or a list of them by model.
}
\examples{
\dontrun{
hunch_examples("tracking")
trials <- read.csv("data/tracking.csv")
group <- hunch_sample("tracking.hunch:delta_rule", trials)
plot(group)
posterior::summarise_draws(group)
}
}
