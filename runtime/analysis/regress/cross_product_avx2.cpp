// Compiled with AVX2, and with Eigen's namespace renamed, so that the linker gives this code to no other caller.
#include "runtime/analysis/regress/cross_product_eigen.hpp"

namespace hunch {

void multiply_with_avx2(const CrossProduct& product) { multiply_in_eigen(product); }

}  // namespace hunch
