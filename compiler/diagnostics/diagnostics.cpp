#include "compiler/diagnostics/diagnostics.hpp"

#include <algorithm>

namespace hunch {
namespace {

constexpr std::size_t most_errors = 50;

[[noreturn]] void throw_text(std::string text, std::vector<Diagnostic> parts) {
  if (text.ends_with('\n')) text.pop_back();
  throw ModelError(text, std::move(parts));
}

std::string placed(const Span& span, std::string_view label, std::string_view message) {
  return fmt::format("{}{}{}: {}\n{}", span.location(), span.source ? ": " : "", label, printable(message),
                     span.excerpt());
}

}  // namespace

std::string Diagnostic::render() const {
  std::string text = placed(span_, fmt::format("error[{}]", code_name(code_)), message_);
  for (const auto& [span, note] : notes_) text += placed(span, "note", note);
  for (const std::string& hint : hints_) text += fmt::format("hint: {}\n", hint);
  return text;
}

void Diagnostic::raise() const { throw_text(render(), {*this}); }

void Diagnostics::enter_model(const std::string& name) { models_.push_back(name); }

Diagnostic& Diagnostics::add(Diagnostic diagnostic) {
  ++count_;
  const auto same = std::ranges::find_if(errors_, [&](const Diagnostic& other) {
    return other.span_.source == diagnostic.span_.source && other.span_.begin == diagnostic.span_.begin &&
           other.message_ == diagnostic.message_;
  });
  if (same != errors_.end()) {
    if (!same->models_.empty() && same->models_.back() != models_.back()) same->models_.push_back(models_.back());
    return repeat_ = std::move(diagnostic);
  }
  if (errors_.size() == most_errors) raise(fmt::format("\nstopped after {} errors", most_errors));
  if (!models_.empty()) diagnostic.models_.push_back(models_.back());
  return errors_.emplace_back(std::move(diagnostic));
}

void Diagnostics::raise(std::string_view ending) const {
  std::vector<Diagnostic> sorted(errors_.begin(), errors_.end());
  std::ranges::stable_sort(sorted, {}, [](const Diagnostic& error) {
    return std::pair(error.span_.source ? error.span_.source->path : "", error.span_.begin);
  });
  std::string text;
  for (Diagnostic& error : sorted) {
    const std::vector<std::string>& models = error.models_;
    if (!models.empty() && models.size() < models_.size()) {
      error.note({}, "in the model{} {}", models.size() == 1 ? "" : "s", spoken_list(models));
    }
    text += (text.empty() ? "" : "\n") + error.render();
  }
  throw_text(text.append(ending), std::move(sorted));
}

bool Diagnostics::has(Code code) const { return std::ranges::count(errors_, code, &Diagnostic::code) > 0; }

void Diagnostics::stop_on_error() const {
  if (!errors_.empty()) raise("");
}

std::string did_you_mean(std::string_view name, const std::vector<std::string>& candidates) {
  constexpr std::size_t longest_word = 40;
  if (name.size() > longest_word) return "";
  std::size_t nearest = std::min<std::size_t>(name.size() / 3, 3) + 1;
  std::string hint;
  for (const std::string& candidate : candidates) {
    const std::size_t gap = std::max(name.size(), candidate.size()) - std::min(name.size(), candidate.size());
    if (gap >= nearest || candidate == name) continue;
    if (const std::size_t distance = edit_distance(name, candidate); distance < nearest) {
      nearest = distance;
      hint = fmt::format("did you mean '{}'?", candidate);
    }
  }
  return hint;
}

std::string quote(const Span& span) {
  constexpr std::size_t longest_quote = 48;
  const std::string_view text = span.text();
  std::size_t length = 0;
  while (length < text.size() && static_cast<unsigned char>(text[length]) >= 0x20U) {
    const bool starts_character = (static_cast<unsigned char>(text[length]) & 0xC0U) != 0x80U;
    if (length >= longest_quote && starts_character) break;
    ++length;
  }
  return fmt::format("'{}{}'", text.substr(0, length), length < text.size() ? "..." : "");
}

}  // namespace hunch
