#include "runtime/jobs/journal.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <cstring>
#include <string_view>
#include <system_error>
#include <type_traits>
#include <utility>

#include "runtime/data/table/input_file.hpp"
#include "runtime/model/error.hpp"

namespace hunch {
namespace {

constexpr std::string_view journal_mark = "hunch unfinished fits, format ";
constexpr std::string_view journal_heading = "hunch unfinished fits, format 1\n";

struct Packer {
  std::string bytes;

  template <class Value>
  void operator()(const Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else {
      (*this)(std::uint64_t{value.size()});
      for (const auto& element : value) (*this)(element);
    }
  }
};

/// Reads what a Packer wrote. Past the end, it gives zeros and is no longer `whole`.
struct Unpacker {
  std::string_view bytes;
  bool whole = true;

  template <class Value>
  void operator()(Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      value = {};
      whole = whole && bytes.size() >= sizeof value;
      if (!whole) return;
      std::memcpy(static_cast<void*>(&value), bytes.data(), sizeof value);
      bytes.remove_prefix(sizeof value);
    } else {
      std::uint64_t size = 0;
      (*this)(size);
      whole = whole && size <= bytes.size();
      value.resize(whole ? size : 0);
      for (auto& element : value) (*this)(element);
    }
  }
};

/// The binding stops compiling when Fit gains a member, which then has to be stored too. It goes at the end, and is
/// read only if `goes_on`, since an earlier release's entry stops short of it.
template <class SomeFit, class Visit>
void visit_members(SomeFit& fit, Visit& visit, const auto& goes_on) {
  auto& [status, n_responses, n_params, loglik, loglik_chance, log_evidence, loglik_heldout, params, se, summaries,
         tallies, collapsed, notes, n_optima, runner_up] = fit;
  const auto each = [&](auto&... members) { (visit(members), ...); };
  each(status, n_responses, n_params, loglik, loglik_chance, log_evidence, loglik_heldout, params, se, summaries,
       tallies, collapsed, notes);
  if (goes_on()) each(n_optima, runner_up);
}

std::string journal_entry(const std::string& key, const std::string& value) {
  Packer entry;
  entry(key);
  entry(value);
  entry(hash_of_bytes(entry.bytes));
  return entry.bytes;
}

/// Takes the first entry off `rest`, if it is sound.
std::optional<std::pair<std::string, std::string>> take_entry(std::string_view& rest) {
  std::pair<std::string, std::string> entry;
  std::string checksum;
  Unpacker unpack{rest};
  unpack(entry.first);
  unpack(entry.second);
  const std::string_view checked = rest.substr(0, rest.size() - unpack.bytes.size());
  unpack(checksum);
  if (!unpack.whole || checksum != hash_of_bytes(checked)) return std::nullopt;
  rest = unpack.bytes;
  return entry;
}

}  // namespace

template <class Work>
void Journal::attempt(const char* action, Work work) const {
  try {
    work();
  } catch (const std::system_error& failure) {
    throw Error(
        fmt::format("cannot {} {}: {}{}", action, path_, failure.code().message(),
                    fits_.empty() ? "" : "\n  hint: once that is mended, --resume goes on from the finished fits"));
  }
}

Journal::Journal(std::string path) : path_(std::move(path)) {
  attempt("write", [&] { file_.emplace(path_, OpenFile::Mode::update); });
  // Some clusters' file systems have no locks, which is no reason to stop.
  if (file_->lock(false) == OpenFile::Lock::busy) {
    throw Error(fmt::format("another hunch is at work on {}; wait for it, or choose another -o", path_));
  }
  load();
}

Journal::~Journal() {
  if (fits_.empty()) file_->remove_and_close(path_);
}

void Journal::load() {
  std::string bytes;
  attempt("read", [&] { bytes = file_->read_rest(); });
  std::string_view rest = bytes;
  if (journal_heading.starts_with(rest)) return;
  if (!rest.starts_with(journal_heading)) {
    throw Error(fmt::format("{} {}; move it away, or choose another -o", path_,
                            rest.starts_with(journal_mark) ? "is from another version of hunch" : "is not hunch's"));
  }
  rest.remove_prefix(journal_heading.size());
  if (const auto job = take_entry(rest)) {
    for (Unpacker unpack{job->second}; unpack.whole && !unpack.bytes.empty();) {
      std::string part;
      unpack(part);
      unpack(job_[part]);
    }
    while (auto fit = take_entry(rest)) fits_.insert(std::move(*fit));
  }
  cut_to(bytes.size() - rest.size());
}

std::optional<Fit> Journal::find(const std::string& key) const {
  const auto stored = fits_.find(key);
  if (stored == fits_.end()) return std::nullopt;
  Fit fit;
  Unpacker unpack{stored->second};
  visit_members(fit, unpack, [&] { return !unpack.bytes.empty(); });
  if (!unpack.whole || !unpack.bytes.empty()) return std::nullopt;
  return fit;
}

std::optional<std::vector<double>> Journal::find_numbers(const std::string& key) const {
  const auto stored = fits_.find(key);
  if (stored == fits_.end()) return std::nullopt;
  std::vector<double> numbers;
  Unpacker unpack{stored->second};
  unpack(numbers);
  if (!unpack.whole || !unpack.bytes.empty()) return std::nullopt;
  return numbers;
}

void Journal::restart(const Job& job) {
  cut_to(0);
  fits_.clear();
  job_ = job;
  Packer parts;
  for (const auto& [part, value] : job) {
    parts(part);
    parts(value);
  }
  append(std::string(journal_heading) + journal_entry("job", parts.bytes));
}

void Journal::add(const std::string& key, const Fit& fit) {
  Packer stored;
  visit_members(fit, stored, [] { return true; });
  add_bytes(key, std::move(stored.bytes));
}

void Journal::add_numbers(const std::string& key, const std::vector<double>& numbers) {
  Packer stored;
  stored(numbers);
  add_bytes(key, std::move(stored.bytes));
}

void Journal::add_bytes(const std::string& key, std::string bytes) {
  if (fits_.contains(key)) return;
  append(journal_entry(key, bytes));
  fits_[key] = std::move(bytes);
}

void Journal::cut_to(std::size_t bytes) {
  attempt("write", [&] { file_->resize(bytes); });
}

void Journal::append(const std::string& bytes) {
  attempt("write", [&] { file_->write(bytes); });
}

}  // namespace hunch
