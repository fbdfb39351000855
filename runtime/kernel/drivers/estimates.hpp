// The tables of a model with `estimate`, fitted ahead of the rows that read them.
#pragma once

#include "runtime/kernel/drivers/row_estimates.hpp"
#include "runtime/kernel/drivers/subject_estimates.hpp"

namespace hunch::kernel::inline HUNCH_TARGET {

template <class Model>
concept HasEstimate = requires {
  Model::estimate;
};

/// Of a model without `estimate`. The functions that return a bool are false if memory runs out.
template <class Model, bool InDoubles, bool Drawn>
struct Estimates {
  static void close() {}
  static bool begin_subject(const Run& /*run*/) { return true; }
  static bool begin_sequence(const Run& /*run*/, long /*first_row*/) { return true; }
  static bool is_cut_short() { return false; }
  /// The fault at which the fitting stopped, if it belongs to this row.
  static const Fault* fault_on(long /*row*/) { return nullptr; }
};

template <HasEstimate Model, bool InDoubles, bool Drawn>
struct Estimates<Model, InDoubles, Drawn>
    : Either<Model::estimate.each_row, RowEstimates<Model, InDoubles, Drawn>, SubjectEstimates<Model, InDoubles>> {};

}  // namespace hunch::kernel::inline HUNCH_TARGET
