\name{hunch_cache}
\alias{hunch_cache}
\title{The Cache of Compiled Models}
\description{
Prints the cache's folder and size.
}
\usage{
hunch_cache(clear = FALSE)
}
\arguments{
  \item{clear}{Whether to empty it first.}
}
\value{
The printed lines, invisibly.
}
\examples{
\dontrun{
hunch_cache()
}
}
