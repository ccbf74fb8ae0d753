/// @file
/// Running a model over many texts, without training it.
#pragma once

#include <functional>

#include "clearhead/tensor/block.hpp"

namespace clearhead {

/// Cuts texts of these lengths into runs of a few hundred tokens, and has `rows_for` make a row for
/// each text of each run, on up to `threads` threads. Returns all the rows in order.
Matrix in_groups(const std::vector<Size>& lengths, Size threads,
                 const std::function<Matrix(Range texts)>& rows_for);

/// The items in a range.
template <typename Item>
std::vector<Item> items_in(const std::vector<Item>& items, Range range) {
    return {items.data() + range.first, items.data() + range.first + range.count};
}

}  // namespace clearhead
