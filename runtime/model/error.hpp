// The two ways in which a user can be at fault. Any other exception is a bug in hunch, or the machine's failure.
#pragma once

#include <stdexcept>

namespace hunch {

/// A fault in a model or the data: exit status 1. The text is the whole message: where, what and how to mend it.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A wrong call: exit status 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace hunch
