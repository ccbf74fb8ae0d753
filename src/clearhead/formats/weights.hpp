/// @file
/// A model's weights as the matrices of a file, and back.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "clearhead/formats/safetensors.hpp"
#include "clearhead/models/model.hpp"

namespace clearhead {

/// Each parameter's numbers under its name.
TensorFile weights_of(const Parameters& parameters);

/// The matrix called `name`, which must have the shape of `like`. `origin` is for errors.
const Matrix& stored_matrix(const TensorFile& file, const std::string& name, const Tensor& like,
                            const Path& origin);

/// Gives each parameter the numbers stored under its name.
void assign_weights(const Parameters& parameters, const TensorFile& file, const Path& origin);

/// A number that changes with any weight.
std::uint64_t weights_fingerprint(const Model& model);
/// The same for some weights only.
std::uint64_t weights_fingerprint(const std::vector<Parameter>& weights);

}  // namespace clearhead
