#include "25-transfer/contest.hpp"

#include <bit>

#include "clearhead/formats/model_files.hpp"
#include "clearhead/runs/data_choice.hpp"
#include "clearhead/runs/evaluation.hpp"
#include "clearhead/runs/recipe_files.hpp"
#include "clearhead/runs/transfer.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/train/gradients.hpp"

namespace clearhead::ch25 {

namespace {

double loss_per_sentence(const Translator& translator, const Corpus& corpus, Size threads) {
    const Size limit = translator.model.config().max_length;
    const Examples examples = encode_corpus(corpus, *translator.tokenizer, limit).examples;
    require(!examples.empty(), "there are no validation pairs");
    double tokens = 0;
    for (const Example& example : examples) {
        tokens += static_cast<double>(example.target.size());
    }
    return validation_loss(translator.model, examples, threads) * tokens /
           static_cast<double>(examples.size());
}

}  // namespace

TranslationRun fine_tuning(const Corpus& pairs, const std::string& frozen) {
    const Path parent = shipped_model_folder();
    Recipe recipe = with_shape_of(load_translator(parent), preset("fine-tune"));
    recipe.freeze = frozen;
    return {.recipe = recipe, .train = pairs, .init = parent};
}

TranslationRun from_nothing(const Corpus& pairs) {
    Recipe recipe = preset("captions");  // 2 + 2 layers, d_model 64, 1,000 tokens
    recipe.training.epochs = 50;
    recipe.training.dropout = 0.2;
    return {.recipe = recipe, .train = pairs};
}

Marks mark(const Translator& translator, const Task& task, Size threads) {
    Marks marks{loss_per_sentence(translator, task.text.valid, threads),
                greedy_bleu(translator, task.text.test, threads).score, std::nullopt};
    if (!task.german_test.source.empty()) {
        marks.german_bleu = greedy_bleu(translator, task.german_test, threads).score;
    }
    return marks;
}

void watch_both_tasks(TranslationRun& run, const Task& task, LinePlot& plot) {
    constexpr Size sample = 100;
    std::vector<Corpus> texts = {first_pairs(task.text.valid, sample)};
    plot.series = {{.name = task.text.built_in ? "synthetic captions" : "French"}};
    if (!task.german_valid.source.empty()) {
        texts.push_back(first_pairs(task.german_valid, sample));
        plot.series.push_back({.name = "German"});
    }
    const Translator copy = load_translator(run.init);
    const auto add_points = [&plot, copy, texts, threads = run.recipe.training.threads](Size step) {
        for (Size i = 0; i < texts.size(); ++i) {
            plot.series[i].x.push_back(static_cast<double>(step));
            plot.series[i].y.push_back(greedy_bleu(copy, texts[i], threads).score);
        }
    };
    add_points(0);
    run.hooks.stop = [copy, add_points](const TrainingState& now) {
        if ((now.step() >= 8 && std::has_single_bit(now.step())) || now.finished()) {
            assign_weights(copy.model.parameters(), weights_of(now.optimiser->parameters),
                           "the run");
            add_points(now.step());
        }
        return false;
    };
}

}  // namespace clearhead::ch25
