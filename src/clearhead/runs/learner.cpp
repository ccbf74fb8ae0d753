#include "clearhead/runs/learner.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "clearhead/formats/own_model.hpp"

namespace clearhead::detail {

Learner::Learner(const TextModel& model, const Recipe& recipe, std::optional<Adaptation> adaptation)
    : model_(model),
      adaptation_(std::move(adaptation)),
      adapter_(recipe.lora == 0 ? nullptr
                                : std::make_unique<LowRankAdapter>(model.model(), recipe.lora,
                                                                   recipe.training.seed)),
      learning_(
          without(adapter_ ? adapter_->parameters() : model.model().parameters(), recipe.freeze)) {
    const auto* translator = std::get_if<Transformer>(&model.network);
    if (adaptation_ && translator != nullptr) {
        adaptation_->experience = translator->experience;
    }
}

std::vector<Parameter> Learner::frozen() const {
    std::vector<Parameter> all = frozen_weights(model_.model().parameters(), learning_);
    if (adapter_) {
        std::ranges::copy(frozen_weights(adapter_->parameters(), learning_),
                          std::back_inserter(all));
    }
    return all;
}

void Learner::write(const Path& folder) const {
    if (adaptation_) {
        write_adaptation(*adaptation_, adapter_ ? adapter_->parameters() : learning_, folder);
    } else {
        write_own_model(model_, folder, Precision::single);
    }
}

void Learner::finish() {
    if (adapter_) {
        adapter_->merge();
    }
}

}  // namespace clearhead::detail
