\name{hunch_export}
\alias{hunch_export}
\title{Regressors for fMRI}
\description{
Writes readouts as regressors, in the files of BIDS, FSL or SPM.
}
\usage{
hunch_export(model, data, output, ...)
}
\arguments{
  \item{model}{One model: a file or a text.}
  \item{data}{A data frame with a row for each trial, a file's name, or a list of either.}
  \item{output}{The folder to write in.}
  \item{\dots}{Other options, written as in \code{\link{hunch}}, such as \code{params = fits}, \code{readout =
    "surprise"}, \code{onset = "outcome_onset"}, \code{as = "fsl"}. \code{hunch_help("export")} lists them all.}
}
\value{
\code{output}, invisibly.
}
\examples{
\dontrun{
hunch_export("model.hunch", trials, "regressors", params = fits, as = "fsl")
}
}
