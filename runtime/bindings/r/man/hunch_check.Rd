\name{hunch_check}
\alias{hunch_check}
\title{Check Models}
\description{
Checks models, and prints their inputs, parameters, states and responses.
}
\usage{
hunch_check(models, ...)
}
\arguments{
  \item{models}{Files (\code{"file.hunch"} or \code{"file.hunch:a,b"}), or texts in the language. A text's name in the
    vector names its model.}
  \item{\dots}{Other options, written as in \code{\link{hunch}}, such as \code{report = "model.html"}.
    \code{hunch_help("check")} lists them all.}
}
\value{
The printed lines, invisibly.
}
\examples{
\dontrun{
hunch_check("input x : real  readout twice = 2 * x")
}
}
