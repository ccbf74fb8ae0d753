/// @file
/// Reading a safetensors file one tensor at a time, so that the file is never in memory twice.
#pragma once

#include <cstdint>
#include <fstream>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "clearhead/formats/safetensors.hpp"
#include "clearhead/tensor/block.hpp"

namespace clearhead {

/// What a file's header says of one tensor.
struct StoredTensor {
    std::string name;         ///< Its key.
    std::string type;         ///< Such as "F32".
    std::vector<Size> shape;  ///< Its dimensions.
    Size begin;               ///< Where its bytes begin, counted from the header's end,
    Size end;                 ///< and where they end.
};

/// An open file. Its errors name it.
class TensorReader {
  public:
    /// Reads the header, and checks that the tensors fill the rest with no gap or overlap.
    explicit TensorReader(const Path& path);

    const Metadata& metadata() const { return metadata_; }                 ///< From the header.
    const std::vector<StoredTensor>& tensors() const { return tensors_; }  ///< In the file's order.

    /// An F32, F16 or BF16 matrix, or a vector as one row. `inspect` is shown the stored bytes.
    Matrix read(const StoredTensor& tensor,
                const std::function<void(std::string_view)>& inspect = {});

    /// Some of its rows. In three dimensions, the rows of all its matrices are counted together.
    Matrix read_rows(const StoredTensor& tensor, Range rows,
                     const std::function<void(std::string_view)>& inspect = {});

    /// All its bytes as they are.
    void read_bytes(const StoredTensor& tensor, char* bytes);

  private:
    void read_header();
    void take(char* bytes, Size count, std::string_view what);

    std::string name_;
    std::ifstream stream_;
    std::uint64_t size_ = 0;
    std::uint64_t data_start_ = 0;
    Metadata metadata_;
    std::vector<StoredTensor> tensors_;
};

}  // namespace clearhead
