#include "clearhead/formats/tensor_reader.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>
#include <nlohmann/json.hpp>
#include <numeric>
#include <utility>
#include <xtl/xhalf_float.hpp>

#include "clearhead/formats/json_numbers.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {
namespace {

using nlohmann::json;

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

/// The upper half of a float: the same range, with about two decimal digits.
struct BrainFloat {
    std::uint16_t bits;
    explicit operator float() const { return std::bit_cast<float>(std::uint32_t{bits} << 16U); }
};

template <typename Stored>
void unpack(std::string_view bytes, Real* numbers) {
    for (Size i = 0; i < bytes.size() / sizeof(Stored); ++i) {
        Stored number{};
        std::memcpy(static_cast<void*>(&number), &bytes[i * sizeof(Stored)], sizeof(Stored));
        numbers[i] = static_cast<float>(number);
    }
}

bool is_readable(const std::string& type) {
    return type == "F32" || type == "F16" || type == "BF16";
}

StoredTensor described(const std::string& name, const json& entry) {
    const auto [begin, end] =
        detail::whole_numbers<2>(entry.at("data_offsets"), "a tensor's offsets");
    StoredTensor tensor{name, entry.at("dtype").get<std::string>(), {}, begin, end};
    const auto& shape = entry.at("shape").get_ref<const json::array_t&>();
    for (const json& extent : shape) {
        require(extent.is_number_unsigned(), "a shape must be {} whole numbers", shape.size());
        tensor.shape.push_back(extent.get<Size>());
    }
    return tensor;
}

}  // namespace

TensorReader::TensorReader(const Path& path)
    : name_(path.string()), stream_(path, std::ios::binary) {
    std::error_code problem;
    size_ = std::filesystem::file_size(path, problem);
    require(!problem && stream_, "cannot read {}: {}", name_,
            problem ? problem.message() : std::strerror(errno));
    try {
        read_header();
    } catch (const json::exception&) {
        fail("{} is damaged: its header is not a safetensors header", name_);
    } catch (const Error& error) {
        fail("{} is damaged: {}", name_, error.what());
    }
}

void TensorReader::take(char* bytes, Size count, std::string_view what) {
    stream_.read(bytes, static_cast<std::streamsize>(count));
    require(!stream_.fail(), "it is cut short in {}", what);
}

void TensorReader::read_header() {
    constexpr Size most_header_bytes = 100000000;  // the format's own limit
    std::uint64_t length = 0;
    take(reinterpret_cast<char*>(&length), sizeof length, "its header");
    require(length <= most_header_bytes, "it does not begin as a safetensors file does");
    data_start_ = sizeof length + length;
    require(data_start_ <= size_, "it is cut short in its header");
    std::string text(static_cast<Size>(length), '\0');
    take(text.data(), text.size(), "its header");

    const json header = json::parse(text);
    for (const auto& [name, entry] : header.get_ref<const json::object_t&>()) {
        if (name != "__metadata__") {
            tensors_.push_back(described(name, entry));
        } else if (!entry.is_null()) {
            entry.get_to(metadata_);
        }
    }
    std::ranges::sort(tensors_, {},
                      [](const StoredTensor& t) { return std::pair(t.begin, t.end); });
    Size reached = 0;
    for (const StoredTensor& tensor : tensors_) {
        // Tensors that shared bytes could claim far more memory than the file takes.
        require(tensor.begin == reached && tensor.begin <= tensor.end,
                "its tensors overlap or leave a gap");
        require(tensor.end <= size_ - data_start_, "it is cut short in {}", tensor.name);
        reached = tensor.end;
    }
    require(reached == size_ - data_start_, "it has {} bytes after its last tensor",
            size_ - data_start_ - reached);
}

Matrix TensorReader::read(const StoredTensor& tensor,
                          const std::function<void(std::string_view)>& inspect) {
    const std::vector<Size>& shape = tensor.shape;
    require(shape.size() == 1 || shape.size() == 2 || !is_readable(tensor.type),
            "{}: {} has {} dimensions, and Clearhead reads matrices and vectors", name_,
            tensor.name, shape.size());
    return read_rows(tensor, {0, shape.size() == 2 ? shape[0] : 1}, inspect);
}

void TensorReader::read_bytes(const StoredTensor& tensor, char* bytes) {
    stream_.seekg(static_cast<std::streamoff>(data_start_ + tensor.begin));
    take(bytes, tensor.end - tensor.begin, tensor.name);
}

Matrix TensorReader::read_rows(const StoredTensor& tensor, Range rows,
                               const std::function<void(std::string_view)>& inspect) {
    const auto& [name, type, shape, begin, end] = tensor;
    require(is_readable(type), "{}: {} holds {}, and Clearhead reads F32, F16 and BF16", name_,
            name, type);
    const Size each = type == "F32" ? 4 : 2;
    const double numbers =
        std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies());  // cannot wrap
    require(
        !shape.empty() && numbers * static_cast<double>(each) == static_cast<double>(end - begin),
        "{} is damaged: {} bytes cannot hold a {} matrix for {}", name_, end - begin,
        fmt::join(shape, "x"), name);
    const Size width = shape.back();
    require(static_cast<double>(rows.first + rows.count) * static_cast<double>(width) <= numbers,
            "{}: {} has too few rows", name_, name);
    const auto convert = type == "F32"   ? unpack<float>
                         : type == "F16" ? unpack<xtl::half_float>
                                         : unpack<BrainFloat>;
    Matrix m = unfilled(rows.count, width);
    std::string piece;
    stream_.seekg(static_cast<std::streamoff>(data_start_ + begin + rows.first * width * each));
    for (Size done = 0; done < m.size(); done += piece.size() / each) {
        piece.resize(std::min<Size>(m.size() - done, 1U << 16U) * each);
        take(piece.data(), piece.size(), name);
        convert(piece, m.data() + done);
        if (inspect) {
            inspect(piece);
        }
    }
    return m;
}

}  // namespace clearhead
