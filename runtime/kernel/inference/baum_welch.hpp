// The two steps of Baum-Welch, for a pack of lanes that are prefixes of one sequence or else whole sequences.
#pragma once

#include "runtime/kernel/drivers/buffer.hpp"
#include "runtime/kernel/drivers/columns.hpp"
#include "runtime/kernel/drivers/log_likelihood.hpp"
#include "runtime/kernel/drivers/results.hpp"

namespace hunch::kernel::inline HUNCH_TARGET {

struct TableShape {
  int rows, targets;
};

struct Estimate {
  bool each_row;
  bool episodes;
  double tolerance;
  int iterations;
  double pseudocount;
  int joint_states;
  Footprint footprint;
};

/// A small filter spends its time waiting for the last row, so it takes twice the usual lanes.
constexpr int estimator_width(Footprint footprint) {
  constexpr long tiny = 64;
  return width_for(footprint) * (footprint.busy <= tiny ? 2 : 1);
}

/// Made of zeroed memory, and never constructed.
template <class Model, bool InDoubles, int Width>
struct BaumWelch {
  static constexpr Estimate options = Model::estimate;
  static constexpr int width = Width;
  /// The first row of each group rescales the joint.
  static constexpr int group_rows = InDoubles ? 16 : 1;
  static constexpr int cells = [] {
    int count = 0;
    for (const TableShape shape : Model::tables) count += shape.rows * shape.targets;
    return count;
  }();

  using Setup = Build<Purpose::loglik,
                      !InDoubles         ? Lanes::wide
                      : options.each_row ? Lanes::points
                                         : Lanes::subjects,
                      width>;
  using Estimating = typename Model::template Estimating<Setup>;
  using Const = typename Setup::Const;
  using Real = typename Setup::Real;
  using Flag = typename Setup::Flag;
  using DataFlag = typename Setup::DataFlag;
  /// Prefixes have tables of their own; a subject's sequences share theirs.
  using Entry = Either<options.each_row, Real, Const>;

  /// A copy, if the registers might hold it: each row waits for it, and a member would go through memory.
  template <class T>
  using AtHand = Either<sizeof(T) <= 32 * native_width * sizeof(double), T, T&>;

  struct Frame {
    typename Estimating::RowData data;
    [[no_unique_address]] Only<options.episodes, DataFlag> starts_episode;
    [[no_unique_address]] Only<options.episodes, DataFlag> ends_episode;
  };

  /// The rows that fill the lanes. A spare lane has none.
  struct Stretches {
    long first[width];
    long rows[width];

    [[nodiscard]] long longest() const {
      long most = 0;
      for (const long count : rows) most = count > most ? count : most;
      return most;
    }
  };

  struct Io {
    BaumWelch& owner;
    const Stretches* stretches = nullptr;
    Doubles<width> last_row = 0.0;
    long row = 0;
    long last_of_all = 0;
    const Frame* frame = nullptr;
    LogLikelihood<Real> score;

    HUNCH_INLINE bool starts_sequence() const { return row == 0; }
    HUNCH_INLINE bool starts_sweep() const { return row == last_of_all; }
    HUNCH_INLINE DataFlag starts_episode() const { return frame->starts_episode; }
    HUNCH_INLINE Flag live() const { return static_cast<double>(row) <= last_row; }
    HUNCH_INLINE Flag ends_prefix() const { return static_cast<double>(row) == last_row; }
    HUNCH_INLINE double time() const { return static_cast<double>(row + 1); }
    HUNCH_INLINE static bool rescales() { return true; }

    HUNCH_INLINE Flag ends_episode() const {
      if constexpr (options.episodes) {
        return ends_prefix() || frame->ends_episode;
      } else {
        return ends_prefix();
      }
    }

    bool has_column(int column) const { return owner.series->columns[column] != nullptr; }

    typename Setup::Data read(int column) const {
      typename Setup::Data lanes = not_a_number;
      HUNCH_UNROLL for (int i = 0; i < Setup::data_width; ++i) {
        const bool has_row = row < stretches->rows[i];
        set_lane(lanes, i, has_row ? cell_of(*owner.series, column, stretches->first[i] + row) : not_a_number);
      }
      return lanes;
    }

    double param(int index) const {
      owner.reads_param[index] = true;
      return owner.params[index];
    }

    HUNCH_INLINE const Entry& table(int cell) const { return owner.tables[cell]; }
    HUNCH_INLINE void declare(int cell, const Const& entry) const { owner.declared[cell] = entry; }
    HUNCH_INLINE void count(int cell, const Real& uses) const { owner.counts[cell] += uses; }
    HUNCH_INLINE void keep_joint(int cell, const Real& mass) const {
      owner.joint[cell] = select(ends_prefix(), mass, owner.joint[cell]);
    }

    HUNCH_INLINE void note_seen(const DataFlag& seen) const {
      if (owner.first_seen < 0 && any(seen)) owner.first_seen = row;
    }

    template <class T = double>
    HUNCH_INLINE void fail(int site, const Flag& bad, const T& quoted = 0.0) const {
      owner.fail(site, row, bad && live(), as_quoted<width>(quoted));
    }
  };

  /// For most rows: nothing starts or ends on them, and they leave rescaling and its check to a later row. The joint's
  /// total only falls, so that check still finds any underflow.
  struct QuietIo {
    Io& io;
    Flag alive;
    LogLikelihood<Real>& score = io.score;

    HUNCH_INLINE static bool starts_sequence() { return false; }
    HUNCH_INLINE static bool starts_sweep() { return false; }
    HUNCH_INLINE static bool starts_episode() { return false; }
    HUNCH_INLINE static bool ends_episode() { return false; }
    HUNCH_INLINE static bool ends_prefix() { return false; }
    HUNCH_INLINE static bool rescales() { return false; }
    HUNCH_INLINE static void keep_joint(int /*cell*/, const Real& /*mass*/) {}
    HUNCH_INLINE Flag live() const { return alive; }
    HUNCH_INLINE double time() const { return io.time(); }
    HUNCH_INLINE bool has_column(int column) const { return io.has_column(column); }
    HUNCH_INLINE void fail(const auto&... fault) const { io.fail(fault...); }
  };

  /// Takes up a run. True if its tables are those of the last: a fit changes only parameters that they do not read.
  bool repeats(const Run& run) {
    bool same = identity != 0 && identity == run.series->identity;
    identity = run.series->identity;
    for (int i = 0; i < Model::sizes.params; ++i) {
      same = same && (!reads_param[i] || to_bits(params[i]) == to_bits(run.params[i]));
      params[i] = run.params[i];
    }
    return same;
  }

  void begin(const Series& rows) {
    series = &rows;
    Io io{*this};
    program.set_constants(io);
  }

  /// Computes what depends on the data alone, once for all iterations.
  void read_rows(const Stretches& stretches, Frame* frames) {
    Io io{*this, &stretches, -1.0};
    for (const long rows = stretches.longest(); io.row < rows; ++io.row) {
      Frame& frame = frames[io.row];
      if constexpr (options.episodes) {
        for (int i = 0; i < Setup::data_width; ++i) {
          const unsigned marks = io.row < stretches.rows[i] ? series->marks[stretches.first[i] + io.row] : 0;
          set_lane(frame.starts_episode, i, io.row == 0 || (marks & mark::starts_episode) != 0);
          set_lane(frame.ends_episode, i, (marks & mark::ends_episode) != 0);
        }
      }
      io.frame = &frame;
      program.read_row(io, frame.data, room_for_past);
    }
  }

  /// Takes up the current tables, with no counts and no faults.
  void begin_iteration() {
    Io io{*this};
    program.prepare(io);
    for (Real& count : counts) count = 0.0;
    for (Fault& fault : faults) fault = {};
  }

  /// Adds each lane's expected counts to `counts`, and gives its log likelihood.
  Real expect(const Stretches& stretches, const Frame* frames) {
    Io io{*this, &stretches};
    for (int i = 0; i < width; ++i) set_lane(io.last_row, i, static_cast<double>(stretches.rows[i] - 1));
    io.last_of_all = stretches.longest() - 1;
    const long count = list_eventful_rows(stretches, frames);
    typename Estimating::Tape* const kept = tape.cells;
    AtHand<typename Estimating::Carried> past = room_for_past;
    for (long i = 0; i < count; ++i) {
      io.row = eventful[i];
      io.frame = &frames[io.row];
      program.row(io, io.frame->data, kept[io.row], past);
      if constexpr (InDoubles) {
        const long end = eventful[i + 1];
        ++io.row;
        for (QuietIo quiet{io, io.live()}; io.row < end; ++io.row)
          program.row(quiet, frames[io.row].data, kept[io.row], past);
      }
    }
    AtHand<typename Estimating::Later> later = room_for_later;
    for (long i = count - 1; i >= 0; --i) {
      if constexpr (InDoubles) {
        const long first = eventful[i];
        io.row = eventful[i + 1] - 1;
        for (QuietIo quiet{io, io.live()}; io.row > first; --io.row)
          program.backward(quiet, frames[io.row].data, kept[io.row], later);
      }
      io.row = eventful[i];
      io.frame = &frames[io.row];
      program.backward(io, io.frame->data, kept[io.row], later);
    }
    program.conclude(io);
    return io.score.total();
  }

  /// Fills `eventful` with the rows that are not quiet, and then the number of rows. Gives how many there are.
  long list_eventful_rows(const Stretches& stretches, [[maybe_unused]] const Frame* frames) {
    const long rows = stretches.longest();
    const long groups = (rows + group_rows - 1) / group_rows;
    for (long group = 0; group < groups; ++group) events[group] = 1;
    const auto note = [&](unsigned long long row) { events[row / group_rows] |= 1U << row % group_rows; };
    for (const long length : stretches.rows) note(length > 0 ? length - 1 : 0);
    if constexpr (options.episodes) {
      for (long row = 0; row < rows; ++row) {
        if (any(frames[row].starts_episode || frames[row].ends_episode)) note(row);
      }
    }
    long count = 0;
    for (long group = 0; group < groups; ++group) {
      for (unsigned left = events[group]; left != 0; left &= left - 1)
        eventful[count++] = group * group_rows + __builtin_ctz(left);
    }
    eventful[count] = rows;
    return count;
  }

  /// Makes room for stretches of so many rows. False if there is none.
  [[nodiscard]] bool reserve(long rows) {
    return tape.reserve(rows) && eventful.reserve(rows + 1) && events.reserve(rows / group_rows + 1);
  }

  void close() {
    tape.clear();
    eventful.clear();
    events.clear();
  }

  /// What the pseudocounts add to the objective.
  [[nodiscard]] Entry log_prior() const {
    Entry sum = 0.0;
    for (int cell = 0; cell < cells && options.pseudocount > 0; ++cell) {
      if (declared[cell] > 0.0) sum += log(tables[cell]);
    }
    return options.pseudocount * sum;
  }

  /// Sets the tables from expected counts.
  void maximise(const Entry* uses) {
    int first = 0;
    const auto weight = [&](int cell) { return declared[cell] > 0.0 ? uses[cell] + options.pseudocount : Entry(0.0); };
    for (const TableShape shape : Model::tables) {
      for (int row = 0; row < shape.rows; ++row, first += shape.targets) {
        Entry total = 0.0;
        for (int cell = first; cell < first + shape.targets; ++cell) total += weight(cell);
        for (int cell = first; cell < first + shape.targets; ++cell)
          tables[cell] = select(total > 0.0, weight(cell) / total, tables[cell]);
      }
    }
  }

  /// Whether to stop after the M-step of this iteration, which is counted from 1.
  static bool is_last(int iteration, double objective, double previous) {
    return iteration >= options.iterations || (iteration > 1 && !(objective - previous >= options.tolerance));
  }

  /// Whether the last iteration was so only for want of more. With no tolerance, their number is what was asked for.
  static bool is_cut_short(int iteration, double objective, double previous) {
    return options.tolerance > 0 && iteration >= options.iterations && iteration > 1 &&
           objective - previous >= options.tolerance;
  }

  [[gnu::cold, gnu::noinline]] void fail(int site, long row, const Flag& bad, const Doubles<width>& quoted) {
    for (int i = 0; i < width; ++i) {
      if (lane(bad, i) && faults[i].site < 0) faults[i] = {site, row, lane(quoted, i)};
    }
  }

  Estimating program;
  typename Estimating::Carried room_for_past;
  typename Estimating::Later room_for_later;
  Buffer<typename Estimating::Tape> tape;
  Buffer<long> eventful;
  Buffer<unsigned> events;  ///< For each group, a bit for each eventful row.
  const Series* series;
  double params[Model::sizes.params + 1];
  bool reads_param[Model::sizes.params + 1];
  Bits identity;    ///< Of the last run's Series.
  long first_seen;  ///< The first row read with an observation; negative until there is one.
  Const declared[cells];
  Entry tables[cells];
  Real counts[cells];
  Real joint[options.each_row ? options.joint_states : 1];  ///< Before each prefix's last row.
  Fault faults[width];                                      ///< Their rows count from the lane's first.
};

}  // namespace hunch::kernel::inline HUNCH_TARGET
