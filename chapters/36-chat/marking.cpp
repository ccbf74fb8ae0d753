#include "marking.hpp"

#include "clearhead/report/print.hpp"
#include "clearhead/text/unicode.hpp"
#include "clearhead/train/answers.hpp"
#include "common/small_assistant.hpp"
#include "common/tables.hpp"

namespace clearhead::ch36 {

Marks marks_of(const TextModel& model, const Dialogues& dialogues, Size limit, Size threads) {
    std::vector<Conversation> questions;
    Transcripts answers;
    Transcripts endings;  // the same, with only the closing token learned
    double tokens = 0;
    for (const Dialogue& dialogue : dialogues) {
        questions.emplace_back(dialogue.messages.begin(), dialogue.messages.end() - 1);
        answers.push_back(last_answer(dialogue, dialogue.messages.back().text, model));
        std::vector<bool>& learned = endings.emplace_back(answers.back()).learned;
        tokens += static_cast<double>(std::count(learned.begin(), learned.end(), true));
        std::fill(std::find(learned.rbegin(), learned.rend(), true) + 1, learned.rend(), false);
    }
    const auto count = static_cast<double>(dialogues.size());
    const SingleStack& network = model.single_stack();
    Marks marks{
        .loss = -row_sum(measure_answers(network, answers, threads)) / tokens,
        .p_end = row_sum(Matrix(xt::exp(measure_answers(network, endings, threads)))) / count};
    for (const Ids& answer : example::answers_to(model, questions, 1, limit)) {
        marks.stops += network.special_ids().is_end(answer.back()) ? 1 / count : 0;
    }
    const std::vector<Ids> greedy = example::answers_to(model, questions, 0, limit);
    for (Size i = 0; i < greedy.size(); ++i) {
        const std::string wanted = normalise(dialogues[i].messages.back().text);
        marks.exact += example::answer_text(model, greedy[i]) == wanted ? 1 / count : 0;
    }
    return marks;
}

void show_marks(const std::string& title, const std::vector<std::pair<std::string, Marks>>& models,
                const Dialogues& dialogues) {
    example::Table table{{"model", "answer loss", "p(end)", "stops", "exact"}};
    for (const auto& [name, marks] : models) {
        table.push_back({name, format_number(marks.loss, 3), format_number(marks.p_end, 3),
                         example::percent(marks.stops, 0), example::percent(marks.exact, 0)});
    }
    print_heading(title);
    fmt::print("\n{} held-out questions\n", dialogues.size());
    print_table(table);
}

}  // namespace clearhead::ch36
