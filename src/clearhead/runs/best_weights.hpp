/// @file
/// Keeping the weights that did best on the validation text.
#pragma once

#include <functional>
#include <limits>
#include <utility>
#include <vector>

#include "clearhead/layers/parameters.hpp"

namespace clearhead {

/// A model that goes on learning a small text gets worse at any other, so its last weights are
/// often not its best. This holds a copy of the best.
class BestWeights {
  public:
    /// `weights` are those that learn.
    explicit BestWeights(Parameters weights) : weights_(std::move(weights)) {}

    /// Copies the weights as they are now, if their loss is the lowest so far.
    void consider(double loss);

    /// Takes a copy from a checkpoint, and has `measure` find its loss.
    void restore(std::vector<Matrix> copy, const std::function<double()>& measure);

    /// Runs `work` while the model has the best weights, if there are any.
    void lend_to(const std::function<void()>& work);

    /// Exchanges the model's weights and the copy.
    void swap();

    const std::vector<Matrix>& copy() const { return copy_; }  ///< Empty until consider().
    double loss() const { return loss_; }                      ///< That of the copy.

  private:
    Parameters weights_;
    std::vector<Matrix> copy_;
    double loss_ = std::numeric_limits<double>::infinity();
};

}  // namespace clearhead
