// Chapter 35: one vector for a whole text, to label it or to search by.
#include "by_hand.hpp"
#include "clearhead/formats/labelled.hpp"
#include "clearhead/formats/text_files.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/report/terminal.hpp"
#include "clearhead/runs/label_lesson.hpp"
#include "clearhead/runs/recipe_files.hpp"
#include "clearhead/runs/run.hpp"
#include "common/experiment.hpp"
#include "program/program.hpp"
#include "reviews.hpp"
#include "search.hpp"

using namespace clearhead;

namespace {

/// A small encoder learns the made reviews from nothing.
void learn_reviews(const example::Experiment& experiment) {
    Random random(experiment.seed);
    const Documents reviews = hold_out_labelled(ch35::made_reviews(4000, random));
    Recipe recipe = preset("classifier");
    recipe.training.seed = experiment.seed;
    recipe.training.threads = experiment.threads;
    const TrainingRun run{.recipe = recipe,
                          .train = without_sources(reviews.train.source),
                          .lesson = label_lesson(reviews)};
    train_model(run);
    print_heading("Made reviews");
    print_text("\n" + run.lesson->report());
}

void mark_classifier(const Path& model, const Path& train, const Path& test, Size threads) {
    const auto read = [](const Path& file) {
        return split_labelled(read_text(file), file.string()).corpus;
    };
    print_heading("The test set");
    print_text("\n" + label_report(open_model(model), {read(train), read(test)}, 0, threads));
}

}  // namespace

int main(int argc, char** argv) {
    CommandLine app("Chapter 35: one vector for a whole text, to label it or to search by.");
    example::Experiment experiment;
    experiment.add_options(app);
    std::string model;
    std::string train;
    std::string test;
    Lines questions;
    const Option folder =
        app.add_option("--model", model, "For --search or --test").existing_folder();
    app.add_option("--search", questions, "Questions to look for in the book").needs(folder);
    const Option learned =
        app.add_option("--train", train, "The texts that the classifier learned from");
    app.add_option("--test", test, "Texts to mark it on")
        .needs(folder)
        .needs(learned)
        .excludes("--search");
    app.footer(
        "Example: ch35 --model \"$(./run model minilm)\" --search \"Why divide the scores?\"");
    return run_program(app, argc, argv, [&] {
        experiment.prepare();
        if (!questions.empty()) {
            ch35::search_book(model, questions, experiment.threads);
        } else if (!test.empty()) {
            mark_classifier(model, train, test, experiment.threads);
        } else {
            require(model.empty(), "--model needs --search, or --train and --test");
            ch35::show_by_hand();
            if (!experiment.by_hand) {
                learn_reviews(experiment);
            }
        }
    });
}
