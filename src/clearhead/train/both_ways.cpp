#include "clearhead/train/both_ways.hpp"

#include <utility>

namespace clearhead {

Examples turned_by_lot(const Examples& examples, const Batch& batch, Random& random) {
    Examples turned;
    for (const Size index : batch) {
        Example& pair = turned.emplace_back(examples.at(index));
        if (random.below(2) == 1) {
            std::swap(pair.source, pair.target);
        }
    }
    return turned;
}

}  // namespace clearhead
