\name{hunch_help}
\alias{hunch_help}
\title{A Command's Options}
\description{
Prints all the options of a command, as the command line spells them.
}
\usage{
hunch_help(command = character())
}
\arguments{
  \item{command}{Its name. Without one, the commands are listed.}
}
\value{
The printed lines, invisibly.
}
\examples{
\dontrun{
hunch_help("sample")
}
}
