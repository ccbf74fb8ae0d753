#include "clearhead/train/r_drop.hpp"

#include "clearhead/ops/add.hpp"
#include "clearhead/ops/disagreement.hpp"

namespace clearhead {
namespace {

Sentences doubled(const Sentences& once) {
    Sentences twice = once;
    for (const Range sentence : once.packing()) {
        const TokenId* first = once.ids().data() + sentence.first;
        twice.add(Ids(first, first + sentence.count));
    }
    return twice;
}

/// The share, and below it the same sentences with other dropout.
Share twice_over(const Share& once) {
    Share twice = once;
    twice.source = doubled(once.source);
    twice.target = doubled(once.target);
    twice.weights.insert(twice.weights.end(), once.weights.begin(), once.weights.end());
    twice.divisor *= 2;
    for (const std::uint64_t key : once.noise.keys) {
        twice.noise.keys.push_back(mix(key, "again"));
    }
    return twice;
}

}  // namespace

Objective r_drop(Real weight) {
    if (weight == 0) {
        return token_loss;
    }
    return [weight](const Model& model, const Share& share) {
        const Share twice = twice_over(share);
        const Tensor logits = model.logits(twice.source, twice.target, twice.noise);
        return weighted_loss(logits, twice) + disagreement(logits, share.divisor / weight);
    };
}

}  // namespace clearhead
