#include "runtime/analysis/regress/cross_product.hpp"

#include "runtime/analysis/regress/cross_product_eigen.hpp"
#include "runtime/model/cpu.hpp"

namespace hunch {

void multiply(const CrossProduct& product) {
#ifdef HUNCH_AVX2_PRODUCT
  static const bool has_avx2 = has_cpu_features("avx2");
  if (has_avx2) return multiply_with_avx2(product);
#endif
  multiply_in_eigen(product);
}

}  // namespace hunch
