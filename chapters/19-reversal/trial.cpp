#include "19-reversal/trial.hpp"

#include <algorithm>

#include "19-reversal/mirror.hpp"
#include "19-reversal/models.hpp"
#include "clearhead/report/confusion.hpp"
#include "clearhead/train/trainer.hpp"

namespace clearhead::ch19 {

Examples reversal_examples(const Task& task, Size count, std::string_view purpose) {
    Random random(mix(task.seed, purpose));
    Examples examples(std::min(count, task.sequences), {Ids(task.length), Ids(task.length)});
    for (auto& [source, target] : examples) {
        for (Size i = 0; i < task.length; ++i) {
            source[i] = target[task.length - 1 - i] = random.below(task.symbols);
        }
    }
    return examples;
}

namespace {

TrainingConfig training_config(const Task& task, const ReversalRecipe& recipe) {
    return {.steps = task.steps,
            .batch_tokens = recipe.batch * task.length,
            .learning_rate = recipe.rate,
            .warmup = 50,
            .schedule = Decay::cosine,
            .adam = recipe.adam,
            .clip = 5,
            .dropout = 0,
            .smoothing = 0,
            .seed = task.seed,
            .threads = task.threads};
}

/// The model is an EncoderOnly or a TutorialModel.
Trial train_and_test(auto model, const Task& task, const TrainingConfig& config) {
    const auto accuracy = [&](std::span<const Example> examples) {
        return mark(model, examples, task.symbols, task.threads).accuracy();
    };
    const Examples valid = reversal_examples(task, 1000, "validation");
    Trial trial{.parameters = model.parameters().count()};
    const auto stop = [&](const TrainingState& now) {
        if (now.step() % 25 != 0 && !now.finished()) {
            return false;
        }
        // Marking all 1,000 sequences each time would cost as much as the training between.
        const double rough = accuracy(std::span(valid).first(std::min<Size>(16, valid.size())));
        trial.curve.emplace_back(now.step(), rough);
        if (rough >= good_enough || now.finished()) {
            trial.valid = accuracy(valid);
        }
        return trial.valid >= good_enough;
    };
    const TrainingData data{.train = reversal_examples(task, 50'000, "train")};
    trial.steps = train(model, data, config, {.stop = stop, .quiet = true}).step();
    trial.test = accuracy(reversal_examples(task, 10'000, "test"));

    AttentionLog log;
    model.classify(valid.front().source, {}, &log);
    trial.mirror = mirror_weight(log.front().front());  // of the only layer's only head
    return trial;
}

}  // namespace

Trial try_recipe(const Task& task, const ReversalRecipe& recipe) {
    const TrainingConfig config = training_config(task, recipe);
    if (recipe.tutorial_model) {
        return train_and_test(TutorialModel(task.length, task.symbols, task.seed), task, config);
    }
    const EncoderOnly model = our_model(task.length, task.symbols, recipe.pytorch_start, task.seed);
    return train_and_test(model, task, config);
}

}  // namespace clearhead::ch19
