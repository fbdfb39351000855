#include "runtime/cli/command.hpp"

#include <fmt/format.h>

#include <charconv>
#include <set>

#include "runtime/model/error.hpp"

namespace hunch::cli {

Options operator+(Options first, const Options& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

bool Call::has(const std::string& option) const { return values.contains(option); }

std::optional<std::string> Call::text(const std::string& option) const {
  const auto given = texts(option);
  if (given.empty()) return std::nullopt;
  return given.back();
}

std::vector<std::string> Call::texts(const std::string& option) const {
  const auto found = values.find(option);
  return found == values.end() ? std::vector<std::string>{} : found->second;
}

std::vector<std::string> Call::names(const std::string& option) const {
  std::vector<std::string> all;
  for (const std::string& list : texts(option)) {
    for (std::string& name : split_at(list, ',')) {
      if (name.empty()) throw UsageError(fmt::format("{} '{}' has an empty name", option, list));
      all.push_back(std::move(name));
    }
  }
  return all;
}

template <class Integer>
static std::optional<Integer> whole_number(const Call& call, const std::string& option, long least) {
  const auto given = call.text(option);
  if (!given) return std::nullopt;
  Integer number = 0;
  const char* const end = given->data() + given->size();
  const auto [stop, problem] = std::from_chars(given->data(), end, number);
  if (problem != std::errc{} || stop != end || number < least) {
    throw UsageError(fmt::format("{} takes a whole number from {} up, not '{}'", option, least, *given));
  }
  return number;
}

std::optional<long> Call::integer(const std::string& option, long least) const {
  return whole_number<long>(*this, option, least);
}

std::optional<std::int64_t> Call::wide_integer(const std::string& option, long least) const {
  return whole_number<std::int64_t>(*this, option, least);
}

std::vector<Model> Call::models() const {
  std::vector<Model> models = loader(operands);
  std::set<std::string> seen;
  for (const Model& model : models) {
    if (!seen.insert(model.info().name).second) {
      throw UsageError(
          fmt::format("two models are called '{}'; name each only once, or rename one", model.info().name));
    }
  }
  return models;
}

std::vector<std::string> split_at(const std::string& text, char separator) {
  std::vector<std::string> pieces(1);
  for (const char letter : text) {
    if (letter == separator) {
      pieces.emplace_back();
    } else {
      pieces.back() += letter;
    }
  }
  return pieces;
}

Assignment split_assignment(const std::string& text, const std::string& form) {
  const auto equals = text.find('=');
  if (equals == std::string::npos || equals == 0 || equals + 1 == text.size()) {
    throw UsageError(fmt::format("'{}' does not have the form {}", text, form));
  }
  return {text.substr(0, equals), text.substr(equals + 1)};
}

}  // namespace hunch::cli
