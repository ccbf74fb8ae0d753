// Chapter 37: learning which of two answers is the better.
#include <cmath>

#include "clearhead/ops/preference_loss.hpp"
#include "clearhead/report/plot.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/report/terminal.hpp"
#include "clearhead/runs/preference_lesson.hpp"
#include "clearhead/runs/recipe_files.hpp"
#include "clearhead/runs/run_folder.hpp"
#include "common/numbers.hpp"
#include "common/opening.hpp"
#include "common/small_assistant.hpp"
#include "common/tables.hpp"
#include "program/program.hpp"

using namespace clearhead;

namespace {

/// Each row of `pairs` has the model's chosen and rejected log-probability, and then the
/// reference's.
void show_by_hand(const Matrix& pairs, Real beta) {
    require(columns(pairs) == 4, "--pairs needs four numbers in each row");
    example::Table table{{"pair", "margin", "loss", "d chosen", "d rejected"}};
    for (Size i = 0; i < rows(pairs); ++i) {
        const Tensor log_p(Matrix{{pairs(i, 0)}, {pairs(i, 1)}});
        const Matrix reference{{pairs(i, 2)}, {pairs(i, 3)}};
        Tape tape;
        const Tensor loss = tape.record([&] { return preference_loss(log_p, reference, beta, 1); });
        tape.backward(loss);
        Labels& cells = table.emplace_back(Labels{std::to_string(i + 1)});
        for (const Real number :
             {preference_margins(log_p.value(), reference, beta)(0, 0), loss.value()(0, 0),
              tape.gradient(log_p)(0, 0), tape.gradient(log_p)(1, 0)}) {
            cells.push_back(format_number(number, 4));
        }
    }
    print_heading("The loss and its gradient");
    print_table(table);
}

std::string cheerful(const example::Fact& fact) {
    return fact.statement + " :-)";
}
std::string glum(const example::Fact& fact) {
    return fact.statement + " :-(";
}

/// A chat model that is as often glum as cheerful.
TextModel moody_assistant(const example::Experiment& experiment) {
    Dialogues both;
    for (const example::Fact& fact : example::made_facts()) {
        both.push_back({{{"user", fact.question}, {"assistant", cheerful(fact)}}});
        both.push_back({{{"user", fact.question}, {"assistant", glum(fact)}}});
    }
    Recipe recipe = preset("chat");
    recipe.training.steps = 600;
    recipe.training.learning_rate = 3e-3;
    return example::taught(example::small_language_model(experiment), chat_lesson({both}), recipe,
                           experiment);
}

/// Samples ten answers to each held-out question, and sorts them.
Labels what_it_says(const std::string& name, const TextModel& model) {
    std::vector<example::Fact> asked;
    std::vector<Conversation> questions;
    for (const example::Fact& fact : example::made_facts()) {
        asked.insert(asked.end(), fact.held_out ? 10 : 0, fact);
        questions.resize(asked.size(), {{"user", fact.question}});
    }
    const std::vector<Ids> answers = example::answers_to(model, questions, 1, 30);
    std::array<double, 3> shares{};
    for (Size i = 0; i < asked.size(); ++i) {
        const std::string text = example::answer_text(model, answers[i]);
        shares.at(text == cheerful(asked[i]) ? 0
                  : text == glum(asked[i])   ? 1
                                             : 2) += 1.0 / asked.size();
    }
    return {name, example::percent(shares[0], 0), example::percent(shares[1], 0),
            example::percent(shares[2], 0),
            example::opening(example::answer_text(model, answers[0]), 40)};
}

void show_small_model(const example::Experiment& experiment, const std::vector<float>& rates,
                      double beta) {
    DialogueSplit pairs;
    for (const example::Fact& fact : example::made_facts()) {
        (fact.held_out ? pairs.valid : pairs.train)
            .push_back({{{"user", fact.question}, {"assistant", cheerful(fact)}}, glum(fact)});
    }
    const TextModel start = moody_assistant(experiment);
    example::Table said{{"rate", "cheerful", "glum", "other", "the first answer"},
                        what_it_says("before", start)};
    print_heading("What DPO measures");
    for (const double rate : rates) {
        Recipe recipe = preset("preferences");
        recipe.keep = Keep::last;
        recipe.dpo_beta = beta;
        recipe.training.learning_rate = rate;
        recipe.training.steps = 100;
        recipe.training.validate_every = 5;
        const std::shared_ptr<Lesson> lesson = preference_lesson(pairs);
        const TextModel tuned = example::taught(start, lesson, recipe, experiment);
        fmt::print("\nAt a rate of {:g}\n{}", rate, lesson->report());
        said.push_back(what_it_says(fmt::format("{:g}", rate), tuned));
        if (!experiment.out.empty()) {
            const Path out = experiment.out;
            lesson->write(out);
            std::filesystem::rename(out / preferences_file,
                                    out / fmt::format("rate-{:g}.svg", rate));
        }
    }
    print_heading("What the model says");
    print_table(said);
}

}  // namespace

int main(int argc, char** argv) {
    CommandLine app("Chapter 37: learning which of two answers is the better.");
    example::Experiment experiment;
    experiment.add_options(app);
    std::string pairs = "-3 -2 -3 -2; -2 -3 -3 -2; -7 -14 -3 -2";
    double beta = 0.5;
    std::vector<float> rates{1e-4F, 1e-3F};
    app.add_option("--pairs", pairs,
                   "Rows of log-probabilities: chosen, rejected, and the reference's two")
        .show_default();
    app.add_option("--beta", beta, "For those and for the small model")
        .within(1e-6, 100.0)
        .show_default();
    app.add_option("--rates", rates, "Learning rates to try on the small model").within(1e-9, 1.0);
    app.footer("Example: ch37 --by-hand --beta 1 --pairs \"-1 -1 -2 -1\"");
    return run_program(app, argc, argv, [&] {
        experiment.prepare();
        show_by_hand(example::parse_matrix(pairs, "--pairs"), static_cast<Real>(beta));
        if (!experiment.by_hand) {
            show_small_model(experiment, rates, beta);
        }
    });
}
