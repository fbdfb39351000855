// The numbers that generated code computes with: double, Pack (lanes), Wide (unlimited range), Dual (derivatives) and
// Arrays of them. They mix freely. On one CPU target a lane gets the same bits at every width, provided that the code
// is built with -ffp-contract=off. No standard header is included, because it would slow every model's build.
#pragma once

#include "runtime/kernel/numbers/array.hpp"
#include "runtime/kernel/numbers/functions.hpp"
