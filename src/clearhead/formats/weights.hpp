/// @file
/// A model's weights as the matrices of a file, and back.
#pragma once

#include <string>

#include "clearhead/formats/safetensors.hpp"
#include "clearhead/layers/parameters.hpp"

namespace clearhead {

/// Each parameter's numbers under its name.
TensorFile weights_of(const Parameters& parameters);

/// The matrix called `name`, which must have the shape of `like`. `origin` is for errors.
const Matrix& stored_matrix(const TensorFile& file, const std::string& name, const Tensor& like,
                            const Path& origin);

/// Gives each parameter the numbers stored under its name.
void assign_weights(const Parameters& parameters, const TensorFile& file, const Path& origin);

/// Writes the weights alone into one file. Unlike a model's folder, it can hold those of any layer.
void save_weights(const Parameters& parameters, const Path& file);

/// Reads them back, into a model that has been built in the same way.
void load_weights(const Parameters& parameters, const Path& file);

}  // namespace clearhead
