// Files that are compressed with gzip, through zlib.
#pragma once

#include <string>
#include <string_view>

namespace hunch {

/// Throws Error, which calls the file `name`, if it is damaged, or as soon as it passes the limit.
[[nodiscard]] std::string unpack_gzip(std::string_view bytes, const std::string& name);
[[noreturn]] void refuse_large_gzip(const std::string& name);

}  // namespace hunch
