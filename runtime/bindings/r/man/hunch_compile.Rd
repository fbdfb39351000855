\name{hunch_compile}
\alias{hunch_compile}
\title{Write a Model's C++}
\description{
Writes each model's C++, and can build stand-alone fitters.
}
\usage{
hunch_compile(models, output = ".", ...)
}
\arguments{
  \item{models}{Files (\code{"file.hunch"} or \code{"file.hunch:a,b"}), or texts in the language. A text's name in the
    vector names its model.}
  \item{output}{The folder to write in.}
  \item{\dots}{Other options, written as in \code{\link{hunch}}, such as \code{exe = TRUE}.
    \code{hunch_help("compile")} lists them all.}
}
\value{
The printed lines, invisibly.
}
\examples{
\dontrun{
hunch_examples("tracking")
hunch_compile("tracking.hunch", "cpp")
}
}
