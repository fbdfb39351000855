// The one large matrix product of `regress`, in the widest instructions that the processor has.
#pragma once

namespace hunch {

/// result = leftᵀ right. All are stored column after column, and `left` and `right` have `rows` rows.
struct CrossProduct {
  const double* left;
  const double* right;
  double* result;
  long rows, left_columns, right_columns;
};

void multiply(const CrossProduct& product);
/// Only for x86-64 processors with AVX2 and FMA.
void multiply_with_avx2(const CrossProduct& product);

}  // namespace hunch
