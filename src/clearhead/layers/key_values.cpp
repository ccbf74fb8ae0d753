#include "clearhead/layers/key_values.hpp"

#include <algorithm>
#include <utility>

#include "clearhead/tensor/error.hpp"

namespace clearhead {

Size cached_numbers(const LayerShape& shape, Size layers) {
    return layers * shape.shared_heads() * (shape.key_width() + shape.value_width());
}

void KeyValueCache::advance(const std::vector<Size>& parents, const Sentences& input) {
    newest_ = input.packing();
    Packing inherited;
    Size longest = 0;
    for (Size i = 0; i < parents.size(); ++i) {
        inherited.push_back(places_.at(parents[i]));
        longest = std::max(longest, inherited[i].count + newest_.at(i).count);
    }
    require(longest <= max_length_, "a sentence has more than {} tokens", max_length_);

    const bool afresh = longest > room_ || parents.size() > slots_;
    if (afresh) {  // growing by half each time, the copying adds up to a few times the final size
        room_ = std::min(longest + longest / 2 + 8, max_length_);
        slots_ = parents.size();
    }
    const std::vector<Move> moves = find_places(inherited, afresh);
    for (auto& [layer, store] : stores_) {
        rearrange(store.first, moves, afresh);
        rearrange(store.second, moves, afresh);
    }
}

void KeyValueCache::cut_back(Size length) {
    for (Range& place : places_) {
        place.count = std::min(place.count, length);
    }
}

/// If a copy of the cache still shares the store, `release` gives this one numbers of its own.
void KeyValueCache::rearrange(Tensor& store, const std::vector<Move>& moves, bool afresh) const {
    Matrix old = std::move(store).release();
    Matrix larger = zeros(afresh ? slots_ * room_ : 0, columns(old));
    Matrix& now = afresh ? larger : old;
    for (const auto& [from, to] : moves) {
        std::copy_n(row(old, from.first).data(), from.count * columns(old), row(now, to).data());
    }
    store = Tensor(std::move(now), TensorRole::constant);
}

/// A parent's first extension takes over its stretch. Each further one gets a copy in a free one.
std::vector<KeyValueCache::Move> KeyValueCache::find_places(const Packing& parents, bool afresh) {
    std::vector<bool> taken(slots_);
    std::vector<Size> homeless;
    places_ = parents;
    for (Size i = 0; i < parents.size(); ++i) {
        if (afresh || taken[parents[i].first / room_]) {
            homeless.push_back(i);
        } else {
            taken[parents[i].first / room_] = true;
        }
        places_[i].count += newest_[i].count;
    }
    std::vector<Move> moves;
    Size slot = 0;
    for (const Size i : homeless) {
        while (taken[slot]) {
            ++slot;
        }
        places_[i].first = slot++ * room_;
        moves.push_back({parents[i], places_[i].first});
    }
    return moves;
}

void KeyValueCache::append(Tensor& past, const Tensor& newest) const {
    require_shape(newest.value(), newest_.back().first + newest_.back().count, past.columns(),
                  "what is to be cached");
    for (Size i = 0; i < places_.size(); ++i) {
        const Size end = places_[i].first + places_[i].count;
        std::copy_n(row(newest.value(), newest_[i].first).data(), newest_[i].count * past.columns(),
                    row(past.mutable_value(), end - newest_[i].count).data());
    }
}

std::pair<Tensor, Tensor> KeyValueCache::extend(const MultiHeadAttention& layer, const Tensor& k,
                                                const Tensor& v) {
    if (!stores_.contains(&layer)) {
        const auto room_for = [&](const Tensor& x) {
            return Tensor(zeros(slots_ * room_, x.columns()), TensorRole::constant);
        };
        stores_.try_emplace(&layer, room_for(k), room_for(v));
    }
    auto& [keys, values] = stores_.at(&layer);
    if (k.rows() > 0) {
        append(keys, k);
        append(values, v);
    }
    return {keys, values};
}

}  // namespace clearhead
