#include "runtime/data/dataset/binding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "runtime/data/dataset/coding.hpp"
#include "runtime/data/dataset/time_steps.hpp"
#include "runtime/data/dataset/units.hpp"
#include "runtime/data/table/cells.hpp"
#include "runtime/data/table/unicode.hpp"
#include "runtime/model/doubts.hpp"
#include "runtime/model/error.hpp"

namespace hunch {
namespace {

using Sources = std::vector<std::optional<int>>;

/// Whether a header that matches `wanted` only in another case is the very header of another input.
bool belongs_to_another(const Dataset& data, const ModelInfo& model, const std::string& wanted) {
  const std::optional<int> column = data.find(wanted);
  if (!column || data.headers()[*column] == tidy_text(wanted)) return false;
  return std::ranges::any_of(model.inputs, [&](const InputInfo& other) {
    return std::ranges::count(input_headers(data, other), data.headers()[*column]) > 0;
  });
}

/// Passes the need of each computed input on to its sources. Gives, by input, the one that it is needed for.
std::vector<const InputInfo*> need_sources(const Dataset& data, const ModelInfo& model, std::vector<Need>& needs) {
  std::vector<const InputInfo*> needed_for(needs.size());
  for (bool changed = true; std::exchange(changed, false);) {
    for (std::size_t i = 0; i < needs.size(); ++i) {
      if (needs[i] != Need::always || !is_computed(data, model, model.inputs[i])) continue;
      for (const int source : model.inputs[i].formula_reads) {
        if (std::exchange(needs[source], Need::always) == Need::always) continue;
        needed_for[source] = &model.inputs[i];
        changed = true;
      }
    }
  }
  return needed_for;
}

Sources find_sources(const Dataset& data, const ModelInfo& model, std::vector<Need> needs) {
  const std::vector<const InputInfo*> needed_for = need_sources(data, model, needs);
  Sources sources;
  for (std::size_t i = 0; i < model.inputs.size(); ++i) {
    const InputInfo& input = model.inputs[i];
    if (is_computed(data, model, input)) needs[i] = Need::never;
    const bool wanted = needs[i] == Need::always || (needs[i] == Need::if_present && has_input(data, input));
    const std::string why = needed_for[i] != nullptr
                                ? fmt::format(" to compute '{}', which has no column either", needed_for[i]->name)
                                : "";
    const std::string mend = fmt::format("model '{}' needs it{}; to read another column, say --column {}=HEADER",
                                         model.name, why, input.name);
    for (const std::string& header : input_headers(data, input)) {
      const bool taken = wanted && belongs_to_another(data, model, header);
      if (taken && needs[i] == Need::always)
        refuse_absent_column(data.headers(), header, data.tables()[0].name(), mend);
      sources.push_back(wanted && !taken ? std::optional(data.require(header, mend)) : std::nullopt);
    }
  }
  return sources;
}

/// The compiler refuses a response that depends on its own column, but cannot see what --column does.
void check_no_leak(const Dataset& data, const ModelInfo& model, const Sources& sources) {
  for (const ResponseInfo& response : model.responses) {
    const InputInfo& scored = model.inputs[response.input];
    const std::optional<int> column = sources[model.first_column(response.input)];
    for (const int other : response.same_row) {
      if (!column || model.inputs[other].columns == scored.columns) continue;
      if (sources[model.first_column(other)] != column) continue;
      throw Error(
          fmt::format("in model '{}', the response '{}' depends on '{}' of its own row, and both read column {}\n"
                      "  hint: it would be predicted from itself; check --column",
                      model.name, scored.name, model.inputs[other].name, show_cell(data.headers()[*column])));
    }
  }
}

void make_missing_as_a_whole(std::span<std::vector<double>> entries) {
  for (std::size_t row = 0; row < entries[0].size(); ++row) {
    if (std::ranges::none_of(entries, [row](const std::vector<double>& entry) { return std::isnan(entry[row]); })) {
      continue;
    }
    for (std::vector<double>& entry : entries) entry[row] = NAN;
  }
}

/// A column after `by`.
struct Divider {
  std::string name;
  int column = 0;
  std::optional<std::size_t> bound;  ///< Into Series::columns, if an input of that name has decoded it.
};

std::vector<Divider> find_dividers(const Dataset& data, const ModelInfo& model, const Sources& sources,
                                   std::span<const std::string> names) {
  std::vector<Divider> dividers;
  for (const std::string& name : names) {
    if (name.empty() || data.tables().empty()) continue;
    Divider divider{.name = name};
    std::string header = data.renamed(name).value_or(name);
    const auto input = std::ranges::find(model.inputs, name, &InputInfo::name);
    if (input != model.inputs.end() && input->columns.size() == 1) {
      header = input_headers(data, *input)[0];
      const std::size_t index = model.first_column(input - model.inputs.begin());
      if (sources[index]) divider.bound = index;
    }
    divider.column = data.require(
        header, fmt::format("model '{}' divides rows by it; to use another, say --column {}=HEADER", model.name, name));
    dividers.push_back(std::move(divider));
  }
  return dividers;
}

/// Marks where one subject's sequences and episodes begin and end.
class Marker {
 public:
  Marker(const Dataset& data, long subject, const std::vector<OwnedSeries::Column>& columns)
      : data_(data), subject_(subject), columns_(columns), marks_(data.rows(subject)) {}

  std::vector<unsigned char> mark(std::span<const Divider> resets, std::span<const Divider> episodes, int length) {
    using namespace kernel::mark;
    if (marks_.empty()) return {};
    marks_[0] = starts_sequence | starts_episode;
    for (const Divider& divider : resets) mark_changes(divider, starts_sequence | starts_episode);
    for (const Divider& divider : episodes) mark_changes(divider, starts_episode);
    if (!resets.empty()) check_no_return(resets);
    for (std::size_t row = 1, first = 0; row < marks_.size(); ++row) {
      if ((marks_[row] & starts_sequence) != 0) first = row;
      if (length > 0 && (row - first) % length == 0) marks_[row] |= starts_episode;
      if ((marks_[row] & starts_episode) != 0) marks_[row - 1] |= ends_episode;
    }
    marks_.back() |= ends_episode;
    return marks_;
  }

  /// After `mark`. Within each sequence, the rows of each value become one, with episodes of its own.
  [[nodiscard]] std::vector<OwnedSeries::Strand> separate(std::span<const Divider> by,
                                                          std::span<const Divider> episodes, int length) {
    using namespace kernel::mark;
    struct Latest {
      long row = 0, count = 0;
      std::string episode;
    };
    // For the refusal of a missing cell.
    for (const Divider& divider : by) mark_changes(divider, 0);
    std::vector<OwnedSeries::Strand> strands(by.empty() ? 0 : marks_.size());
    std::unordered_map<std::string, Latest> seen;
    for (long row = 0; row < std::ssize(strands); ++row) {
      if ((marks_[row] & starts_sequence) != 0) seen.clear();
      Latest& latest = seen[key_of(by, row)];
      std::string episode = key_of(episodes, row);
      if (latest.count == 0) {
        strands[row] = {row, starts_sequence | starts_episode | ends_episode};
      } else if (episode != latest.episode || (length > 0 && latest.count % length == 0)) {
        strands[row] = {strands[latest.row].sequence, starts_episode | ends_episode};
      } else {
        strands[row] = {strands[latest.row].sequence, ends_episode};
        strands[latest.row].marks &= ~ends_episode;
      }
      latest = {row, latest.count + 1, std::move(episode)};
    }
    return strands;
  }

 private:
  void mark_changes(const Divider& divider, unsigned char bits) {
    const double* const values = divider.bound ? columns_[*divider.bound]->data() : nullptr;
    std::string_view previous;
    data_.for_each_cell(subject_, divider.column, [&](long row, std::string_view text) {
      if (row > 0 && text == previous) return;
      if (values != nullptr ? std::isnan(values[row]) : data_.is_missing(text)) {
        const std::string& header = data_.headers()[divider.column];
        throw Error(
            fmt::format("{}: column {} is missing, but the model divides rows by it\n"
                        "  hint: fill it in, or leave such rows out with --where {}",
                        data_.where(subject_, row, divider.column), show_cell(header), show_cell(header + "!=NA")));
      }
      if (row > 0 && (values != nullptr ? values[row] != values[row - 1] : !same_value(text, previous))) {
        marks_[row] |= bits;
      }
      previous = text;
    });
  }

  [[nodiscard]] std::string key_of(std::span<const Divider> dividers, long row) const {
    std::string key;
    for (const Divider& divider : dividers) {
      // Adding 0 makes -0 the same as 0.
      key += divider.bound ? fmt::format("{}", (*columns_[*divider.bound])[row] + 0.0)
                           : value_key(data_.text(subject_, row, divider.column));
      key += '\0';
    }
    return key;
  }

  void check_no_return(std::span<const Divider> resets) const {
    std::unordered_set<std::string> seen;
    for (long row = 0; row < static_cast<long>(marks_.size()); ++row) {
      if ((marks_[row] & kernel::mark::starts_sequence) == 0) continue;
      if (seen.insert(key_of(resets, row)).second) continue;
      std::string values;
      for (const Divider& divider : resets) {
        values += fmt::format("{}{} {}", values.empty() ? "" : ", ", data_.headers()[divider.column],
                              show_cell(data_.text(subject_, row, divider.column)));
      }
      throw Error(
          fmt::format("{}: {} returns after another within subject {}, so 'reset by' would forget what its "
                      "earlier rows taught\n  hint: if each stretch starts afresh, reset by a column that "
                      "numbers them; if not, sort the rows, use 'separate by', or check --subject",
                      data_.where(subject_, row), values, show_cell(data_.subject_name(subject_))));
    }
  }

  const Dataset& data_;
  long subject_;
  const std::vector<OwnedSeries::Column>& columns_;
  std::vector<unsigned char> marks_;
};

/// A stray cell in a column after `reset by` leaves a sequence of one row among long ones.
std::optional<std::string> warn_of_lone_row(const Dataset& data, std::span<const OwnedSeries> all) {
  constexpr long long_sequence = 5;
  long sequences = 0;
  long lone = 0;
  std::string place;
  for (long subject = 0; subject < data.subjects(); ++subject) {
    const std::vector<unsigned char>& marks = all[subject].marks();
    const auto starts = [&](std::size_t row) {
      return row == marks.size() || (marks[row] & kernel::mark::starts_sequence) != 0;
    };
    for (std::size_t row = 0; row < marks.size(); ++row) {
      if (!starts(row)) continue;
      ++sequences;
      if (starts(row + 1) && lone++ == 0) place = data.where(subject, static_cast<long>(row));
    }
  }
  if (lone == 0 || 2 * lone > sequences || data.total_rows() < long_sequence * sequences) return std::nullopt;
  return place +
         ": this row is a sequence by itself, among long ones; check its subject and the columns after 'reset by'";
}

/// Decodes one input, subject after subject.
class InputReader {
 public:
  InputReader(const Dataset& data, const InputInfo& input, std::span<const std::optional<int>> sources)
      : width_(sources.size()) {
    for (const std::optional<int> source : sources) {
      if (source) codings_.emplace_back(data, input, *source);
    }
  }

  void append(long subject, std::vector<OwnedSeries::Column>& columns) {
    if (codings_.size() != width_) return columns.resize(columns.size() + width_);
    std::vector<std::vector<double>> entries;
    entries.reserve(codings_.size());
    for (Coding& coding : codings_) entries.push_back(coding.read(subject));
    if (entries.size() > 1) make_missing_as_a_whole(entries);
    for (std::vector<double>& entry : entries) columns.push_back(make_column(std::move(entry)));
  }

  void add_warnings(std::vector<std::string>& warnings) const {
    for (const Coding& coding : codings_) std::ranges::move(coding.warnings(), std::back_inserter(warnings));
  }

 private:
  std::size_t width_;
  std::vector<Coding> codings_;
};

bool decode_alike(const InputInfo& one, const InputInfo& other) {
  return one.name == other.name && one.levels.names == other.levels.names &&
         one.levels.numbers == other.levels.numbers && one.levels.labelled == other.levels.labelled;
}

/// "cost.low" of the input cost, whatever its header.
std::string entry_name(const InputInfo& input, const std::string& header) {
  if (header.starts_with(input.name + ".")) return header;
  return input.name + header.substr(std::min(header.find('.'), header.size()));
}

std::vector<std::string> headers_after(const DataOptions& options, const InputInfo& input) {
  const std::optional<std::string> renamed = options.renamed(input.name);
  if (input.columns.size() == 1) return {renamed.value_or(input.columns[0])};
  std::vector<std::string> headers;
  for (const std::string& header : input.columns) {
    const std::string entry = entry_name(input, header);
    headers.push_back(options.renamed(entry).value_or(renamed ? *renamed + entry.substr(input.name.size()) : header));
  }
  return headers;
}

void check_named(const std::set<std::string>& known, const std::string& name, const std::string& option) {
  if (known.contains(name)) return;
  const std::vector<std::string> names(known.begin(), known.end());
  throw UsageError(fmt::format("{}: no model reads {}\n  they read: {}", option, show_cell(name), show_list(names)));
}

}  // namespace

std::vector<Need> needs_to_run(const ModelInfo& model) {
  std::vector<Need> needs;
  needs.reserve(model.inputs.size());
  for (const InputInfo& input : model.inputs) needs.push_back(input.read ? Need::always : Need::never);
  return needs;
}

Binding::Binding(const Dataset& data, const ModelInfo& model, std::span<const Binding> earlier)
    : Binding(data, model, needs_to_run(model), earlier) {}

Binding::Binding(const Dataset& data, const ModelInfo& model, const std::vector<Need>& needs,
                 std::span<const Binding> earlier)
    : inputs_(model.inputs), sources_(find_sources(data, model, needs)) {
  check_no_leak(data, model, sources_);
  const std::vector<Divider> resets = find_dividers(data, model, sources_, model.reset_by);
  const std::vector<Divider> episodes = find_dividers(data, model, sources_, {&model.episodes_by, 1});
  const std::vector<Divider> separators = find_dividers(data, model, sources_, model.separate_by);
  std::vector<InputReader> readers;
  std::vector<std::optional<Decoded>> decoded;
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    const auto own = std::span(sources_).subspan(model.first_column(i), inputs_[i].columns.size());
    readers.emplace_back(data, inputs_[i], own);
    decoded.push_back(find_decoded(earlier, inputs_[i], own));
  }
  for (long subject = 0; subject < data.subjects(); ++subject) {
    std::vector<OwnedSeries::Column> columns;
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      if (const std::optional<Decoded>& found = decoded[i]) {
        const auto first = found->binding->owned(subject).columns().begin() + found->first_column;
        columns.insert(columns.end(), first, first + std::ssize(inputs_[i].columns));
      } else {
        readers[i].append(subject, columns);
      }
    }
    Marker marker(data, subject, columns);
    std::vector<unsigned char> marks = marker.mark(resets, episodes, model.episodes_of);
    std::vector<OwnedSeries::Strand> strands = marker.separate(separators, episodes, model.episodes_of);
    series_.emplace_back(std::move(columns), std::move(marks), std::move(strands));
  }
  warnings_ = data.warnings();
  std::ranges::move(doubt_responses(model), std::back_inserter(warnings_));
  std::ranges::move(doubt_time_steps(data, model, *this), std::back_inserter(warnings_));
  std::ranges::move(doubt_units(data, model, *this), std::back_inserter(warnings_));
  if (auto warning = warn_of_lone_row(data, series_)) warnings_.push_back(std::move(*warning));
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    if (!decoded[i]) readers[i].add_warnings(warnings_);
  }
}

std::optional<Binding::Decoded> Binding::find_decoded(std::span<const Binding> earlier, const InputInfo& input,
                                                      std::span<const std::optional<int>> sources) {
  for (const Binding& binding : earlier) {
    long first = 0;
    for (const InputInfo& other : binding.inputs_) {
      const auto theirs = std::span(binding.sources_).subspan(first, other.columns.size());
      if (decode_alike(input, other) && std::ranges::equal(sources, theirs)) return Decoded{&binding, first};
      first += std::ssize(theirs);
    }
  }
  return std::nullopt;
}

std::vector<std::string> input_headers(const Dataset& data, const InputInfo& input) {
  return headers_after(data.options(), input);
}

std::vector<std::string> columns_per_row(const DataOptions& options, std::span<const ModelInfo* const> models) {
  std::vector<std::string> headers;
  const auto add = [&](const ModelInfo& model, const InputInfo& input) {
    headers.push_back(headers_after(options, input).front());
    for (const int source : input.formula_reads)
      headers.push_back(headers_after(options, model.inputs[source]).front());
  };
  for (const ModelInfo* model : models) {
    for (const ResponseInfo& response : model->responses) add(*model, model->inputs[response.input]);
  }
  for (const bool by_observer : {true, false}) {
    for (const ModelInfo* model : models) {
      for (const InputInfo& input : model->inputs) {
        if (input.read && input.read_by_observer == by_observer) add(*model, input);
      }
    }
  }
  return headers;
}

bool has_input(const Dataset& data, const InputInfo& input) {
  // A column that --column names must be there: were it misspelt, the input would silently be drawn.
  return data.renamed(input.name) || std::ranges::any_of(input_headers(data, input), [&](const std::string& header) {
           return data.find(header).has_value();
         });
}

bool is_computed(const Dataset& data, const ModelInfo& model, const InputInfo& input) {
  if (!input.has_formula || data.renamed(input.name)) return false;
  return !has_input(data, input) || belongs_to_another(data, model, input_headers(data, input).front());
}

void check_data_options(const DataOptions& options, std::span<const ModelInfo* const> models) {
  std::set<std::string> inputs;
  std::set<std::string> columns;
  for (const ModelInfo* model : models) {
    for (const InputInfo& input : model->inputs) {
      inputs.insert(input.name);
      columns.insert(input.name);
      for (const std::string& header : input.columns) {
        if (input.columns.size() > 1) columns.insert(entry_name(input, header));
      }
    }
    columns.insert(model->reset_by.begin(), model->reset_by.end());
    columns.insert(model->separate_by.begin(), model->separate_by.end());
    if (!model->episodes_by.empty()) columns.insert(model->episodes_by);
  }
  std::set<std::string> renamed;
  for (const std::string& typed : options.column) {
    const std::size_t equals = typed.find('=');
    if (equals == std::string::npos || equals == 0 || equals + 1 == typed.size()) {
      throw UsageError(fmt::format("--column {}: write NAME=HEADER", typed));
    }
    const std::string name = typed.substr(0, equals);
    check_named(columns, name, "--column " + typed);
    if (!renamed.insert(name).second) throw UsageError(fmt::format("--column is given twice for '{}'", name));
  }
  for (const std::string& typed : options.recode) check_named(inputs, parse_recoding(typed).input, "--recode " + typed);
}

}  // namespace hunch
