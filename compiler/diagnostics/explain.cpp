#include "compiler/diagnostics/explain.hpp"

#include <fmt/format.h>

namespace hunch {

std::optional<std::string> explain(std::string_view code) {
  constexpr std::string_view page =
#include "errors_page.inc"
      ;
  const std::size_t heading = page.find(fmt::format("\n## {}\n", code));
  if (heading == std::string_view::npos) return std::nullopt;
  const std::string_view rest = page.substr(heading + 1);
  return std::string(rest.substr(0, rest.find("\n## ")));
}

}  // namespace hunch
