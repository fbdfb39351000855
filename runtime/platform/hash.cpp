#include "runtime/platform/hash.hpp"

#include <fmt/format.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <istream>

namespace hunch {
namespace {

std::string hash_text(XXH128_hash_t hash) { return fmt::format("{:016x}{:016x}", hash.high64, hash.low64); }

}  // namespace

std::string hash_of_bytes(std::string_view bytes) { return hash_text(XXH3_128bits(bytes.data(), bytes.size())); }

std::string hash_of_stream(std::istream& stream) {
  XXH3_state_t state{};
  XXH3_128bits_reset(&state);
  std::array<char, 65536> chunk{};
  while (stream.read(chunk.data(), chunk.size()).gcount() > 0) {
    XXH3_128bits_update(&state, chunk.data(), stream.gcount());
  }
  return hash_text(XXH3_128bits_digest(&state));
}

}  // namespace hunch
