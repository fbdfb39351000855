// The catalogue of errors in models. docs/errors.md has an entry for each.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace hunch {

enum class Code : std::uint8_t {
  syntax,
  encoding,
  unreadable_file,
  import_cycle,
  duplicate,
  unknown_model,
  misspelt_override,
  unknown_name,
  ambiguous_label,
  label_clash,
  bad_domain,
  cycle,
  needs_type,
  type_mismatch,
  wrong_kind,
  no_numbers,
  no_such_level,
  list_length,
  arguments,
  not_constant,
  bad_parameter,
  bad_setting,
  bad_distribution,
  misplaced_density,
  bad_prev,
  misplaced_state,
  misplaced_reading,
  hindsight,
  table_mention,
  learning,
  estimate,
  real_state,
  summary,
  leak,
  recursion,
  limit,
};

/// As users see them, in the order of Code. A name is never changed or reused.
inline constexpr auto code_names = std::to_array<std::string_view>({
    "syntax",
    "encoding",
    "unreadable-file",
    "import-cycle",
    "duplicate",
    "unknown-model",
    "misspelt-override",
    "unknown-name",
    "ambiguous-label",
    "label-clash",
    "bad-domain",
    "cycle",
    "needs-type",
    "type-mismatch",
    "wrong-kind",
    "no-numbers",
    "no-such-level",
    "list-length",
    "arguments",
    "not-constant",
    "bad-parameter",
    "bad-setting",
    "bad-distribution",
    "misplaced-density",
    "bad-prev",
    "misplaced-state",
    "misplaced-reading",
    "hindsight",
    "table-mention",
    "learning",
    "estimate",
    "real-state",
    "summary",
    "leak",
    "recursion",
    "limit",
});
static_assert(code_names.size() == static_cast<std::size_t>(Code::limit) + 1);

constexpr std::string_view code_name(Code code) { return code_names.at(static_cast<std::size_t>(code)); }

}  // namespace hunch
