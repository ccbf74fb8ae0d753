#include "clearhead/runs/task_lesson.hpp"

#include "clearhead/decode/doubts.hpp"
#include "clearhead/runs/first_edition.hpp"
#include "clearhead/runs/identity.hpp"
#include "clearhead/runs/preparation.hpp"
#include "clearhead/train/gradients.hpp"

namespace clearhead::detail {
namespace {

class TaskLesson : public Lesson {
  public:
    TaskLesson(const TrainingRun& run, RunIdentity stored)
        : run_(run), stored_(std::move(stored)) {}

    TrainingData set_up(TextModel& model, const ModelFolder* origin, const Recipe& /*recipe*/,
                        const Say& /*say*/) override {
        model.require_token_head();
        const bool published = origin != nullptr && origin->published;
        require(!published || model.architecture() != Architecture::encoder_only,
                "a published encoder learns only from --labelled FILE");
        const auto reader = edition_of(stored_) == Edition::first
                                ? first_edition::for_examples(model.tokenizer, published)
                                : model.tokenizer;
        const bool as_given = reads_as_given(run_.recipe, stored_);
        const Corpus cleaned = as_given ? Corpus{} : visible(run_.train);
        const Corpus& train = as_given ? run_.train : cleaned;
        TrainingData data{
            usable(train, *reader, "training"),
            usable(as_given ? run_.valid : visible(run_.valid), *reader, "validation")};
        require(!data.train.empty(),
                "no training pair is left; raise --max-length or --vocabulary");
        if (auto* translator = std::get_if<Transformer>(&model.network)) {
            translator->experience = widened(translator->experience, train, data.train);
            if (published) {  // which has met far more
                translator->experience.characters.clear();
            }
        }
        valid_ = data.valid;
        return data;
    }

    Objective objective() const override { return run_.hooks.objective; }

    double validate() override {
        return run_.hooks.validate
                   ? run_.hooks.validate()
                   : validation_loss(model().model(), valid_, run_.recipe.training.threads);
    }

    std::string remark(double loss) const override {
        return task_of(run_).remark(model(), run_.valid, valid_, loss);
    }

  private:
    Examples usable(const Corpus& corpus, const Tokenizer& tokenizer,
                    std::string_view purpose) const {
        const Size limit = run_.recipe.model.max_length;
        auto [examples, skipped, unspelt] = task_of(run_).examples(corpus, tokenizer, limit);
        if (skipped > 0) {
            say(run_,
                fmt::format("skipped {} of {} {} pairs with a side that is empty or over {} tokens",
                            skipped, corpus.source.size(), purpose, limit));
        }
        if (unspelt > 0) {
            say(run_,
                fmt::format("skipped {} of {} {} pairs with a character that the tokeniser lacks",
                            unspelt, corpus.source.size(), purpose));
        }
        return std::move(examples);
    }

    const TrainingRun& run_;
    RunIdentity stored_;
    Examples valid_;
};

}  // namespace

std::shared_ptr<Lesson> task_lesson(const TrainingRun& run, const RunIdentity& stored) {
    return std::make_shared<TaskLesson>(run, stored);
}

}  // namespace clearhead::detail
