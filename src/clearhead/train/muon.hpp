/// @file
/// The Muon optimiser (Jordan and others, 2024).
#pragma once

#include "clearhead/platform/products.hpp"
#include "clearhead/train/adam.hpp"

namespace clearhead {

/// A matrix that stretches in the same directions as x, but about equally in all of them: its
/// singular values are near 1. Each round can raise a small one 3.4 times.
Matrix orthogonalised(Matrix x, Size rounds);

/// Moves each of the layers' matrices against its average gradient, orthogonalised. Tables, biases,
/// gains and the generator are left to Adam, whose β₁ and weight decay serve for both.
struct Muon : Adam {
    explicit Muon(const Parameters& to_learn, const AdamSettings& for_adam = {},
                  Size chosen_rounds = 5, ProductPrecision products = ProductPrecision::single)
        : Adam(to_learn, for_adam), rounds(chosen_rounds), precision(products) {}

    Size rounds;                 ///< Of orthogonalised().
    ProductPrecision precision;  ///< For orthogonalising.

  private:
    void update(Size index, const Matrix& g, double rate) override;
};

}  // namespace clearhead
