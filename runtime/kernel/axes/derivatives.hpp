// Parameters that reach different cells of an array share a tangent in it, so that no cell holds derivatives that are
// known to be zero. These kernels move the tangents where that sharing begins, changes or ends. No value changes.
#pragma once

#include "runtime/kernel/axes/along.hpp"
#include "runtime/kernel/drivers/io.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::derivatives {

/// An array of parameters, in which the one tangent of each cell is its derivative by itself.
template <class T, auto... Axes>
HUNCH_INLINE auto parameter(const auto& io, int first) {
  return read_cells<Axes...>([&io, first](int n) HUNCH_INLINED {
    T x = io.param(first + n);
    if constexpr (has_dual<T>) x.tangents[0] = (first + n) / tangents_per_pass == io.pass() ? 1.0 : 0.0;
    return x;
  });
}

template <Bits From, Bits To>
struct Moving {
  template <int I>
  HUNCH_INLINE static auto at(const auto& x) {
    return tangent<parameter_in(From, slot_of<To, I>)>(x);
  }

  template <class X>
  HUNCH_INLINE auto operator()(const X& x) const {
    if constexpr (has_dual<X>) {
      return numeric::derive<Moving, Dual<PlainOf<X>, To>>(x.primal, x);
    } else {
      return x;
    }
  }
};

/// The tangents `From` become the tangents `To`, in their order.
template <Bits From, Bits To>
inline constexpr Cellwise<0, Moving<From, To>> moved{};

/// `Table` gives, for a cell and each of the tangents `From`, the tangent that it becomes; or -1.
template <Bits From, const auto& Table>
struct Routing {
  static constexpr int columns = __builtin_popcountll(From);

  static constexpr Bits targets_of(int first, int step) {
    Bits found = 0;
    for (int i = first; i < Table.array.size; i += step) {
      if (Table.array.cells[i] >= 0) found |= Bits{1} << static_cast<int>(Table.array.cells[i]);
    }
    return found;
  }
  static constexpr Bits to = targets_of(0, 1);
  template <int Column>
  static constexpr Bits targets = targets_of(Column, columns);

  template <int I, int Column = 0, class X>
  HUNCH_INLINE static auto at([[maybe_unused]] const X& x, [[maybe_unused]] const auto& target) {
    if constexpr (Column == columns) {
      return -0.0;
    } else if constexpr (!has_tangent<targets<Column>, I>) {
      return at<I, Column + 1>(x, target);
    } else if constexpr (targets<Column> == Bits{1} << I) {
      return tangent<parameter_in(From, Column)>(x) + at<I, Column + 1>(x, target);
    } else {
      return select(target[Column] == I, tangent<parameter_in(From, Column)>(x), 0.0) + at<I, Column + 1>(x, target);
    }
  }

  template <class X>
  HUNCH_INLINE auto operator()(const X& x, [[maybe_unused]] const auto&... levels) const {
    if constexpr (has_dual<X>) {
      decltype(0.0 + Table.array(levels..., 0)) target[columns];
      HUNCH_UNROLL for (int column = 0; column < columns; ++column) target[column] = Table.array(levels..., column);
      return numeric::derive<Routing, Dual<PlainOf<X>, to>>(x.primal, x, target);
    } else {
      return x;
    }
  }

  /// Adds each of a cell's tangents to the one that it becomes.
  template <class T, int... Columns>
  HUNCH_INLINE static void scatter(Dual<T, to>& total, const auto& x, Numbering<Columns...> /*columns*/,
                                   auto... levels) {
    const auto add = [&](int slot, const T& slope) HUNCH_INLINED {
      if (is_full || slot >= 0) total.tangents[slot] = total.tangents[slot] + slope;
    };
    (add(slots.cells[decltype(Table.array)::Shape::offset(0, levels..., Columns)],
         tangent<parameter_in(From, Columns)>(x)),
     ...);
  }

 private:
  /// The table, with where each tangent is stored.
  static constexpr auto slots = [] {
    Array<signed char, Table.array.size> found{};
    for (int i = 0; i < Table.array.size; ++i) {
      const int target = static_cast<int>(Table.array.cells[i]);
      found.cells[i] = static_cast<signed char>(target < 0 ? -1 : __builtin_popcountll(to & ((Bits{1} << target) - 1)));
    }
    return found;
  }();
  static constexpr bool is_full = [] {
    bool full = true;
    for (const double target : Table.array.cells) full = full && target >= 0;
    return full;
  }();
};

template <class Kernel, class X, class... Levels>
struct Routed : Mapped<Kernel, X, Levels...> {
  /// In a sum, a cell touches only the tangents that it has.
  template <class Total>
  HUNCH_INLINE void add_to(Total& total, const auto& at) const {
    const auto next = plus_cell(value(total), this->X::operand, at);
    if constexpr (has_dual<Total>) {
      using Routing = typename Kernel::Formula;
      total.primal = next.primal;
      Routing::scatter(total, next, FirstNumbers<Routing::columns>{}, this->Levels::operand[at]...);
    } else {
      total = next;
    }
  }
};

/// The tangents `From` go where `Table` says for the cell at some levels.
template <Bits From, const auto& Table, class... Es>
HUNCH_INLINE auto routed(const Es&... operands) {
  if constexpr ((Indexed<Es> || ...)) {
    return Applied<Routed, Cellwise<0, Routing<From, Table>>, Es...>{{{{operands}}...}};
  } else {
    return Routing<From, Table>{}(operands...);
  }
}

}  // namespace hunch::kernel::inline HUNCH_TARGET::derivatives
