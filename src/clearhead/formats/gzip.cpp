#include "clearhead/formats/gzip.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <limits>
#include <memory>

#include "clearhead/formats/size_check.hpp"
#include "clearhead/platform/reading.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

namespace {

void unpack(std::string_view bytes, const std::string& name, const detail::Inspector& take) {
    require(bytes.size() <= std::numeric_limits<uInt>::max(), "{} is over 4 GB", name);
    z_stream stream{};
    constexpr int gzip_format = 16 + MAX_WBITS;
    require(inflateInit2(&stream, gzip_format) == Z_OK, "cannot start to unpack {}", name);
    const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, inflateEnd);
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
    stream.avail_in = static_cast<uInt>(bytes.size());

    std::array<char, 1U << 16U> chunk{};
    for (int status = Z_OK; status != Z_STREAM_END || stream.avail_in > 0;) {
        if (status == Z_STREAM_END) {
            inflateReset(&stream);  // another gzip file follows
        }
        stream.next_out = reinterpret_cast<Bytef*>(chunk.data());
        stream.avail_out = chunk.size();
        status = inflate(&stream, Z_NO_FLUSH);
        require(status == Z_OK || status == Z_STREAM_END, "{} is a damaged or truncated gzip file",
                name);
        take({chunk.data(), chunk.size() - stream.avail_out});
    }
}

}  // namespace

namespace detail {

std::uint32_t crc_32(std::string_view bytes, std::uint32_t so_far) {
    return crc32_z(so_far, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::string gunzip(std::string_view bytes, const std::string& name) {
    unpack(bytes, name, SizeCheck(name));  // keeps nothing: a megabyte can unpack to a gigabyte
    std::string text;
    unpack(bytes, name, [&](std::string_view piece) { text += piece; });
    return text;
}

}  // namespace detail

}  // namespace clearhead
