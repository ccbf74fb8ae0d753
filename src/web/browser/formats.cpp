// In place of the two files that call zlib and PCRE2, which no package offers for the browser.

#include "clearhead/formats/gzip.hpp"
#include "clearhead/formats/import/pattern.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead::detail {
namespace {

[[noreturn]] void refuse_patterns() {
    fail("published models do not run in a browser");
}

}  // namespace

std::uint32_t crc_32(std::string_view bytes, std::uint32_t so_far) {
    constexpr std::uint32_t polynomial = 0xEDB88320;  // RFC 1952
    std::uint32_t remainder = ~so_far;
    for (const char byte : bytes) {
        remainder ^= static_cast<unsigned char>(byte);
        for (int bit = 0; bit < 8; ++bit) {
            remainder = (remainder >> 1U) ^ (remainder % 2 * polynomial);
        }
    }
    return ~remainder;
}

std::string gunzip(std::string_view /*bytes*/, const std::string& name) {
    fail("{} is gzipped, and cannot be unpacked in a browser", name);
}

Pattern::Pattern(const std::string& /*source*/) {
    refuse_patterns();
}

std::vector<std::string_view> Pattern::matches(std::string_view /*text*/) const {
    refuse_patterns();
}

std::string Pattern::replaced(
    std::string_view /*text*/,
    const std::function<std::string(std::string_view)>& /*change*/) const {
    refuse_patterns();
}

}  // namespace clearhead::detail
