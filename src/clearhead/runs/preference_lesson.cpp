#include "clearhead/runs/preference_lesson.hpp"

#include <chrono>
#include <cmath>
#include <set>

#include "clearhead/decode/groups.hpp"
#include "clearhead/ops/preference_loss.hpp"
#include "clearhead/platform/files.hpp"
#include "clearhead/platform/interrupt.hpp"
#include "clearhead/report/plot.hpp"
#include "clearhead/runs/identity.hpp"
#include "clearhead/runs/run_folder.hpp"
#include "clearhead/train/answers.hpp"
#include "clearhead/train/plan.hpp"
#include "clearhead/train/progress.hpp"

namespace clearhead {
namespace {

constexpr Real unmeasured = 1;  // which no log-probability can be

/// Pair i has the transcripts 2i and 2i + 1.
Batch both_answers(const Batch& pairs) {
    Batch answers;
    for (const Size i : pairs) {
        answers.insert(answers.end(), {2 * i, 2 * i + 1});
    }
    return answers;
}

/// The pairs that the run's steps will meet.
Batch pairs_met(const Examples& examples, const TrainingConfig& config) {
    std::set<Size> met;
    BatchPlan plan(examples, config);
    for (Size step = 1; step <= plan.total_steps() && met.size() < examples.size(); ++step) {
        const Batch batch = plan.at(step).batch;
        met.insert(batch.begin(), batch.end());
    }
    return {met.begin(), met.end()};
}

/// Means over the held-out pairs.
struct Standing {
    Real chosen = 0;     // log-probability
    Real rejected = 0;   // log-probability
    Real preferred = 0;  // the share with a margin above 0
};

class PreferenceLesson : public Lesson {
  public:
    explicit PreferenceLesson(DialogueSplit dialogues) : dialogues_(std::move(dialogues)) {
        unit = "pairs";
    }

    TrainingData set_up(TextModel& model, const ModelFolder* origin, const Recipe& recipe,
                        const Say& say) override {
        require(recipe.training.dropout == 0,
                "--preferences takes no dropout, since the reference has none");
        prepare_for_chat(model, origin);
        skip_ties(say);
        skip_long(dialogues_, model, recipe.model.max_length, say);
        beta_ = static_cast<Real>(recipe.dpo_beta);
        threads_ = recipe.training.threads;
        TrainingData data{laid_out(dialogues_.train, model, train_),
                          laid_out(dialogues_.valid, model, valid_)};
        identity["held-out data"] = detail::identity_of(data.valid);  // the reference is for these
        return data;
    }

    void begin(const TrainingConfig& config, const Examples& examples, const Say& say) override {
        const Batch needed = both_answers(pairs_met(examples, config));
        if (notes.empty()) {
            notes["reference"] = measure_reference(needed, say);
            if (!valid_.empty()) {
                notes["held-out reference"] =
                    measure_answers(model().single_stack(), valid_, threads_);
                notes["history"] = zeros(0, 3);
                mark(notes.at("held-out reference"));
                note(0);
            }
        }
        require_shape(notes["reference"], train_.size(), 1, "the checkpoint's reference");
        require(valid_.empty() || (notes.size() == 3 && columns(notes["history"]) == 3 &&
                                   rows(notes["history"]) > 0),
                "the checkpoint is damaged: it lacks the held-out pairs' history");
        for (const Size i : needed) {
            require(
                notes.at("reference")(i, 0) != unmeasured,
                "this run cannot grow longer, since its reference was measured only on the pairs "
                "of its planned steps; start another run with --init");
        }
    }

    Objective objective() const override {
        return [this](const Model&, const Share& share) { return loss_of(share); };
    }

    double validate() override {
        return mark(measure_answers(model().single_stack(), valid_, threads_));
    }

    std::string remark(double /*loss*/) const override {
        return fmt::format(", {:.1f}% preferred, log p {:.1f} chosen and {:.1f} rejected",
                           100 * now_.preferred, now_.chosen, now_.rejected);
    }

    void note(Size step) override {
        Matrix& history = notes.at("history");
        Matrix longer = unfilled(rows(history) + 1, 3);
        paste(longer, history, 0, 0);
        paste(longer, {{static_cast<Real>(step), now_.chosen, now_.rejected}}, rows(history), 0);
        history = std::move(longer);
    }

    void write(const Path& folder) const override {
        if (valid_.empty()) {
            return;
        }
        const Matrix& history = notes.at("history");
        LinePlot plot{.title = "Held-out answers",
                      .x_label = "step",
                      .y_label = "mean log-probability",
                      .series = {{"chosen"}, {"rejected"}}};
        for (Size i = 0; i < rows(history); ++i) {
            for (const Size side : {0, 1}) {
                plot.series[side].x.push_back(history(i, 0));
                plot.series[side].y.push_back(history(i, 1 + side));
            }
        }
        write_file(folder / preferences_file, to_svg(plot));
    }

    std::string report() override {
        if (valid_.empty()) {
            return "";
        }
        validate();
        const Matrix& history = notes.at("history");
        return fmt::format(
            "the margin favours the chosen answer in {:.1f}% of {} held-out pairs\n"
            "mean log-probability: chosen {:.1f} (was {:.1f}), rejected {:.1f} (was {:.1f})\n",
            100 * now_.preferred, valid_.size() / 2, now_.chosen, history(0, 1), now_.rejected,
            history(0, 2));
    }

  private:
    Tensor loss_of(const Share& share) const {
        const Batch answers = both_answers(share.indices);
        const Tensor log_p =
            answer_log_probabilities(model().single_stack(), items_at(train_, answers));
        return preference_loss(log_p, pick_rows(notes.at("reference"), answers), beta_,
                               share.divisor);
    }

    void skip_ties(const Say& say) {
        const auto is_tie = [](const Dialogue& d) { return d.rejected == d.messages.back().text; };
        const Size ties =
            std::erase_if(dialogues_.train, is_tie) + std::erase_if(dialogues_.valid, is_tie);
        require(!dialogues_.train.empty(), "in every record, the two answers are the same");
        if (ties > 0) {
            say(fmt::format("skipped {} records whose two answers are the same", ties));
        }
    }

    /// An example's one target token makes batches and losses count pairs.
    static Examples laid_out(const Dialogues& dialogues, const TextModel& model, Transcripts& all) {
        Examples examples;
        for (const Dialogue& dialogue : dialogues) {
            Example& pair = examples.emplace_back(Example{{}, {0}});
            for (const std::string& answer : {dialogue.messages.back().text, dialogue.rejected}) {
                const Ids& ids = all.emplace_back(last_answer(dialogue, answer, model)).ids;
                pair.source.insert(pair.source.end(), ids.begin(), ids.end());
            }
        }
        return examples;
    }

    Matrix measure_reference(const Batch& needed, const Say& say) const {
        constexpr Size at_once = 100;
        Matrix reference = filled(train_.size(), 1, unmeasured);
        auto told = std::chrono::steady_clock::time_point();
        for (Size done = 0; done < needed.size(); done += at_once) {
            require(!interrupted(), "interrupted before training had begun; nothing was written");
            if (const auto now = std::chrono::steady_clock::now();
                done == 0 || now - told > std::chrono::seconds(10)) {
                say(fmt::format("measuring the reference: {} of {} pairs", done / 2,
                                needed.size() / 2));
                told = now;
            }
            const Batch some = items_in(needed, {done, std::min(at_once, needed.size() - done)});
            const Matrix log_p =
                measure_answers(model().single_stack(), items_at(train_, some), threads_);
            for (Size i = 0; i < some.size(); ++i) {
                reference(some[i], 0) = log_p(i, 0);
            }
        }
        return reference;
    }

    /// Sets the standing from the held-out answers' log-probabilities, and returns the loss.
    double mark(const Matrix& log_p) {
        const Matrix& reference = notes.at("held-out reference");
        const Matrix margins = preference_margins(log_p, reference, beta_);
        const auto pairs = static_cast<Real>(rows(margins));
        now_ = {};
        for (Size i = 0; i < rows(margins); ++i) {
            now_.chosen += log_p(2 * i, 0) / pairs;
            now_.rejected += log_p(2 * i + 1, 0) / pairs;
            now_.preferred += margins(i, 0) > 0 ? 1 / pairs : 0;
        }
        return preference_loss(Tensor(log_p), reference, beta_, pairs).value()(0, 0);
    }

    DialogueSplit dialogues_;
    Transcripts train_;
    Transcripts valid_;
    Real beta_ = 0;
    Size threads_ = 0;
    Standing now_;
};

}  // namespace

std::shared_ptr<Lesson> preference_lesson(DialogueSplit dialogues) {
    return std::make_shared<PreferenceLesson>(std::move(dialogues));
}

}  // namespace clearhead
