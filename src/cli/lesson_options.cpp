#include "cli/lesson_options.hpp"

#include "clearhead/formats/labelled.hpp"
#include "clearhead/formats/text_files.hpp"
#include "clearhead/runs/label_lesson.hpp"
#include "clearhead/runs/preference_lesson.hpp"
#include "clearhead/runs/preparation.hpp"
#include "clearhead/text/unicode.hpp"

namespace clearhead::cli {
namespace {

void read_label_lesson(const LessonChoice& choice, const DataChoice& data, TrainingRun& run) {
    const auto read = [&](const std::string& file) {
        Pairs pairs = split_labelled(read_text(file, data.format.encoding), file, data.layout);
        detail::say(run, pairs.summary);
        return std::move(pairs.corpus);
    };
    Documents labelled = choice.valid.empty() ? hold_out_labelled(read(choice.train))
                                              : Documents{read(choice.train), read(choice.valid)};
    run.train = {labelled.train.target,
                 labelled.train.source};  // a tokeniser reads the target side
    run.lesson = label_lesson(std::move(labelled));
}

void read_dialogue_lesson(const LessonChoice& choice, const DataChoice& data, TrainingRun& run) {
    const bool compares = choice.kind == "preferences";
    const auto read = [&](const std::string& file) {
        Dialogues all =
            split_dialogues(read_text(file, data.format.encoding), file,
                            compares ? Answers::chosen_and_rejected : Answers::one, data.layout);
        const Conversation& first = all.front().messages;
        detail::say(run,
                    fmt::format("{}: {} records; in the first, the answer to '{:.40}' is '{:.40}'",
                                file, all.size(), normalise(first[first.size() - 2].text),
                                normalise(first.back().text)));
        return all;
    };
    DialogueSplit split = choice.valid.empty()
                              ? hold_out(read(choice.train))
                              : DialogueSplit{read(choice.train), read(choice.valid)};
    for (const Dialogue& dialogue : split.train) {
        run.train.source.push_back(dialogue.rejected);
        run.train.target.emplace_back();
        for (const Message& message : dialogue.messages) {
            run.train.target.back() += message.text;
        }
    }
    run.lesson = compares ? preference_lesson(std::move(split)) : chat_lesson(std::move(split));
}

}  // namespace

void add_lesson_options(CommandLine& command, LessonChoice& choice) {
    Lines others{"--data",        "--pair",       "--train-source", "--train-pairs",
                 "--train-lines", "--text",       "--valid-source", "--valid-pairs",
                 "--valid-lines", "--valid-text", "--as-is"};
    const auto add = [&](const std::string& kind, const char* help) {
        const auto choose = [&choice, kind](const std::string& file) {
            choice.kind = kind;
            choice.train = file;
        };
        const Option train = command.add_action("--" + kind, choose, help);
        const Option valid = command.add_option("--valid-" + kind, choice.valid, "Held-out ones");
        for (const Option option : {train, valid}) {
            option.type_name("FILE").group("Data").not_empty();
        }
        valid.needs(train);
        for (const std::string& other : others) {
            train.excludes(other);
        }
        others.push_back("--" + kind);
    };
    add("labelled", "Or texts and their labels, for a classifier");
    add("chat", "Or conversations, for the --init model");
    add("preferences", "Or chosen and rejected answers, for the --init model");
}

void read_lesson(const LessonChoice& choice, const DataChoice& data, TrainingRun& run) {
    (choice.kind == "labelled" ? read_label_lesson : read_dialogue_lesson)(choice, data, run);
}

}  // namespace clearhead::cli
