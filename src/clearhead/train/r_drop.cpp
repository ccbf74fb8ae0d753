#include "clearhead/train/r_drop.hpp"

#include "clearhead/ops/add.hpp"
#include "clearhead/ops/disagreement.hpp"
#include "clearhead/tensor/error.hpp"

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

/// The upper half of its logits is the model's, and the lower half the same with other dropout.
class RunTwice : public Model {
  public:
    explicit RunTwice(const Model& model) : model_(model) {}

    Tensor logits(const Sentences& source, const Sentences& target,
                  const Noise& noise) const override {
        Noise both = noise;
        for (const std::uint64_t key : noise.keys) {
            both.keys.push_back(mix(key, "again"));
        }
        return model_.logits(doubled(source), doubled(target), both);
    }
    const Parameters& parameters() const override { return model_.parameters(); }
    std::vector<Parameter> frozen_weights() const override { return model_.frozen_weights(); }

  private:
    const Model& model_;
};

}  // namespace

BatchResult r_drop_gradients(const Model& model, const Examples& examples, const Batch& batch,
                             BatchSettings settings, Real weight) {
    require(weight > 0, "R-Drop needs a weight above 0, not {}", weight);
    settings.loss = [usual = settings.loss, weight](const Tensor& logits, const Ids& targets,
                                                    const Smoothing& smoothing, Real tokens) {
        return usual(logits, doubled(targets).ids(), smoothing, 2 * tokens) +
               disagreement(logits, tokens / weight);
    };
    return batch_gradients(RunTwice(model), examples, batch, settings);
}

}  // namespace clearhead
