#include "clearhead/runs/best_weights.hpp"

namespace clearhead {

void BestWeights::consider(double loss) {
    if (loss < loss_) {
        loss_ = loss;
        copy_.clear();
        for (const Parameter& weight : weights_.all()) {
            copy_.push_back(weight.tensor.value());
        }
    }
}

void BestWeights::restore(std::vector<Matrix> copy, const std::function<double()>& measure) {
    copy_ = std::move(copy);
    if (!copy_.empty()) {
        lend_to([&] { loss_ = measure(); });
    }
}

void BestWeights::lend_to(const std::function<void()>& work) {
    swap();
    work();
    swap();
}

void BestWeights::swap() {
    for (Size i = 0; i < copy_.size(); ++i) {
        Tensor weight = weights_.all()[i].tensor;
        std::swap(weight.mutable_value(), copy_[i]);
    }
}

}  // namespace clearhead
