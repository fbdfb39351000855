\name{hunch_diff}
\alias{hunch_diff}
\title{How Two Models Differ}
\description{
Prints what two models declare differently.
}
\usage{
hunch_diff(first, second)
}
\arguments{
  \item{first, second}{One model each: a file or a text.}
}
\value{
The printed lines, invisibly.
}
\examples{
\dontrun{
hunch_examples("tracking")
hunch_diff("tracking.hunch:delta_rule", "tracking.hunch:change_point")
}
}
