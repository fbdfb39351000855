\name{hunch_examples}
\alias{hunch_examples}
\title{The Shipped Models}
\description{
Lists the shipped models, or copies some out with simulated data.
}
\usage{
hunch_examples(names = character(), output = NULL)
}
\arguments{
  \item{names}{Which to copy.}
  \item{output}{The folder to copy them to; by default, the current one.}
}
\value{
The printed lines, invisibly.
}
\examples{
\dontrun{
hunch_examples()
hunch_examples("tracking")
}
}
