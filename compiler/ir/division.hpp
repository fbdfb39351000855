// When generated code is cut into smaller functions and structs, for the C++ compiler's sake. Results do not depend on
// it.
#pragma once

namespace hunch {

struct Division {
  long undivided = 10'000;  ///< The nodes in the longest stage that is one function.
  long piece = 1000;        ///< The nodes in each function of a longer one.
  int entries = 100;        ///< Of a list, in one function.
  int members = 500;        ///< In one struct.
};

}  // namespace hunch
