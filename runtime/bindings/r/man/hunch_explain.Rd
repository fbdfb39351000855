\name{hunch_explain}
\alias{hunch_explain}
\title{Explain an Error}
\description{
Explains an error's code, with an example and its fix.
}
\usage{
hunch_explain(code = character())
}
\arguments{
  \item{code}{As a message gives it. Without one, the codes are listed.}
}
\value{
The printed lines, invisibly.
}
\examples{
\dontrun{
hunch_explain("unknown-name")
}
}
