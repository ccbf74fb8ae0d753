#include "clearhead/runs/label_lesson.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "clearhead/decode/whole_texts.hpp"
#include "clearhead/ops/scale.hpp"
#include "clearhead/report/label_tables.hpp"
#include "clearhead/text/word_counts.hpp"

namespace clearhead {
namespace {

Lines labels_in(const Corpus& corpus) {
    const std::set<std::string> labels(corpus.target.begin(), corpus.target.end());
    return {labels.begin(), labels.end()};
}

/// Each text's label, as its place in the list.
Ids classes_of(const Corpus& corpus, const Lines& labels) {
    Ids classes;
    for (const std::string& label : corpus.target) {
        const Size i = classes.size();
        classes.push_back(std::ranges::find(labels, label) - labels.begin());
        require(classes.back() < labels.size(),
                "held-out line {} has the label '{:.40}', which no training text has",
                corpus.lines.empty() ? i + 1 : corpus.lines[i], label);
    }
    return classes;
}

/// For each text, a weight in the loss. Every class gets the same total, and their mean is 1.
std::vector<Real> balancing_weights(const Ids& classes) {
    std::map<TokenId, Real> counts;
    for (const TokenId c : classes) {
        ++counts[c];
    }
    std::vector<Real> weights;
    for (const TokenId c : classes) {
        weights.push_back(static_cast<Real>(classes.size()) /
                          (static_cast<Real>(counts.size()) * counts[c]));
    }
    return weights;
}

Confusion confusion_of(const Matrix& logits, const Ids& classes) {
    Confusion confusion(columns(logits));
    for (Size i = 0; i < classes.size(); ++i) {
        confusion.add({classes[i]}, {row_argmax(row(logits, i))});
    }
    return confusion;
}

class LabelLesson : public Lesson {
  public:
    explicit LabelLesson(Documents labelled) : labelled_(std::move(labelled)) { unit = "texts"; }

    TrainingData set_up(TextModel& model, const ModelFolder* /*origin*/, const Recipe& recipe,
                        const Say& say) override {
        const Lines labels = labels_in(labelled_.train);
        require(labels.size() >= 2,
                "every text has the label '{:.40}'; a classifier needs two or more", labels.at(0));
        if (!std::ranges::includes(model.labels, labels)) {
            model = with_head(model, labels, recipe.training.seed);
        }
        identity["the labels"] = fmt::format("{}", fmt::join(model.labels, ", "));
        limit_ = recipe.model.max_length;
        threads_ = recipe.training.threads;
        const WholeTexts train = read_whole_texts(model, labelled_.train.source, limit_);
        if (!train.cut.empty()) {
            say(fmt::format("{} texts are cut to their first {} tokens; see --max-length",
                            train.cut.size(), limit_));
        }
        if (!train.unspelt.empty()) {
            say(fmt::format(
                "{} texts have characters that the tokeniser lacks, and reads as unknown",
                train.unspelt.size()));
        }
        const Ids classes = classes_of(labelled_.train, model.labels);
        weights_ = balancing_weights(classes);
        valid_ = read_whole_texts(model, labelled_.valid.source, limit_).ids;
        valid_classes_ = classes_of(labelled_.valid, model.labels);
        return {examples_from(train.ids, classes), examples_from(valid_, valid_classes_)};
    }

    Objective objective() const override {
        return [this](const Model&, Share share) {
            for (Size i = 0; i < share.indices.size(); ++i) {
                share.weights[i] *= weights_[share.indices[i]];
            }
            return weighted_loss(class_logits(model(), share.source, share.noise), share);
        };
    }

    double validate() override {
        const Matrix logits = label_logits(model(), valid_, threads_);
        balanced_accuracy_ = confusion_of(logits, valid_classes_).balanced_accuracy();
        const Share all{.target = valid_classes_,
                        .weights = balancing_weights(valid_classes_),
                        .divisor = static_cast<Real>(valid_.size())};
        return weighted_loss(Tensor(logits), all).value()(0, 0);
    }

    std::string remark(double /*loss*/) const override {
        return fmt::format(", balanced accuracy {:.1f}%", 100 * balanced_accuracy_);
    }

    std::string report() override {
        return valid_.empty()
                   ? "no label has five different texts, so none was held out to measure "
                     "the accuracy\n"
                   : label_report(model(), labelled_, limit_, threads_);
    }

  private:
    static Examples examples_from(const std::vector<Ids>& texts, const Ids& classes) {
        Examples examples;
        for (Size i = 0; i < texts.size(); ++i) {
            examples.push_back({texts[i], {classes[i]}});
        }
        return examples;
    }

    Documents labelled_;
    std::vector<Real> weights_;  // of the training texts
    std::vector<Ids> valid_;
    Ids valid_classes_;
    Size limit_ = 0;
    Size threads_ = 0;
    double balanced_accuracy_ = 0;  // at the last validation
};

}  // namespace

Documents hold_out_labelled(const Corpus& labelled) {
    const std::vector<bool> held =
        held_out_records(labelled.source, classes_of(labelled, labels_in(labelled)), 600);
    Documents split;
    for (Size i = 0; i < held.size(); ++i) {
        Corpus& side = held[i] ? split.valid : split.train;
        side.source.push_back(labelled.source[i]);
        side.target.push_back(labelled.target[i]);
        side.lines.push_back(labelled.lines.empty() ? i + 1 : labelled.lines[i]);
    }
    return split;
}

std::shared_ptr<Lesson> label_lesson(Documents labelled) {
    return std::make_shared<LabelLesson>(std::move(labelled));
}

std::string label_report(const TextModel& classifier, const Documents& labelled, Size limit,
                         Size threads) {
    const Lines& labels = classifier.labels;
    const Matrix logits = label_logits(
        classifier, read_whole_texts(classifier, labelled.valid.source, limit).ids, threads);
    WordCounts counts(labels.size());
    const Ids learned = classes_of(labelled.train, labels);
    for (Size i = 0; i < learned.size(); ++i) {
        counts.add(labelled.train.source[i], learned[i]);
    }
    const Ids right = classes_of(labelled.valid, labels);
    Confusion baseline(labels.size());
    for (Size i = 0; i < right.size(); ++i) {
        baseline.add({right[i]}, {counts.guess(labelled.valid.source[i])});
    }
    return label_tables(labels, confusion_of(logits, right), baseline);
}

}  // namespace clearhead
