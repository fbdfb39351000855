#include "runtime/model/serialise.hpp"

#include <bit>
#include <concepts>
#include <type_traits>

#include "runtime/model/error.hpp"

namespace hunch {
namespace {

constexpr std::string_view info_format = "hunch model 1\n";

template <class T, class Plain>
concept Is = std::same_as<std::remove_const_t<T>, Plain>;

// Each struct is taken apart by a structured binding, so a field that is added there stops the build here.
void each_field(auto& visit, Is<Levels> auto& levels) {
  auto& [names, numbers, labelled] = levels;
  visit(names, numbers, labelled);
}
void each_field(auto& visit, Is<InputInfo> auto& input) {
  auto& [name, columns, levels, read, read_by_observer, has_task, drawn_by_model, task_reads, model_reads] = input;
  visit(name, columns, levels, read, read_by_observer, has_task, drawn_by_model, task_reads, model_reads);
}
void each_field(auto& visit, Is<PriorInfo> auto& prior) {
  auto& [family, first, second] = prior;
  visit(family, first, second);
}
void each_field(auto& visit, Is<ParamInfo> auto& param) {
  auto& [name, declared, lower, upper, value, prior, free, response_sd] = param;
  visit(name, declared, lower, upper, value, prior, free, response_sd);
}
void each_field(auto& visit, Is<ResponseInfo> auto& response) {
  auto& [input, same_row, reads] = response;
  visit(input, same_row, reads);
}
void each_field(auto& visit, Is<ColumnInfo> auto& column) {
  auto& [name, declared, levels] = column;
  visit(name, declared, levels);
}
void each_field(auto& visit, Is<StateInfo> auto& state) {
  auto& [name, levels, fresh] = state;
  visit(name, levels, fresh);
}
void each_field(auto& visit, Is<Site> auto& site) {
  auto& [location, excerpt, problem, hint, underflow] = site;
  visit(location, excerpt, problem, hint, underflow);
}
void each_field(auto& visit, Is<SourceInfo> auto& source) {
  auto& [path, text] = source;
  visit(path, text);
}
void each_field(auto& visit, Is<ModelInfo> auto& model) {
  auto& [name, sources, inputs, params, responses, readouts, summaries, states, reset_by, episodes_by, episodes_of,
         can_simulate, has_estimate, sites] = model;
  visit(name, sources, inputs, params, responses, readouts, summaries, states, reset_by, episodes_by, episodes_of,
        can_simulate, has_estimate, sites);
}

/// Every number and length is an unsigned LEB128 word.
class InfoWriter {
 public:
  void operator()(const auto&... fields) { (put(fields), ...); }
  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  void word(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes_ += static_cast<char>(value | 0x80);
    bytes_ += static_cast<char>(value);
  }
  void put(double value) { word(std::bit_cast<std::uint64_t>(value)); }
  void put(const std::string& text) {
    word(text.size());
    bytes_ += text;
  }
  template <class T>
  void put(const std::vector<T>& list) {
    word(list.size());
    for (const T& item : list) put(item);
  }
  template <class T>
  void put(const std::optional<T>& maybe) {
    put(maybe.has_value());
    if (maybe) put(*maybe);
  }
  template <class T>
  void put(const T& value) {
    if constexpr (std::is_class_v<T>) {
      each_field(*this, value);
    } else {
      word(static_cast<std::uint64_t>(value));
    }
  }

  std::string bytes_{info_format};
};

class InfoReader {
 public:
  explicit InfoReader(std::string_view bytes) : rest_(bytes) {
    require(rest_.starts_with(info_format));
    rest_.remove_prefix(info_format.size());
  }
  void operator()(auto&... fields) { (get(fields), ...); }
  void finish() const { require(rest_.empty()); }

 private:
  static void require(bool holds) {
    if (!holds) throw Error("the linked model is damaged or comes from another version of hunch; compile it again");
  }
  std::uint64_t word() {
    std::uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
      require(!rest_.empty() && shift < 64);
      const auto byte = static_cast<unsigned char>(rest_.front());
      rest_.remove_prefix(1);
      value |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return value;
    }
  }
  std::size_t length() {
    const std::uint64_t value = word();
    require(value <= rest_.size());
    return value;
  }
  void get(double& value) { value = std::bit_cast<double>(word()); }
  void get(std::string& text) {
    const std::size_t size = length();
    text = rest_.substr(0, size);
    rest_.remove_prefix(size);
  }
  template <class T>
  void get(std::vector<T>& list) {
    list.resize(length());
    for (T& item : list) get(item);
  }
  template <class T>
  void get(std::optional<T>& maybe) {
    if (word() != 0) get(maybe.emplace());
  }
  template <class T>
  void get(T& value) {
    if constexpr (std::is_class_v<T>) {
      each_field(*this, value);
    } else {
      value = static_cast<T>(word());
    }
  }

  std::string_view rest_;
};

}  // namespace

std::string serialise(const ModelInfo& info) {
  InfoWriter writer;
  writer(info);
  return writer.bytes();
}

ModelInfo deserialise(std::string_view bytes) {
  ModelInfo info;
  InfoReader reader(bytes);
  reader(info);
  reader.finish();
  return info;
}

}  // namespace hunch
