/// @file
/// The Adam optimiser (Kingma and Ba, 2015).
#pragma once

#include <vector>

#include "clearhead/train/optimiser.hpp"

namespace clearhead {

/// The defaults are those of the Transformer paper.
struct AdamSettings {
    double beta1 = 0.9;       ///< How slowly the average gradient forgets.
    double beta2 = 0.98;      ///< How slowly the average squared gradient forgets.
    double epsilon = 1e-9;    ///< Guards against dividing by 0.
    double weight_decay = 0;  ///< Matrices and tables shrink by rate · this a step (AdamW).
};

/// Moves each weight against its average gradient, in units of that gradient's usual size.
struct Adam : Optimiser {
    explicit Adam(const Parameters& to_learn, const AdamSettings& chosen = {});

    Memory memory() override { return {{"adam.m", &m}, {"adam.v", &v}}; }

    AdamSettings settings;  ///< How it learns.
    std::vector<Matrix> m;  ///< The running average of each gradient.
    std::vector<Matrix> v;  ///< The running average of each gradient's square.

  protected:
    void update(Size index, const Matrix& g, double rate) override;
};

}  // namespace clearhead
