// Chapter 37: an answer's log-probability, and DPO's loss.
#include <cmath>

#include "clearhead/formats/model_folder.hpp"
#include "clearhead/ops/log_probability.hpp"
#include "clearhead/ops/preference_loss.hpp"
#include "clearhead/runs/preference_lesson.hpp"
#include "clearhead/runs/recipe_files.hpp"
#include "clearhead/runs/run.hpp"
#include "clearhead/runs/transfer.hpp"
#include "clearhead/train/answers.hpp"
#include "support/assistant.hpp"
#include "support/published.hpp"

using namespace clearhead;
using namespace clearhead::test;

TEST_CASE("the page's three pairs, and margins too large for exp", "[ch37]") {
    const auto [chosen, rejected, loss, push] =
        GENERATE(table<Real, Real, Real, Real>({{-3, -2, 0.6931, 0.25},
                                                {-2, -3, 0.3133, 0.1345},
                                                {-7, -14, 0.0181, 0.0090},
                                                {-403, -2, 200, 0.5},
                                                {-3, -402, 0, 0}}));
    const Tensor log_p(Matrix{{chosen}, {rejected}});
    Tape tape;
    const Tensor y = tape.record([&] { return preference_loss(log_p, {{-3}, {-2}}, 0.5, 1); });
    tape.backward(y);
    check_close(y.value(), filled(1, 1, loss), 1e-4);
    check_close(tape.gradient(log_p), {{-push}, {push}}, 1e-4);
}

TEST_CASE("both operations and their gradients are PyTorch's", "[ch37]") {
    check_against_pytorch("log_probabilities", [](const Tensor& logits) {
        return log_probabilities(logits, Sentences(std::vector<Ids>{{3, 0}, {3, 1, 2}}));
    });
    check_against_pytorch("preference_loss", [](const Tensor& log_p) {
        return preference_loss(log_p, {{-1}, {-2}, {0.5}, {3}}, 0.7F, 3);
    });
}

TEST_CASE("of a longer conversation, only the last answer is compared", "[ch37]") {
    const TextModel model = chat_model(read_model_folder(tiny("llama")));
    const Dialogue dialogue{
        {{"user", "A"}, {"assistant", "dog"}, {"user", "A"}, {"assistant", "man"}}};
    CHECK(model.reader().decode(example_of(last_answer(dialogue, "cat", model)).target) ==
          "cat<|im_end|>");
}

TEST_CASE("a run starts at log 2, and ends with the margins that a second model would give",
          "[ch37]") {
    Dialogues pairs;
    for (const char* question : {"A dog", "A man", "Two cats", "A boy runs"}) {
        pairs.push_back({{{"user", question}, {"assistant", "is red"}}, "is a long way off"});
    }
    const ModelFolder origin = read_model_folder(tiny("llama"));
    Recipe recipe = with_shape_of(origin.whole, preset("preferences"));
    recipe.lora = GENERATE(0, 2);
    recipe.training.steps = 6;
    recipe.training.learning_rate = 0.01;
    const TrainedModel trained = train_model({.recipe = recipe,
                                              .train = {},
                                              .hooks = {.quiet = true},
                                              .lesson = preference_lesson({pairs, {pairs[0]}})},
                                             origin);
    CHECK(trained.state.metrics.front().loss == Approx(std::log(2)).margin(1e-5));

    const TextModel reference = chat_model(read_model_folder(tiny("llama")));
    const auto gain = [&](const std::string& answer) {
        const Transcripts one{last_answer(pairs[0], answer, reference)};
        return measure_answers(trained.model.single_stack(), one, 1)(0, 0) -
               measure_answers(reference.single_stack(), one, 1)(0, 0);
    };
    const double margin = 0.1 * (gain("is red") - gain("is a long way off"));
    CHECK(margin > 0.01);
    CHECK(trained.state.metrics.back().validation_loss.value_or(0) ==
          Approx(std::log1p(std::exp(-margin))).margin(1e-4));
}

TEST_CASE("the program of chapter 37 prints the worked example", "[ch37]") {
    CHECK_THAT(run("ch37", {"--by-hand"}).output,
               ContainsSubstring("0.3133") && ContainsSubstring("-0.1345"));
    CHECK_THAT(run("ch37", {"--by-hand", "--pairs", "1 2"}).errors,
               ContainsSubstring("four numbers"));
}
