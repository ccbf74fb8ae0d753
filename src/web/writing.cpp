// Chapter 29: a small GPT learns from the reader's text, and then writes.

#include <fmt/format.h>

#include <memory>

#include "clearhead/decode/generation.hpp"
#include "clearhead/formats/model_folder.hpp"
#include "clearhead/formats/text_files.hpp"
#include "clearhead/runs/fitting.hpp"
#include "clearhead/runs/recipe_files.hpp"
#include "clearhead/runs/task.hpp"
#include "clearhead/text/hold_out.hpp"
#include "clearhead/text/windows.hpp"
#include "clearhead/train/trainer.hpp"
#include "web/loss_curve.hpp"
#include "web/panels.hpp"

namespace clearhead::web {
namespace {

struct WritingOptions {
    std::string text;
    std::string model = "model";
    std::string prompt;
    Size steps = 300;
    Generation how{.tokens = 60, .sampling = {.temperature = 0.7, .top_p = 0.9}};
};

/// The preset `text`, cut down to what one core of a phone can train.
Recipe small_recipe(Size bytes, Size steps) {
    Recipe recipe = preset("text");
    recipe.model.vocabulary = 600;
    recipe.model.max_length = 64;
    recipe.model.decoder_layers = 2;
    recipe.model.layer.d_model = 64;
    recipe.model.layer.d_ff = 168;
    recipe.training.batch_tokens = 512;
    recipe.training.steps = steps;
    recipe.training.threads = 1;
    return fitted_to_text(recipe, bytes, {"steps"});
}

std::string sample_of(const TextModel& model, const WritingOptions& options) {
    return options.prompt + generate(model, options.prompt, options.how).text;
}

void learn_from_text(const WritingOptions& options) {
    require_valid(options.how.sampling);  // before the last model is replaced
    const std::string whole = read_text(options.text);
    require(whole.size() >= 1000 && whole.size() <= 1'000'000,
            "the text must have from 1,000 to 1,000,000 bytes, and this has {}", whole.size());
    const Documents text = hold_out({whole});
    const Recipe recipe = small_recipe(whole.size(), options.steps);
    const TrainingTask& task = task_for(recipe);
    const auto tokenizer =
        learn_tokenizer(recipe.tokenizer, task.tokenizer_text(text.train), recipe.model.vocabulary);
    const auto examples = [&](const Corpus& part) {
        return task.examples(part, *tokenizer, recipe.model.max_length).examples;
    };

    TextModel model{task.untrained(recipe, tokenizer->size()), tokenizer};
    const auto watch = [&](const TrainingState& now) {
        if (now.step() == 1 || now.step() % 20 == 0 || now.finished()) {
            save_text_model(model, options.model);  // so that a run that is stopped can still write
            show_text("Training", fmt::format("step {} of {}, with {} parameters", now.step(),
                                              now.total_steps, model.model().parameters().count()));
            show_text("Model-written text", sample_of(model, options));
            show_loss(now.metrics);
        }
        return false;
    };
    train(std::get<DecoderOnly>(model.network), {examples(text.train), examples(text.valid)},
          recipe.training, {.stop = watch, .quiet = true});
}

void write_more(const WritingOptions& options) {
    require(kind_of_folder(options.model) == FolderKind::own,
            "there is no model yet; train one first");
    show_text("Your sample", sample_of(open_model(options.model), options));
}

}  // namespace

void add_writing(CommandLine& app) {
    const auto options = std::make_shared<WritingOptions>();
    CommandLine learn = app.add_subcommand("learn", "Train a small GPT, and sample as it learns");
    learn.add_option("--text", options->text, "The file to learn from").required();
    learn.add_option("--steps", options->steps, "How long to train").within(1, 10000);
    learn.callback([options] { learn_from_text(*options); });
    CommandLine write = app.add_subcommand("write", "Sample from the model that learn saved");
    write.add_option("--tokens", options->how.tokens, "The sample's length").within(1, 2000);
    write.callback([options] { write_more(*options); });
    for (CommandLine command : {learn, write}) {
        command.add_option("--model", options->model, "The model's folder");
        command.add_option("--prompt", options->prompt, "How the text begins");
        command.add_option("--temperature", options->how.sampling.temperature, "0 is greedy");
        command.add_option("--seed", options->how.seed, "Decides the draws");
    }
}

}  // namespace clearhead::web
