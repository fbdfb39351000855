\name{hunch_regress}
\alias{hunch_regress}
\title{Readouts as Regressors of Signals}
\description{
Weighs each readout as a regressor of many signals, such as single-trial EEG.
}
\usage{
hunch_regress(models, data, ...)
}
\arguments{
  \item{models}{Files (\code{"file.hunch"} or \code{"file.hunch:a,b"}), or texts in the language. A text's name in the
    vector names its model.}
  \item{data}{A data frame with a row for each trial, a file's name, or a list of either.}
  \item{\dots}{Other options, written as in \code{\link{hunch}}, such as \code{signals = "Fz:Oz"}, \code{readout =
    "surprise"}, \code{group = TRUE}. \code{hunch_help("regress")} lists them all.}
}
\value{
A data frame of the evidence, by model, subject, readout and signal.
}
\examples{
\dontrun{
hunch_regress("model.hunch", trials, signals = "Fz:Oz")
}
}
