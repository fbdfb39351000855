// Text and numbers as a page shows them.
#pragma once

#include <string>
#include <string_view>

namespace hunch::report {

/// Safe as the text or an attribute of HTML and of XML. Bytes that neither allows are replaced.
[[nodiscard]] std::string escaped(std::string_view text);

/// About how wide the text is at a font size, erring on the wide side.
[[nodiscard]] double text_width(std::string_view text, double size);
/// With an ellipsis in the middle, if it would be wider than `room`: names often differ only at one end.
[[nodiscard]] std::string shortened(std::string_view text, double size, double room);

/// To so many significant digits, and with all of a whole part below a million. NaN is a dash.
[[nodiscard]] std::string rounded(double value, int digits = 3);
[[nodiscard]] std::string with_decimals(double value, int decimals);

}  // namespace hunch::report
