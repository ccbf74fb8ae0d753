/// @file
/// Which experts a model uses.
#pragma once

#include "clearhead/models/any_model.hpp"
#include "clearhead/text/batches.hpp"

namespace clearhead::ch40 {

/// [layers, experts]: the share of the examples' target tokens that go to each expert.
Matrix loads_on(const TextModel& model, const Examples& examples);

/// For each layer, the share of one text's routes that would have to change to give the other's
/// loads.
std::vector<double> differences(const Matrix& first, const Matrix& second);

}  // namespace clearhead::ch40
