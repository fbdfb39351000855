\name{hunch_doctor}
\alias{hunch_doctor}
\title{Check the Installation}
\description{
Checks the installation, the cache and the C++ compiler, and builds a test model.
}
\usage{
hunch_doctor()
}
\value{
The printed lines, invisibly.
}
\examples{
\dontrun{
hunch_doctor()
}
}
