#include "runtime/data/formats/signals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "runtime/data/formats/matio.hpp"
#include "runtime/data/table/cells.hpp"
#include "runtime/data/table/input_file.hpp"
#include "runtime/data/table/limits.hpp"
#include "runtime/model/error.hpp"

namespace hunch {
namespace {

[[noreturn]] void refuse_signals(const std::string& name, const std::string& problem) {
  throw Error(fmt::format("{}: {}", name, problem));
}

/// Takes the elements in the file's order. Where the first index varies fastest, a channel's times lie apart, and are
/// brought together.
template <class Element>
Signals arrange_signals(const std::vector<long>& dimensions, bool first_fastest, const std::string& name,
                        Element element) {
  if (dimensions.empty() || dimensions.size() > 3 || std::ranges::count(dimensions, 0) > 0) {
    refuse_signals(name, "signals must be an array of rows, rows x signals, or rows x channels x times, and not empty");
  }
  Signals signals{
      .rows = dimensions[0], .shape = {dimensions.begin() + 1, dimensions.end()}, .by_signal = first_fastest};
  if (signals.shape.empty()) signals.shape = {1};
  const long channels = signals.shape[0];
  const long times = signals.shape.size() > 1 ? signals.shape[1] : 1;
  signals.signals = channels * times;
  signals.values.resize(signals.rows * signals.signals);
  long next = 0;
  for (long block = 0; block < signals.signals; ++block) {
    const long place = first_fastest ? block % channels * times + block / channels : block;
    for (long i = 0; i < signals.rows; ++i) signals.values[place * signals.rows + i] = element(next++);
  }
  if (std::ranges::any_of(signals.values, [](double value) { return std::isinf(value); })) {
    refuse_signals(name, "a signal is infinite; write NaN for a missing value");
  }
  return signals;
}

/// The Python dictionary at the head of a .npy file.
class NpyHeader {
 public:
  NpyHeader(std::string_view bytes, const std::string& name) : name_(name) {
    constexpr std::size_t magic = 8;
    if (kind_of_file(bytes) != FileKind::numpy || bytes.size() < magic + 4) refuse_damaged();
    const std::size_t width = bytes[6] == 1 ? 2 : 4;
    std::size_t length = 0;
    for (std::size_t i = width; i-- > 0;) length = length << 8 | static_cast<unsigned char>(bytes[magic + i]);
    if (length > bytes.size() - magic - width) refuse_damaged();
    text_ = bytes.substr(magic + width, length);
    data_ = bytes.substr(magic + width + length);
  }

  [[nodiscard]] std::string_view data() const { return data_; }
  [[nodiscard]] bool fortran_order() const { return after("fortran_order").starts_with("True"); }

  /// "<f8"
  [[nodiscard]] std::string_view type() const {
    const std::string_view rest = after("descr");
    return rest[0] == '[' ? "structured" : rest.substr(1, rest.find(rest[0], 1) - 1);
  }

  [[nodiscard]] std::vector<long> dimensions() const {
    const std::string_view rest = after("shape");
    if (rest[0] != '(') refuse_damaged();
    std::vector<long> dimensions;
    for (const std::string& piece : split_commas(rest.substr(1, rest.find(')') - 1))) {
      if (piece.empty()) continue;
      long& length = dimensions.emplace_back();
      if (std::from_chars(piece.data(), piece.data() + piece.size(), length).ec != std::errc() || length < 0) {
        refuse_damaged();
      }
    }
    return dimensions;
  }

  [[noreturn]] void refuse_damaged() const { refuse_signals(name_, "the NumPy file is damaged or cut short"); }

 private:
  [[nodiscard]] std::string_view after(std::string_view key) const {
    const std::size_t colon = text_.find(':', text_.find(key));
    const std::size_t value = text_.find_first_not_of(": ", colon);
    if (value == std::string_view::npos) refuse_damaged();
    return text_.substr(value);
  }

  const std::string& name_;
  std::string_view text_, data_;
};

template <class Number>
Signals read_npy_as(const NpyHeader& header, const std::string& name) {
  const std::vector<long> dimensions = header.dimensions();
  std::size_t size = sizeof(Number);
  for (const long length : dimensions) {
    if (__builtin_mul_overflow(size, length, &size)) header.refuse_damaged();
  }
  if (size != header.data().size()) header.refuse_damaged();
  const bool swapped = header.type()[0] == (std::endian::native == std::endian::little ? '>' : '<');
  return arrange_signals(dimensions, header.fortran_order(), name, [swapped, data = header.data().data()](long index) {
    std::array<char, sizeof(Number)> bytes{};
    std::memcpy(bytes.data(), data + index * sizeof(Number), sizeof(Number));
    if (swapped) std::ranges::reverse(bytes);
    return static_cast<double>(std::bit_cast<Number>(bytes));
  });
}

Signals read_matlab_signals(std::string bytes, const std::string& name) {
  const std::vector<matlab::Variable> variables =
      matlab::read_workspace(bytes, name, data_limit::signal_values).variables;
  std::string().swap(bytes);
  std::vector<const matvar_t*> arrays;
  std::vector<std::string> names;
  for (const matlab::Variable& variable : variables) {
    if (variable->name == nullptr || *variable->name == '\0') continue;
    names.emplace_back(variable->name);
    if (matlab::is_numeric(*variable) && matlab::element_count(*variable) > 1) arrays.push_back(variable.get());
  }
  if (arrays.size() != 1) {
    refuse_signals(name, fmt::format("it must hold one numeric array, but holds {}\n  found: {}\n"
                                     "  hint: save the signals by themselves, as in save('s01.mat', 'eeg')",
                                     arrays.size(), show_list(names)));
  }
  const matvar_t& array = *arrays[0];
  std::vector<long> dimensions(array.dims, array.dims + array.rank);
  if (dimensions.size() == 2 && dimensions[0] == 1) dimensions.erase(dimensions.begin());
  return arrange_signals(dimensions, true, name, [&](long index) { return matlab::number_at(array, index); });
}

}  // namespace

Signals parse_npy(const std::string& bytes, const std::string& name) {
  const NpyHeader header(bytes, name);
  const std::string_view type = header.type().substr(header.type().empty() ? 0 : 1);
  if (type == "f8") return read_npy_as<double>(header, name);
  if (type == "f4") return read_npy_as<float>(header, name);
  if (type == "i8") return read_npy_as<std::int64_t>(header, name);
  if (type == "i4") return read_npy_as<std::int32_t>(header, name);
  if (type == "i2") return read_npy_as<std::int16_t>(header, name);
  if (type == "i1") return read_npy_as<std::int8_t>(header, name);
  if (type == "u8") return read_npy_as<std::uint64_t>(header, name);
  if (type == "u4") return read_npy_as<std::uint32_t>(header, name);
  if (type == "u2") return read_npy_as<std::uint16_t>(header, name);
  if (type == "u1" || type == "b1") return read_npy_as<std::uint8_t>(header, name);
  refuse_signals(name, fmt::format("its elements are of type {}\n  hint: save the array after .astype(float)",
                                   show_cell(header.type())));
}

Signals read_signals(const std::string& path) {
  std::string bytes = read_file_bytes(path);
  const FileKind kind = kind_of_file(bytes);
  if (kind != FileKind::numpy && kind != FileKind::matlab) {
    refuse_signals(path, "signals must be a .npy file, or a .mat file of version 5 or later");
  }
  const std::string hash = hash_of_bytes(bytes);
  Signals signals = kind == FileKind::numpy ? parse_npy(bytes, path) : read_matlab_signals(std::move(bytes), path);
  signals.hash = hash;
  return signals;
}

}  // namespace hunch
