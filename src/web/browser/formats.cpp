// In place of the two files that call zlib and PCRE2, which no package offers for the browser.

#include <array>

#include "clearhead/formats/gzip.hpp"
#include "clearhead/formats/import/pattern.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/tensor/types.hpp"

namespace clearhead::detail {

extern "C" {
/// Whether the browser understands the pattern.
bool browser_compile(const char* pattern);
/// Returns the number of matches. Unless `ends` is null, it gets two offsets in bytes for each.
Size browser_match(const char* pattern, const char* bytes, Size size, Size* ends);
}

std::uint32_t crc_32(std::string_view bytes, std::uint32_t so_far) {
    static const auto remainders = [] {
        constexpr std::uint32_t polynomial = 0xEDB88320;  // RFC 1952
        std::array<std::uint32_t, 256> of_byte{};
        for (std::uint32_t byte = 0; byte < 256; ++byte) {
            of_byte[byte] = byte;
            for (int bit = 0; bit < 8; ++bit) {
                of_byte[byte] = (of_byte[byte] >> 1U) ^ (of_byte[byte] % 2 * polynomial);
            }
        }
        return of_byte;
    }();
    std::uint32_t remainder = ~so_far;
    for (const char byte : bytes) {
        remainder =
            (remainder >> 8U) ^ remainders[(remainder ^ static_cast<unsigned char>(byte)) % 256];
    }
    return ~remainder;
}

std::string gunzip(std::string_view /*bytes*/, const std::string& name) {
    fail("{} is gzipped, and cannot be unpacked in a browser", name);
}

Pattern::Pattern(const std::string& source) : code_(std::make_shared<std::string>(source)) {
    require(browser_compile(source.c_str()),
            "this browser cannot run this model's tokeniser; it needs a laptop");
}

std::vector<std::string_view> Pattern::matches(std::string_view text) const {
    const char* source = static_cast<const std::string*>(code_.get())->c_str();
    std::vector<Size> ends(2 * browser_match(source, text.data(), text.size(), nullptr));
    browser_match(source, text.data(), text.size(), ends.data());
    std::vector<std::string_view> found;
    for (Size i = 0; i < ends.size(); i += 2) {
        found.push_back(text.substr(ends[i], ends[i + 1] - ends[i]));
    }
    return found;
}

}  // namespace clearhead::detail
