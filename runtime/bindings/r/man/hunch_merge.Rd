\name{hunch_merge}
\alias{hunch_merge}
\title{Join Shards}
\description{
Joins the outputs of a job's shards into the output of the whole job.
}
\usage{
hunch_merge(parts, ...)
}
\arguments{
  \item{parts}{The shards' files.}
  \item{\dots}{Other options, written as in \code{\link{hunch}}, such as \code{save = "draws.csv"}.
    \code{hunch_help("merge")} lists them all.}
}
\value{
The whole job's table.
}
\examples{
\dontrun{
hunch_merge(Sys.glob("part-*.csv"))
}
}
