// Arrays over named axes.
#pragma once

#include "runtime/kernel/axes/operators.hpp"

namespace hunch::kernel::inline HUNCH_TARGET {

template <class Source, class... Levels>
struct LookUp : Levels... {
  HUNCH_CELLWISE_TRAITS(0, Levels);
  const Source& source;

  HUNCH_INLINE decltype(auto) operator[](const auto& at) const { return source(this->Levels::operand[at]...); }
};

/// The cell of an expression, or a single number itself.
template <class E>
HUNCH_INLINE decltype(auto) cell_of(const E& operand, [[maybe_unused]] const auto& at) {
  if constexpr (Indexed<E>) {
    return operand[at];
  } else {
    return (operand);
  }
}

template <class E, class... Es>
struct LastOf : LastOf<Es...> {};
template <class E>
struct LastOf<E> {
  using Type = E;
};
template <class... Es>
using Last = typename LastOf<Es...>::Type;

template <class E, int Size>
inline constexpr bool is_axis = false;
template <int Id, int Size>
inline constexpr bool is_axis<Axis<Id, Size>, Size> = true;

/// Cells that are only read, such as a list of constants.
template <class T, auto... Axes>
struct Cells {
  using IsIndexed = void;
  using Cell = T;
  using Shape = Grid<Axes...>;
  using Storage = Array<T, Axes.size...>;
  static constexpr int cost = 0;
  static constexpr int span = 1;
  template <int... Ids>
  static constexpr bool within = (decltype(Axes)::template within<Ids...> && ...);

  Storage array;

  HUNCH_INLINE const T& operator[](const auto& at) const {
    return array.cells[(0 + ... + (Shape::template step<Axes> * HUNCH_LEVEL(at, Axes)))];
  }

  /// Takes a level for each of its axes, in order. That may be a number, or an expression such as another axis.
  template <class... Levels>
  HUNCH_INLINE decltype(auto) operator()(const Levels&... levels) const {
    if constexpr (names_a_row_for_each_lane<Levels...>()) {
      return row_of_each_lane<most(width_of<Levels>...), Last<Levels...>{}>(levels...);
    } else if constexpr ((Indexed<Levels> || ...)) {
      return Applied<LookUp, Storage, Levels...>{{{levels}}..., array};
    } else {
      return array(levels...);
    }
  }

 private:
  /// Whether all lanes share the cells, and each wants a whole row of its own, which fills some registers.
  template <class... Levels>
  static constexpr bool names_a_row_for_each_lane() {
    if constexpr (Storage::has_whole_registers && (Indexed<Levels> + ...) == 1) {
      return is_axis<Last<Levels...>, Shape::columns> && most(width_of<Levels>...) >= native_width;
    }
    return false;
  }

  template <int Width, auto A>
  HUNCH_INLINE auto row_of_each_lane(const auto&... levels) const {
    Cells<Pack<Width>, A> rows;
    HUNCH_UNROLL for (int group = 0; group < Width; group += native_width) {
      HUNCH_UNROLL for (int first = 0; first < A.size; first += native_width) {
        const Point<Anywhere, A.id> at{{}, {first}};
        Square square;
        HUNCH_UNROLL for (int i = 0; i < native_width; ++i) {
          square[i] = Pack<native_width>::load(array.cells + Storage::Shape::offset(group + i, cell_of(levels, at)...));
        }
        transpose(square);
        HUNCH_UNROLL for (int i = 0; i < native_width; ++i) register_at(rows.array.cells[first + i], group) = square[i];
      }
    }
    return rows;
  }
};

/// The cells of some axes, in their order.
template <auto... Axes>
constexpr Cells<double, Axes...> constants(const Array<double, Axes.size...>& numbers) {
  return {numbers};
}

/// Whether an expression is a costly function of one operand.
template <class E>
inline constexpr bool is_costly_function = false;
template <class Kernel, class Argument>
inline constexpr bool is_costly_function<Mapped<Kernel, Argument>> = Kernel::cost >= 20;

/// A statement with this much work is a function of its own, which all statements of its shape share.
inline constexpr long work_worth_a_call = 200;

template <class T, auto... Axes>
struct Over : Cells<T, Axes...> {
  using Shape = Grid<Axes...>;

  /// Cell by cell, since a compiler that clears the whole array calls memset, and then keeps it out of the registers.
  HUNCH_INLINE Over() { *this = T{}; }
  HUNCH_INLINE Over(const Over& other) { *this = other; }
  template <class E>
  HUNCH_INLINE Over(const E& expression) {
    *this = expression;
  }

  // NOLINTBEGIN(misc-unconventional-assign-operator,bugprone-unhandled-self-assignment)
  HUNCH_INLINE void operator=(const Over& other) { *this = static_cast<const Cells<T, Axes...>&>(other); }

  /// The expression may read this array, but only the cell that it is computing.
  template <class E>
  HUNCH_INLINE void operator=(const E& expression) {
    if constexpr (!requires { E::span; } && !Indexed<E>) {
      HUNCH_EACH(Shape, 1, numbers_in<T>, const_cast<T&>((*this)[at]) = expression)
    } else if constexpr (requires { expression.assign_to(*this); }) {
      expression.assign_to(*this);
    } else if constexpr (is_costly_function<E> && kind_of<T> == kind::real && Shape::cells >= 32) {
      apply_in_lanes(expression);
    } else if constexpr (1L * Shape::cells * work<E> >= work_worth_a_call) {
      assign_apart(expression);
    } else {
      HUNCH_EACH(Shape, E::span, work<E>, const_cast<T&>((*this)[at]) = expression[at])
    }
  }
  // NOLINTEND(misc-unconventional-assign-operator,bugprone-unhandled-self-assignment)

  HUNCH_INLINE T& cell(const auto& at) { return const_cast<T&>((*this)[at]); }

 private:
  template <class E>
  static constexpr long work = 1L * most(E::cost) * numbers_in<T>;

  template <class E>
  [[gnu::noinline]] void assign_apart(const E& expression) {
    if constexpr (requires { requires E::terms == E::span&& tile > 1; }) {
      sum_in_tiles(expression);
    } else {
      HUNCH_EACH(Shape, E::span, work<E>, const_cast<T&>((*this)[at]) = expression[at])
    }
  }

  /// As many neighbouring cells as the registers hold, and as divide a row.
  static constexpr int tile = [] {
    constexpr int spare_registers = 12;
    constexpr int registers = numbers_in<T> * (width_of < T >> native_width ? width_of<T> / native_width : 1);
    int count = is_wide<T> ? 1 : most(spare_registers / registers);
    while (Shape::columns % count != 0) --count;
    return count;
  }();

  /// A tile's sums do not wait for each other, and share what they load. Each adds its terms in the usual order.
  template <class E>
  HUNCH_INLINE void sum_in_tiles(const E& sum) {
    for (int first = 0; first < Shape::cells; first += tile) {
      const int plane = first / Shape::columns / Shape::rows, row = first / Shape::columns % Shape::rows;
      const int column = first % Shape::columns;
      decltype(sum[Shape::point(Anywhere{}, 0, 0, 0)]) totals[tile];
      HUNCH_UNROLL for (int n = 0; n < tile; ++n) totals[n] = -0.0;
      for (int i = 0; i < E::terms; ++i) {
        HUNCH_UNROLL for (int n = 0; n < tile; ++n) {
          sum.add_term(totals[n], Shape::point(Anywhere{}, plane, row, column + n), i);
        }
      }
      HUNCH_UNROLL for (int n = 0; n < tile; ++n) this->array.cells[first + n] = totals[n];
    }
  }

  /// A lone run has its lanes free, so its cells go through the function a register at a time. The bits are the same.
  template <class Kernel, class Argument>
  void apply_in_lanes(const Mapped<Kernel, Argument>& expression) {
    *this = expression.operand;
    double* const cells = this->array.cells;
    int done = 0;
    for (; done + native_width <= Shape::cells; done += native_width) {
      typename Kernel::Formula{}(Pack<native_width>::load(cells + done)).store(cells + done);
    }
    for (; done < Shape::cells; ++done) cells[done] = typename Kernel::Formula{}(cells[done]);
  }
};

/// A kernel that makes a whole array at once, and so can only be assigned.
template <class Fill>
struct Whole {
  using IsIndexed = void;
  Fill fill;

  HUNCH_INLINE void assign_to(auto& array) const { fill(array); }
};

template <class Fill>
HUNCH_INLINE Whole<Fill> whole(const Fill& fill) {
  return {fill};
}

template <auto A, class Outer>
HUNCH_INLINE Point<Outer, A.id> moved(const Outer& at, int level) {
  return {at, {level}};
}

/// A Grid without one of its axes.
template <auto A, class Array>
struct Across;
template <auto A, class T, auto... Axes>
struct Across<A, Over<T, Axes...>> {
  using Shape = Grid<Axis<Axes.id == A.id ? -2 : Axes.id, Axes.id == A.id ? 1 : Axes.size>{}...>;
};

/// Sets the levels of A from `first` on, one to each entry.
template <auto A, class Array, class... Es>
HUNCH_INLINE void set_entries(Array& array, int first, const Es&... entries) {
  using Rest = typename Across<A, Array>::Shape;
  HUNCH_EACH(Rest, sizeof...(Es), sizeof...(Es) * numbers_in<typename Array::Cell>, {
    int level = first;
    ((array.cell(moved<A>(at, level)) = cell_of(entries, moved<A>(at, level)), ++level), ...);
  })
}

/// An array with one entry for each level of A.
template <auto A>
HUNCH_INLINE auto entries(const auto&... entry) {
  return whole([&](auto& array) HUNCH_INLINED { set_entries<A>(array, 0, entry...); });
}

}  // namespace hunch::kernel::inline HUNCH_TARGET
