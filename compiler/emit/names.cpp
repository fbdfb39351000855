#include "compiler/emit/names.hpp"

#include "compiler/emit/text.hpp"

namespace hunch::emit {
namespace {

/// C++, its macros in lower case, and what the types of members mention.
constexpr std::string_view reserved_everywhere =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class"
    " compl concept const consteval constexpr constinit const_cast continue co_await co_return co_yield decltype"
    " default delete do double dynamic_cast else enum explicit export extern false float for friend goto if import"
    " inline int long module mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected"
    " public register reinterpret_cast requires return short signed sizeof static static_assert static_cast struct"
    " switch template this thread_local throw true try typedef typeid typename typeof union unsigned using virtual"
    " void volatile wchar_t while xor xor_eq assert errno i386 linux unix stdin stdout stderr wants block_rows"
    " for_loglik for_gradient for_summaries for_readouts for_predictions for_simulate for_scores for_responses ";

/// What generated code calls, and its own names.
constexpr std::string_view reserved_in_the_open =
    " abs all any any_of argmax as_level bad_total below check constants digamma digit entries exp first_where flaw"
    " floor gamma_terms infinity is_finite is_flawed is_known is_nan largest lgamma log log_sigmoid logit max min"
    " nearest_level no_such_level not_a_number or_missing pair parameter position pow primal quoted_in read round "
    "set_entries sigmoid smallest sqrt square "
    "stream sum"
    " keep_computed sum_ahead sum_in_order summarise vanishes where write write_slope"
    " abs_of_cells digamma_of_cells lgamma_of_cells log_sigmoid_of_cells logit_of_cells max_of_cells min_of_cells"
    " pow_of_cells sigmoid_of_cells sqrt_of_cells gradient reverses Either Gradient Purpose"
    " io data tape past later set_constants prepare read_row begin_episode row end_episode backward after_sweep "
    "reverse_end reverse_sweep reverse_row conclude"
    " sweeps goes_back reads_after_sweep episodes site column param input response output draw table estimator"
    " Axis Block Carried Const Data DataFlag DataLevel Episodes Estimate Estimating Estimator Flag Flaw Footprint"
    " GammaTerms Later Level Model Observer Only Over Program Real RowData Running Score Setup Simulator Sizes Stream"
    " TableShape Tape Tracked ";

bool is_among(std::string_view words, const std::string& name) {
  return words.find(" " + name + " ") != std::string_view::npos;
}

/// a, b, ..., z, aa, ab, ...
std::string letters(int number) {
  constexpr int alphabet = 26;
  return (number >= alphabet ? letters(number / alphabet - 1) : "") + static_cast<char>('a' + number % alphabet);
}

}  // namespace

std::string Names::safe(std::string_view wanted, bool capitalised) const {
  std::string name = identifier_like(wanted);
  if (capitalised) name.front() += 'A' - 'a';
  const bool is_reserved =
      is_among(reserved_everywhere, name) || (scope_ == Scope::open && is_among(reserved_in_the_open, name));
  return !is_reserved ? name : capitalised ? "The" + name : "the_" + name;
}

bool Names::is_taken(std::string_view wanted) const { return taken_.contains(safe(wanted, false)); }

std::string Names::fresh(std::string_view wanted, bool capitalised) {
  const std::string base = safe(wanted, capitalised);
  std::string name = base;
  int& repeats = repeats_[base];
  while (!taken_.insert(name).second) name = base + "_" + letters(++repeats);
  return name;
}

}  // namespace hunch::emit
