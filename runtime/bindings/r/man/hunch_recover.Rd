\name{hunch_recover}
\alias{hunch_recover}
\alias{plot.hunch_recover}
\alias{plot.hunch_power}
\title{Recovery and Power}
\description{
Simulates from each model and refits them all. With \code{studies}, it samples whole studies of each size in
\code{subjects}. \code{plot} draws fitted against true parameters, or power against size.
}
\usage{
hunch_recover(models, data = NULL, ...)

\method{plot}{hunch_recover}(x, ...)

\method{plot}{hunch_power}(x, ...)
}
\arguments{
  \item{models}{Files (\code{"file.hunch"} or \code{"file.hunch:a,b"}), or texts in the language. A text's name in the
    vector names its model.}
  \item{data}{The design, as a data frame or a file. Without it, give \code{rows}.}
  \item{\dots}{Other options, written as in \code{\link{hunch}}, such as \code{subjects = 50}, \code{rows = 200},
    \code{studies = 100}, \code{effect = "rate:group=0.5"}. \code{hunch_help("recover")} lists them all. In
    \code{plot}, graphical parameters.}
  \item{x}{The result.}
}
\value{
A data frame of fits, with each true value as \code{NAME.true}. With \code{studies}, one of each parameter's bias,
coverage and power.
}
\examples{
\dontrun{
hunch_examples("tracking")
trials <- read.csv("data/tracking.csv")
plot(hunch_recover("tracking.hunch:delta_rule", trials, subjects = 50))
}
}
