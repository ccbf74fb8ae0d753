#include "clearhead/layers/mechanisms.hpp"

#include <algorithm>

#include "clearhead/layers/position_schemes.hpp"

namespace clearhead {
namespace {

/// These differ only by rounding, so a file need not say which a model has.
bool is_plain(const AttentionMechanism& mechanism) {
    const auto* function = mechanism.target<decltype(&packed_attention)>();
    return function != nullptr && (*function == &exact_attention ||
                                   *function == &packed_attention || *function == &tiled_attention);
}

bool same_table(const Tensor& a, const Tensor& b) {
    return a.role() == b.role() && a.value().shape() == b.value().shape() &&
           (a.role() != TensorRole::constant ||
            std::ranges::equal(a.value().storage(), b.value().storage()));
}

}  // namespace

bool same_mechanism(const AttentionMechanism& a, const AttentionMechanism& b) {
    if (a.target_type() != b.target_type()) {
        return false;
    }
    if (const auto* ours = a.target<RotatedAttention>()) {
        const auto* theirs = b.target<RotatedAttention>();
        return same_table(ours->waves, theirs->waves) && same_mechanism(ours->inner, theirs->inner);
    }
    if (const auto* ours = a.target<BiasedAttention>()) {
        const auto* theirs = b.target<BiasedAttention>();
        return ours->gain == theirs->gain && same_table(ours->table, theirs->table) &&
               same_mechanism(ours->inner, theirs->inner);
    }
    if (const auto* ours = a.target<PerformerAttention>()) {
        return same_table(ours->directions, b.target<PerformerAttention>()->directions);
    }
    return is_plain(a) && is_plain(b);
}

const PerformerAttention* performer_in(const AttentionMechanism& mechanism) {
    const auto* rope = mechanism.target<RotatedAttention>();
    return rope != nullptr ? performer_in(rope->inner) : mechanism.target<PerformerAttention>();
}

AttentionMechanism rebound(const AttentionMechanism& mechanism, const Parameters& from,
                           const Parameters& to) {
    AttentionMechanism copy = mechanism;
    if (auto* rope = copy.target<RotatedAttention>()) {
        rope->inner = rebound(rope->inner, from, to);
    } else if (auto* bias = copy.target<BiasedAttention>()) {
        bias->inner = rebound(bias->inner, from, to);
        for (const auto& [name, weight] : from.all()) {
            bias->table = weight.id() == bias->table.id() ? to.find(name) : bias->table;
        }
    }
    return copy;
}

}  // namespace clearhead
