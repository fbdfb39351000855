// Errors in a model: collected, so that one run reports them all, and then thrown as one hunch::Error.
#pragma once

#include <fmt/format.h>

#include <deque>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "compiler/diagnostics/codes.hpp"
#include "compiler/diagnostics/source.hpp"
#include "runtime/model/error.hpp"
#include "runtime/model/words.hpp"

namespace hunch {

/// What is wrong and where, the other places that bear on it, and how to mend it.
class Diagnostic {
 public:
  template <class... Args>
  Diagnostic(Code code, Span span, fmt::format_string<Args...> text, Args&&... args)
      : code_(code), span_(std::move(span)), message_(fmt::format(text, std::forward<Args>(args)...)) {}

  template <class... Args>
  Diagnostic& note(const Span& span, fmt::format_string<Args...> text, Args&&... args) {
    notes_.emplace_back(span, fmt::format(text, std::forward<Args>(args)...));
    return *this;
  }

  /// An empty hint is left out.
  template <class... Args>
  Diagnostic& hint(fmt::format_string<Args...> text, Args&&... args) {
    std::string line = fmt::format(text, std::forward<Args>(args)...);
    if (!line.empty()) hints_.push_back(std::move(line));
    return *this;
  }

  [[nodiscard]] Code code() const { return code_; }
  [[nodiscard]] const Span& span() const { return span_; }
  [[nodiscard]] const std::string& message() const { return message_; }
  [[nodiscard]] const std::vector<std::pair<Span, std::string>>& notes() const { return notes_; }
  [[nodiscard]] const std::vector<std::string>& hints() const { return hints_; }

  /// Ends in a line break.
  [[nodiscard]] std::string render() const;

  /// Throws this one error as a ModelError.
  [[noreturn]] void raise() const;

 private:
  friend class Diagnostics;

  Code code_;
  Span span_;
  std::string message_;
  std::vector<std::pair<Span, std::string>> notes_;
  std::vector<std::string> hints_;
  std::vector<std::string> models_;
};

/// An Error that keeps its parts, for editors.
struct ModelError : Error {
  ModelError(const std::string& text, std::vector<Diagnostic> parts)
      : Error(text), diagnostics(std::make_shared<const std::vector<Diagnostic>>(std::move(parts))) {}

  std::shared_ptr<const std::vector<Diagnostic>> diagnostics;
};

class Diagnostics {
 public:
  /// Records an error, unless it is recorded already. Throws once there are more than anyone would read.
  template <class... Args>
  Diagnostic& error(Code code, const Span& span, fmt::format_string<Args...> text, Args&&... args) {
    return add(Diagnostic(code, span, text, std::forward<Args>(args)...));
  }

  /// The errors that follow belong to this variant. One that some variants lack says which have it.
  void enter_model(const std::string& name);

  /// Repeats included, so that a pass can tell whether it found anything.
  [[nodiscard]] int count() const { return count_; }

  [[nodiscard]] bool has(Code code) const;

  /// Throws a ModelError with every error, in the order of the source, if there is one.
  void stop_on_error() const;

 private:
  Diagnostic& add(Diagnostic diagnostic);
  [[noreturn]] void raise(std::string_view ending) const;

  std::deque<Diagnostic> errors_;
  Diagnostic repeat_{Code::syntax, {}, ""};  ///< Takes the notes and hints of a repeated error.
  std::vector<std::string> models_;
  int count_ = 0;
};

/// "did you mean 'x'?" for the candidate that is spelt most like `name`; empty if none is close.
std::string did_you_mean(std::string_view name, const std::vector<std::string>& candidates);

/// The span's text in quotes, on one line, and cut short if it is long.
std::string quote(const Span& span);

}  // namespace hunch
