// Chapter 36: teaching a language model to answer, and to stop.
#include "by_hand.hpp"
#include "clearhead/formats/text_files.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/report/terminal.hpp"
#include "clearhead/runs/recipe_files.hpp"
#include "clearhead/text/unicode.hpp"
#include "common/opening.hpp"
#include "common/small_assistant.hpp"
#include "marking.hpp"
#include "program/program.hpp"

using namespace clearhead;

namespace {

using Contestants = std::vector<std::pair<std::string, ch36::Marks>>;

/// The first two models' greedy answers.
void show_answers(const std::string& title, const Contestants& models, const Lines& questions,
                  const std::vector<Lines>& answers) {
    print_heading(title);
    for (Size q = 0; q < questions.size(); ++q) {
        print_text(fmt::format("\n{}\n", questions[q]));
        for (Size m = 0; m < std::min<Size>(answers.size(), 2); ++m) {
            print_text(
                fmt::format("  {:<8}{}\n", models[m].first, example::opening(answers[m][q], 80)));
        }
    }
}

Lines greedy_answers(const TextModel& model, const Lines& questions, Size limit) {
    std::vector<Conversation> conversations;
    for (const std::string& question : questions) {
        conversations.push_back({{"user", question}});
    }
    Lines texts;
    for (const Ids& answer : example::answers_to(model, conversations, 0, limit)) {
        texts.push_back(example::answer_text(model, answer));
    }
    return texts;
}

/// No conversation mentions the held-out animals, so what it says of them comes from its reading.
void tune_small_model(const example::Experiment& experiment) {
    DialogueSplit dialogues;
    for (const auto& [question, statement, held_out] : example::made_facts()) {
        (held_out ? dialogues.valid : dialogues.train)
            .push_back({{{"user", question}, {"assistant", statement}}});
    }
    TextModel before = example::small_language_model(experiment);
    prepare_for_chat(before, nullptr);
    Recipe recipe = preset("chat");
    recipe.training.steps = 300;
    const TextModel after =
        example::taught(before, chat_lesson({dialogues.train}), recipe, experiment);

    const Contestants models{
        {"before", ch36::marks_of(before, dialogues.valid, 20, experiment.threads)},
        {"after", ch36::marks_of(after, dialogues.valid, 20, experiment.threads)}};
    ch36::show_marks("A small model", models, dialogues.valid);
    const Lines questions{"What colour is the fox?", "Where does the hare live?"};
    show_answers("Its answers", models, questions,
                 {greedy_answers(before, questions, 20), greedy_answers(after, questions, 20)});
}

void compare(const Lines& folders, const Path& file, const Lines& questions, Size threads) {
    constexpr Size limit = 60;
    const Dialogues held_out =
        hold_out(split_dialogues(read_text(file), file.string(), Answers::one)).valid;
    require(!held_out.empty(), "{} has too few records to hold any out", file.string());
    Contestants models;
    std::vector<Lines> answers;
    for (const std::string& path : folders) {
        tell("marking {}", path);
        const ModelFolder folder = read_model_folder(path);
        TextModel model = merged(folder);
        prepare_for_chat(model, &folder);
        const bool is_base = folder.published && !folder.adaptation;
        models.emplace_back(is_base ? "base" : Path(path).filename().string(),
                            ch36::marks_of(model, held_out, limit, threads));
        answers.push_back(greedy_answers(model, questions, limit));
    }
    ch36::show_marks("Real instructions", models, held_out);
    show_answers("Before and after", models, questions, answers);
}

}  // namespace

int main(int argc, char** argv) {
    CommandLine app("Chapter 36: teaching a language model to answer, and to stop.");
    example::Experiment experiment;
    experiment.add_options(app);
    Lines folders;
    std::string file;
    Lines questions{
        "What is the opposite of 'noisy'?", "Put into the past tense: We walk to the station.",
        "Name three things that are found in a kitchen.", "How many legs do three spiders have?"};
    const Option models =
        app.add_option("--model", folders, "Language models to compare").existing_folder();
    models.needs(app.add_option("--chat", file, "The file that they learned from").needs(models));
    app.add_option("--ask", questions, "Questions for the first two").needs(models);
    app.footer(
        "Example: ch36 --model \"$(./run model smollm-base)\" runs/chat --chat instructions.json");
    return run_program(app, argc, argv, [&] {
        experiment.prepare();
        if (!folders.empty()) {
            compare(folders, file, questions, experiment.threads);
            return;
        }
        ch36::show_by_hand();
        if (!experiment.by_hand) {
            tune_small_model(experiment);
        }
    });
}
