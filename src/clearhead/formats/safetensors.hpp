/// @file
/// Named matrices on disk, in the safetensors format that PyTorch can read too.
#pragma once

#include <map>
#include <set>
#include <string>

#include "clearhead/platform/files.hpp"
#include "clearhead/tensor/matrix.hpp"
#include "clearhead/tensor/packed_matrix.hpp"

namespace clearhead {

/// How many bits a stored number has.
enum class Precision {
    single,  ///< 32
    half,    ///< 16: about three decimal digits, which is enough to translate with
};

using Metadata = std::map<std::string, std::string>;  ///< Free text, by name.

/// The contents of one file.
struct TensorFile {
    std::map<std::string, Matrix> tensors = {};  ///< By name.
    Metadata metadata = {};                      ///< From the header.
    std::set<std::string> vectors = {};  ///< The tensors to write with one dimension, for PyTorch.
    std::map<std::string, PackedMatrix> packed = {};  ///< Weights in fewer bits, by name.
};

/// Writes the length of a JSON header, the header, and the matrices' numbers.
void write_safetensors(const Path& path, const TensorFile& file,
                       Precision precision = Precision::single);

/// Reads a file of two-dimensional F32 or F16 tensors, and packed ones. Anything damaged is an
/// error.
TensorFile read_safetensors(const Path& path);

/// Reads no further than the header.
Metadata read_safetensors_metadata(const Path& path);

}  // namespace clearhead
