\name{hunch_recover}
\alias{hunch_recover}
\alias{plot.hunch_recover}
\title{Parameter and Model Recovery}
\description{
Simulates from each model and refits them all. \code{plot} draws fitted against true parameters.
}
\usage{
hunch_recover(models, data = NULL, ...)

\method{plot}{hunch_recover}(x, ...)
}
\arguments{
  \item{models}{Files (\code{"file.hunch"} or \code{"file.hunch:a,b"}), or texts in the language. A text's name in the
    vector names its model.}
  \item{data}{The design, as a data frame or a file. Without it, give \code{rows}.}
  \item{\dots}{Other options, written as in \code{\link{hunch}}, such as \code{subjects = 50}, \code{rows = 200}.
    \code{hunch_help("recover")} lists them all. In \code{plot}, graphical parameters.}
  \item{x}{The result.}
}
\value{
A data frame of fits, with each true value as \code{NAME.true}.
}
\examples{
\dontrun{
hunch_examples("tracking")
plot(hunch_recover("tracking.hunch:delta_rule", subjects = 50, rows = 200))
}
}
