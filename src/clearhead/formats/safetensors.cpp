#include "clearhead/formats/safetensors.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <nlohmann/json.hpp>
#include <sstream>
#include <xtl/xhalf_float.hpp>

#include "clearhead/formats/gzip.hpp"
#include "clearhead/formats/tensor_reader.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

namespace {

using nlohmann::json;
using Half = xtl::half_float;

constexpr const char* metadata_key = "__metadata__";
// Ours, among the metadata. The format has no checksum, so a flipped bit would pass unnoticed.
constexpr const char* crc_key = "crc32";

std::string_view bytes_of(const PackedMatrix& m) {
    return {reinterpret_cast<const char*>(m.bytes()), m.size_in_bytes()};
}

std::string correction_name(const std::string& weight, Size number, char factor) {
    return fmt::format("{}.correction.{}.{}", weight, number, factor);
}

/// Its shape and bits stand in the metadata, under its own name.
PackedMatrix read_packed(TensorReader& reader, const StoredTensor& tensor, const std::string& facts,
                         const Path& path) {
    Size inputs = 0;
    Size outputs = 0;
    Size bits = 0;
    std::istringstream(facts) >> inputs >> outputs >> bits;
    require((bits == 4 || bits == 8 || bits == 16) && std::min(inputs, outputs) > 0 &&
                std::max(inputs, outputs) <= 1U << 30U &&
                PackedMatrix::bytes_for(inputs, outputs, bits) == tensor.end - tensor.begin,
            "{} is damaged: the bytes of {} do not fit its shape", path.string(), tensor.name);
    PackedMatrix matrix(inputs, outputs, bits);
    reader.read_bytes(tensor, reinterpret_cast<char*>(matrix.bytes()));
    return matrix;
}

void gather_corrections(TensorFile& file) {
    for (auto& [name, matrix] : file.packed) {
        for (Size i = 0; file.tensors.contains(correction_name(name, i, 'a')); ++i) {
            const Matrix a = file.tensors[correction_name(name, i, 'a')];
            const Matrix b = file.tensors[correction_name(name, i, 'b')];
            require_shape(a, matrix.inputs(), rows(b), "a correction of " + name);
            require_shape(b, rows(b), matrix.outputs(), "a correction of " + name);
            matrix.corrections.push_back({a, b});
            file.tensors.erase(correction_name(name, i, 'a'));
            file.tensors.erase(correction_name(name, i, 'b'));
        }
    }
}

template <typename Stored>
std::string bytes_as(const Matrix& m) {
    const std::vector<Stored> numbers(m.data(), m.data() + m.size());
    return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Stored)};
}

/// The header's length, and then its text.
std::string framed(const json& header) {
    std::string text = header.dump();
    text.append((8 - text.size() % 8) % 8, ' ');  // readers like the numbers to be aligned
    const std::uint64_t length = text.size();
    return std::string(reinterpret_cast<const char*>(&length), sizeof length) + text;
}

}  // namespace

void write_safetensors(const Path& path, const TensorFile& file, Precision precision) {
    json header = {{metadata_key, file.metadata}};
    std::vector<std::string_view> pieces{""};  // the header's place, and then each tensor
    Size end = 0;
    std::uint32_t crc = 0;
    const auto add = [&](const std::string& name, const char* type, const json& shape,
                         std::string_view bytes) {
        header[name] = {{"dtype", type},
                        {"shape", shape},
                        {"data_offsets", json::array({end, end + bytes.size()})}};
        end += bytes.size();
        crc = detail::crc_32(bytes, crc);
        pieces.push_back(bytes);
    };

    std::deque<std::string> converted;  // a deque's entries stay where they are as it grows
    const auto add_matrix = [&](const std::string& name, const Matrix& m) {
        constexpr Real largest_half = 65504;
        const bool half = precision == Precision::half;
        const auto too_large = [](Real x) { return std::abs(x) > largest_half; };
        require(!half || std::none_of(m.data(), m.data() + m.size(), too_large),
                "{} has numbers too large for half precision", name);
        const json shape = file.vectors.contains(name) ? json::array({m.size()})
                                                       : json::array({rows(m), columns(m)});
        converted.push_back(half ? bytes_as<Half>(m) : bytes_as<float>(m));
        add(name, half ? "F16" : "F32", shape, converted.back());
    };

    for (const auto& [name, m] : file.tensors) {
        add_matrix(name, m);
    }
    for (const auto& [name, m] : file.packed) {
        add(name, "U8", json::array({m.size_in_bytes()}), bytes_of(m));
        header[metadata_key][name] = fmt::format("{} {} {}", m.inputs(), m.outputs(), m.bits());
        for (Size i = 0; i < m.corrections.size(); ++i) {
            add_matrix(correction_name(name, i, 'a'), m.corrections[i].a);
            add_matrix(correction_name(name, i, 'b'), m.corrections[i].b);
        }
    }
    header[metadata_key][crc_key] = std::to_string(crc);

    const std::string start = framed(header);
    pieces.front() = start;
    write_pieces(path, pieces);
}

TensorFile read_safetensors(const Path& path) {
    TensorReader reader(path);
    TensorFile file{.metadata = reader.metadata()};
    std::uint32_t crc = 0;
    for (const StoredTensor& tensor : reader.tensors()) {
        if (tensor.type == "U8" && file.metadata.contains(tensor.name)) {
            const PackedMatrix m =
                read_packed(reader, tensor, file.metadata.extract(tensor.name).mapped(), path);
            crc = detail::crc_32(bytes_of(m), crc);
            file.packed.emplace(tensor.name, m);
            continue;
        }
        require(tensor.type == "F32" || tensor.type == "F16",
                "{}: {} holds {}, and Clearhead's own files hold F32 and F16", path.string(),
                tensor.name, tensor.type);
        require(tensor.shape.size() == 2,
                "{}: {} is not a matrix, and Clearhead's own files hold only those", path.string(),
                tensor.name);
        file.tensors[tensor.name] =
            reader.read(tensor, [&](std::string_view bytes) { crc = detail::crc_32(bytes, crc); });
    }
    if (const auto stored = file.metadata.extract(crc_key)) {
        require(stored.mapped() == std::to_string(crc),
                "{} is damaged: its numbers do not match their checksum", path.string());
    }
    gather_corrections(file);
    return file;
}

Metadata read_safetensors_metadata(const Path& path) {
    return TensorReader(path).metadata();
}

}  // namespace clearhead
