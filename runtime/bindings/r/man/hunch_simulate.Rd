\name{hunch_simulate}
\alias{hunch_simulate}
\title{Simulate a Data Set}
\description{
Draws inputs and responses from one model.
}
\usage{
hunch_simulate(model, data = NULL, ...)
}
\arguments{
  \item{model}{One model: a file or a text.}
  \item{data}{The design, as a data frame or a file. Without it, give \code{rows}.}
  \item{\dots}{Other options, written as in \code{\link{hunch}}, such as \code{subjects = 20}, \code{rows = 200},
    \code{params = fits}, \code{seed = 2}. \code{hunch_help("simulate")} lists them all.}
}
\value{
A data frame that the other commands take as data.
}
\examples{
\dontrun{
hunch_examples("roving")
hunch_simulate("roving.hunch:second_order", subjects = 20, rows = 200)
}
}
