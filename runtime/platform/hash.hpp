// XXH3's 128 bits, as 32 hexadecimal digits.
#pragma once

#include <iosfwd>
#include <string>
#include <string_view>

namespace hunch {

[[nodiscard]] std::string hash_of_bytes(std::string_view bytes);
/// Of all that can still be read. The caller checks that the stream reached its end.
[[nodiscard]] std::string hash_of_stream(std::istream& stream);

}  // namespace hunch
