// What a generated program is written in.
//
// A program is a struct with a function for each stage. It has no loop over rows: a driver owns those, and is the `io`
// through which the program reads the row and gives its results. Several runs share each instruction, one in each lane,
// and a value's type says whether the lanes may differ in it:
//
//              in no lane   if their data does   in any case   with derivatives
//     number   Const        Data                 Real          Tracked<the parameters that reach it>
//     level    int          DataLevel            Level
//     flag     bool         DataFlag             Flag
#pragma once

#include "runtime/kernel/interface.hpp"
#include "runtime/kernel/numbers.hpp"

namespace hunch::kernel::inline HUNCH_TARGET {

/// The types of one build of a program, with `Width` lanes of the given kind.
template <Purpose ItsPurpose, Lanes ItsLanes, int Width>
struct Build {
  static constexpr Purpose purpose = ItsPurpose;
  static constexpr int width = Width;
  static constexpr bool can_underflow = ItsLanes != Lanes::wide;
  static constexpr int data_width = ItsLanes == Lanes::subjects ? Width : 1;
  /// For a program that computes some sums for several rows at once.
  static constexpr int block_rows = Width == 1 ? 1 : native_width == 8 ? 4 : 3;

  using Const = Either<can_underflow, double, Wide>;
  using Real = Either<can_underflow, Doubles<Width>, Wide>;
  using Data = Either<data_width == 1, Const, Real>;
  template <Bits Tangents>
  using Tracked = Either<purpose == Purpose::gradient, Dual<Real, Tangents>, Real>;
  using Level = Either<Width == 1, int, Pack<Width>>;
  using DataLevel = Either<data_width == 1, int, Level>;
  using Flag = Flags<Width>;
  using DataFlag = Flags<data_width>;
};

template <Purpose ItsPurpose>
struct Wants {
  constexpr bool operator()(Purposes purposes) const { return (purposes & only(ItsPurpose)) != 0; }
};

/// Brings a Build's types into a program, and `wants`, which tells whether its purpose is among some.
#define HUNCH_NUMBERS(SETUP)                                  \
  using Const = typename SETUP::Const;                        \
  using Data = typename SETUP::Data;                          \
  using Real = typename SETUP::Real;                          \
  using DataLevel = typename SETUP::DataLevel;                \
  using Level = typename SETUP::Level;                        \
  using DataFlag = typename SETUP::DataFlag;                  \
  using Flag = typename SETUP::Flag;                          \
  template <Bits Tangents>                                    \
  using Tracked = typename SETUP::template Tracked<Tangents>; \
  static constexpr Wants<SETUP::purpose> wants {}

/// A flag that this purpose lacks is no reason to do anything.
struct Unused {
  friend constexpr bool any(Unused /*flag*/) { return false; }
  friend constexpr bool all(Unused /*flag*/) { return true; }
};

/// Storage that only some purposes need.
template <bool Wanted, class T>
using Only = Either<Wanted, T, Unused>;

/// A program has these four, or its own in their place.
struct Carried {};  ///< All that one row leaves for the next. The program has one, called `past`.
struct RowData {};  ///< What a row's data alone gives. It is kept while only the parameters change.
struct Tape {};     ///< What a row leaves for the stages that come back to it.
struct Later {};    ///< What an estimator's backward stage hands to the row before.

/// What a program has unless it says otherwise. All of a program's memory starts as zeros.
template <class Setup>
struct Program {
  using Score = typename Setup::Real;
  static constexpr Episodes episodes = Episodes::ignored;
  static constexpr bool sweeps = false;             ///< Whether it has a backward stage.
  static constexpr bool reads_after_sweep = false;  ///< Whether its results wait for that.
  static constexpr bool reverses = false;           ///< Whether it writes the gradient itself, in reverse mode.
  static constexpr bool goes_back = false;          ///< Whether that takes the rows again, from the last to the first.
  static constexpr int block_rows = 0;
  using Carried = kernel::Carried;
  using RowData = kernel::RowData;
  using Tape = kernel::Tape;
  using Later = kernel::Later;
  Carried past;

  void set_constants(auto& /*io*/) {}
  void prepare(auto& /*io*/) {}
  void read_row(auto& /*io*/, auto& /*data*/, auto&... /*past*/) {}
  void begin_episode(auto& /*io*/) {}
  void row(auto& /*io*/, const auto& /*data*/, auto& /*tape*/, auto&... /*past*/) {}
  void backward(auto& /*io*/, const auto& /*data*/, auto& /*tape*/, auto&... /*later*/) {}
  void after_sweep(auto& /*io*/, const auto& /*data*/, const auto& /*tape*/) {}
  void reverse_end(auto& /*io*/, const auto& /*data*/, auto& /*tape*/) {}
  void reverse_sweep(auto& /*io*/, const auto& /*data*/, auto& /*tape*/) {}
  void reverse_row(auto& /*io*/, const auto& /*data*/, auto& /*tape*/) {}
  void conclude(auto& /*io*/) {}
};

struct Sizes {
  int columns, params, responses, readouts, states;
};

/// In numbers for one run: the arrays that each row works on, and all that it holds.
struct Footprint {
  long busy, held;
};

/// Two registers' worth of lanes hide each other's latency, until their arrays crowd the registers and the cache.
/// Subjects come in crowds, so short registers take more of them: four, for a few numbers that each wait for the last
/// row's. But their lines take longer to print than to compute, and there one register makes the quickest build.
constexpr int width_for(Footprint footprint, Lanes lanes = Lanes::points, Purpose purpose = Purpose::loglik) {
  constexpr long few = 96;
  constexpr long too_many = 1L << 17;
  if (footprint.held > too_many) return 1;
  if (lanes == Lanes::subjects && purpose == Purpose::readouts) return native_width;
  const bool is_crowd = lanes == Lanes::subjects && native_width < 8;
  if (is_crowd && footprint.busy == 0 && footprint.held <= few / 2) return 4 * native_width;
  return footprint.busy > (is_crowd ? 2 * few : few) ? native_width : 2 * native_width;
}

/// Bit n % 64 of a Tracked type is the nth parameter; a model with more takes one pass for each 64.
inline constexpr int tangents_per_pass = 64;

/// A parameter, whose derivative by itself is 1.
template <class T, class Io>
T variable(const Io& io, int param) {
  T x = io.param(param);
  if constexpr (has_dual<T>) {
    const Bits bit = Bits{1} << (param % tangents_per_pass);
    if (param / tangents_per_pass == io.pass() && (tangents_of<T> & bit) != 0) {
      x.tangents[__builtin_popcountll(tangents_of<T> & (bit - 1))] = 1.0;
    }
  }
  return x;
}

}  // namespace hunch::kernel::inline HUNCH_TARGET
