#include "clearhead/ops/dropout.hpp"

#include <cmath>

#include "clearhead/tensor/error.hpp"

namespace clearhead {

namespace {

/// A row of tosses, each of which comes up with probability p. The same key gives the same row.
class Coins {
  public:
    Coins(std::uint64_t key, double p)
        : key_(static_cast<std::uint32_t>(key)),
          threshold_(static_cast<std::uint32_t>(std::ldexp(p, 32))) {}  // p · 2³²

    bool comes_up(Size toss) const {
        return random_bits(key_, static_cast<std::uint32_t>(toss)) < threshold_;
    }

  private:
    std::uint32_t key_;
    std::uint32_t threshold_;
};

}  // namespace

Dropout::Dropout(Noise noise, Packing packing, std::uint64_t stack)
    : noise_(std::move(noise)), packing_(std::move(packing)), next_site_(stack << 32U) {
    require(noise_.dropout >= 0 && noise_.dropout < 1,
            "dropout must be at least 0 and below 1, not {}", noise_.dropout);
    require(noise_.dropout == 0 || noise_.keys.size() == packing_.size(),
            "dropout has {} keys for {} sentences", noise_.keys.size(), packing_.size());
}

Tensor Dropout::operator()(const Tensor& x) {
    if (noise_.dropout == 0) {
        return x;
    }
    const std::uint64_t site = next_site_++;
    return taped(drop(x.value(), site), dropout_backward, x, *this, site);
}

Matrix Dropout::drop(Matrix x, std::uint64_t site) const {
    const Real p = noise_.dropout;
    const Real scale = 1 / (1 - p);  // keeps each entry's expected value
    for (Size s = 0; s < noise_.keys.size(); ++s) {
        const Coins coins(mix(noise_.keys[s], site), p);
        Row sentence = joined_rows(x, packing_.at(s));
        for (Size j = 0; j < sentence.size(); ++j) {
            sentence.flat(j) *= coins.comes_up(j) ? 0 : scale;
        }
    }
    return x;
}

void dropout_backward(Tape& tape, Matrix& dy, const Tensor& x, const Dropout& dropout,
                      std::uint64_t site) {
    tape.add_gradient(x, dropout.drop(std::move(dy), site));
}

}  // namespace clearhead
