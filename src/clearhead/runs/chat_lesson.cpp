#include "clearhead/runs/chat_lesson.hpp"

#include <algorithm>

#include "clearhead/formats/import/published.hpp"
#include "clearhead/text/hold_out.hpp"
#include "clearhead/train/answers.hpp"

namespace clearhead {
namespace {

/// ChatML's own control tokens, if the vocabulary has them and their rows can learn to be written.
/// Otherwise the model's start and end tokens serve.
ChatLayout new_layout(const TextModel& model) {
    const StackConfig& config = model.single_stack().config();
    const Ids controls = model.reader().read_raw("<|im_start|><|im_end|>");
    return controls.size() == 2 && config.classes == 0
               ? ChatLayout{controls[0], controls[1]}
               : ChatLayout{config.ids.start, config.ids.end};
}

Transcript transcript_of(const Conversation& conversation, const TextModel& model) {
    return lay_out(conversation, model.chat.value_or(ChatLayout{}), model.reader());
}

class ChatLesson : public Lesson {
  public:
    explicit ChatLesson(DialogueSplit dialogues) : dialogues_(std::move(dialogues)) {}

    TrainingData set_up(TextModel& model, const ModelFolder* origin, const Recipe& recipe,
                        const Say& say) override {
        prepare_for_chat(model, origin);
        skip_long(dialogues_, model, recipe.model.max_length, say);
        threads_ = recipe.training.threads;
        TrainingData data;
        for (const Dialogue& dialogue : dialogues_.train) {
            Transcript& transcript = train_.emplace_back(transcript_of(dialogue.messages, model));
            if (recipe.learn_prompts) {  // all but the first token and the last line break
                const auto last =
                    std::find(transcript.learned.rbegin(), transcript.learned.rend(), true);
                std::fill(transcript.learned.begin() + 1, last.base(), true);
            }
            data.train.push_back(example_of(transcript));
        }
        for (const Dialogue& dialogue : dialogues_.valid) {
            data.valid.push_back(
                example_of(valid_.emplace_back(transcript_of(dialogue.messages, model))));
            answer_tokens_ += data.valid.back().target.size();
        }
        return data;
    }

    Objective objective() const override {
        return [this](const Model&, const Share& share) {
            return masked_loss(model().single_stack(), train_, share);
        };
    }

    double validate() override {
        return -row_sum(measure_answers(model().single_stack(), valid_, threads_)) /
               static_cast<double>(answer_tokens_);
    }

  private:
    DialogueSplit dialogues_;
    Transcripts train_;
    Transcripts valid_;
    Size answer_tokens_ = 0;  // in the held-out transcripts
    Size threads_ = 0;
};

}  // namespace

DialogueSplit hold_out(const Dialogues& dialogues) {
    Lines questions;
    for (const Dialogue& dialogue : dialogues) {
        const auto first = std::ranges::find(dialogue.messages, "user", &Message::role);
        questions.push_back(first == dialogue.messages.end() ? "" : first->text);
    }
    const std::vector<bool> held =
        held_out_records(questions, std::vector<Size>(questions.size()), 200);
    DialogueSplit split;
    for (Size i = 0; i < dialogues.size(); ++i) {
        (held[i] ? split.valid : split.train).push_back(dialogues[i]);
    }
    return split;
}

void prepare_for_chat(TextModel& model, const ModelFolder* origin) {
    model.require_token_head();
    require(
        model.architecture() == Architecture::decoder_only && model.reader().conventions().verbatim,
        "only a published language model, or one that train --text made, can learn to chat");
    if (!model.chat) {
        const bool published = origin != nullptr && origin->published;
        const auto theirs =
            published ? import_chat_layout(origin->base, model.reader()) : std::nullopt;
        model.use_chat_layout(theirs.value_or(new_layout(model)));
    }
}

void skip_long(DialogueSplit& dialogues, const TextModel& model, Size limit,
               const Lesson::Say& say) {
    std::vector<std::string> places;
    const auto is_long = [&](const Dialogue& dialogue) {
        const Size length = std::max(
            transcript_of(dialogue.messages, model).ids.size(),
            dialogue.rejected.empty() ? 0
                                      : last_answer(dialogue, dialogue.rejected, model).ids.size());
        if (length > limit) {
            places.push_back(dialogue.place);
        }
        return length > limit;
    };
    std::erase_if(dialogues.train, is_long);
    std::erase_if(dialogues.valid, is_long);
    require(!dialogues.train.empty(),
            "every record has over {} tokens; raise --max-length, if the model takes more", limit);
    if (!places.empty()) {
        say(fmt::format(
            "skipped {} records of over {} tokens, such as that of {}; see --max-length",
            places.size(), limit, places.front()));
    }
}

Transcript last_answer(const Dialogue& dialogue, const std::string& answer,
                       const TextModel& model) {
    Conversation turns = dialogue.messages;
    turns.pop_back();
    const Size earlier = transcript_of(turns, model).ids.size();
    turns.push_back({"assistant", answer});
    Transcript transcript = transcript_of(turns, model);
    std::fill_n(transcript.learned.begin(), earlier, false);
    return transcript;
}

std::shared_ptr<Lesson> chat_lesson(DialogueSplit dialogues) {
    return std::make_shared<ChatLesson>(std::move(dialogues));
}

}  // namespace clearhead
