// Chapter 14: the copy task, shown as it is learned.

#include <fmt/format.h>

#include <memory>

#include "14-copy-task/copy_task.hpp"
#include "clearhead/text/unicode.hpp"
#include "web/loss_curve.hpp"
#include "web/panels.hpp"

namespace clearhead::web {
namespace {

struct CopyOptions {
    std::string letters = "cabbagefed";
    double rate = ch14::copy_training(1).learning_rate;
    bool positions = false;
    Size steps = 600;
};

/// The mean of all the cross-attention heads, while the decoder is given the right letters.
Canvas cross_attention(const Transformer& model, const Ids& letters) {
    Matrix total = zeros(letters.size(), letters.size());
    Real heads = 0;
    for (const HeadWeights& layer : model.attention_maps(letters, letters).cross) {
        for (const Matrix& head : layer) {
            total += head;
            ++heads;
        }
    }
    const Labels names = split_words(ch14::spell(letters));
    return draw(HeatMap{.values = total / heads,
                        .rows = names,
                        .columns = names,
                        .x_label = "looks at",
                        .y_label = "about to write"});
}

void show_copying(const Transformer& model, const TrainingState& now, const Ids& letters) {
    const Ids copy = ch14::free_running(model, {{letters, letters}}).front();
    show_text("Copying", fmt::format("step {} of {}\nsource  {}\noutput  {}", now.step(),
                                     now.total_steps, ch14::spell(letters), ch14::spell(copy)));
    show_loss(now.metrics);
    show_picture("Cross-attention, the mean of all heads", cross_attention(model, letters));
}

void learn_to_copy(const CopyOptions& options) {
    const Ids letters = ch14::read_letters(options.letters);
    const ch14::CopyData data = ch14::copy_data(1);
    ModelConfig shape = ch14::copy_model();
    shape.positions = options.positions ? PositionScheme::sinusoidal : PositionScheme::none;
    TrainingConfig config = ch14::copy_training(1);
    config.learning_rate = options.rate;
    config.steps = options.steps;

    Transformer model(shape);
    const auto watch = [&](const TrainingState& now) {
        if (now.step() == 1 || now.step() % 10 == 0 || now.finished()) {
            show_copying(model, now, letters);
        }
        return false;
    };
    train(model, data.learning, config, {.stop = watch, .quiet = true});
    const double right = ch14::accuracy(ch14::free_running(model, data.test), data.test).sequences;
    show_text("Result", fmt::format("Of {} fresh sequences, {:.1f}% are copied exactly.",
                                    data.test.size(), 100 * right));
}

}  // namespace

void add_copy(CommandLine& app) {
    const auto options = std::make_shared<CopyOptions>();
    CommandLine command = app.add_subcommand("copy", "Chapter 14's model, as it learns");
    command.add_option("--letters", options->letters, "From a to g, for the model to copy");
    command.add_option("--rate", options->rate, "The highest learning rate").within(1e-6, 1.0);
    command.add_flag("--positions", options->positions, "Add the sinusoids");
    command.add_option("--steps", options->steps, "How long to train").within(1, 5000);
    command.callback([options] { learn_to_copy(*options); });
}

}  // namespace clearhead::web
