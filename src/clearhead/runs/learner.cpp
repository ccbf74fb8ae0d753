#include "clearhead/runs/learner.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "clearhead/formats/own_model.hpp"

namespace clearhead::detail {

namespace {

/// With an adapter, only its matrices can learn, and a classifier's head.
Parameters able_to_learn(const TextModel& model, const LowRankAdapter* adapter) {
    const Parameters& own = model.model().parameters();
    if (adapter == nullptr) {
        return own;
    }
    std::vector<Parameter> able = adapter->parameters().all();
    std::ranges::copy_if(own.all(), std::back_inserter(able), [&](const Parameter& weight) {
        return !model.labels.empty() && belongs_to(weight.name, "generator");
    });
    return own.only(able);
}

}  // namespace

Learner::Learner(const TextModel& model, const Recipe& recipe, std::optional<Adaptation> adaptation,
                 const TensorFile& learned)
    : model_(model),
      adaptation_(std::move(adaptation)),
      adapter_(recipe.lora == 0 ? nullptr : adapter_for(model, recipe.lora, recipe.training.seed)),
      learning_(without(able_to_learn(model, adapter_.get()), recipe.freeze)) {
    if (!adaptation_) {
        return;
    }
    adaptation_->labels = model.labels;
    adaptation_->chat = model.chat;
    if (const auto* translator = std::get_if<Transformer>(&model.network)) {
        adaptation_->experience = translator->experience;
    }
    std::vector<Parameter> stored =
        adapter_ ? adapter_->parameters().all() : std::vector<Parameter>();
    for (auto [name, matrix] : stored) {
        if (learned.tensors.contains(name)) {
            matrix.assign(learned.tensors.at(name));
        }
    }
    for (const Parameter& weight : model.model().parameters().all()) {
        const bool is_head = !model.labels.empty() && belongs_to(weight.name, "generator");
        if (is_head || learned.tensors.contains(weight.name) ||
            std::ranges::count(learning_.all(), weight.name, &Parameter::name) > 0) {
            stored.push_back(weight);
        }
    }
    stored_ = learning_.only(stored);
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
        write_adaptation(*adaptation_, stored_, folder);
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
