/// @file
/// How well a classifier of texts did, as tables.
#pragma once

#include "clearhead/report/confusion.hpp"
#include "clearhead/report/labels.hpp"

namespace clearhead {

/// The accuracy on each label, of the model and of a count of words, and then the model's confusion
/// matrix. With over twelve labels, its largest mistakes stand for that.
std::string label_tables(const Labels& labels, const Confusion& model, const Confusion& baseline);

}  // namespace clearhead
