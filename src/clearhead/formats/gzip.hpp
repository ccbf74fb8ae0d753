/// @file
/// Unpacking gzip, in which corpora are usually shipped, and its checksum.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace clearhead::detail {

/// Whether the bytes begin as gzip does. No UTF-8 text can.
inline bool is_gzip(std::string_view bytes) {
    return bytes.starts_with("\x1F\x8B");
}

/// The CRC-32 of the bytes, and of those before them whose own is `so_far`.
std::uint32_t crc_32(std::string_view bytes, std::uint32_t so_far = 0);

/// The contents of one gzip file, or of several joined end to end. `name` appears in errors.
std::string gunzip(std::string_view bytes, const std::string& name);

}  // namespace clearhead::detail
