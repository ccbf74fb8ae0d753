#include "clearhead/report/confusion.hpp"

#include <numeric>

#include "clearhead/platform/threads.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

namespace {

double share(Size part, Size whole) {
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

void require_class(TokenId c, Size classes) {
    require(c < classes, "there is no class {} among {}", c, classes);
}

}  // namespace

Confusion::Confusion(Size classes) : counts_(classes, std::vector<Size>(classes)) {
    require(classes > 0, "a confusion matrix needs at least one class");
}

void Confusion::add(const Ids& right, const Ids& guesses) {
    require(right.size() == guesses.size(), "{} guesses for {} tokens", guesses.size(),
            right.size());
    for (Size i = 0; i < right.size(); ++i) {
        require_class(right[i], classes());
        require_class(guesses[i], classes());
        ++counts_[right[i]][guesses[i]];
    }
}

Size Confusion::count(TokenId right, TokenId guess) const {
    require_class(right, classes());
    require_class(guess, classes());
    return counts_[right][guess];
}

Size Confusion::actual(TokenId c) const {
    require_class(c, classes());
    return std::accumulate(counts_[c].begin(), counts_[c].end(), Size{0});
}

Size Confusion::guessed(TokenId c) const {
    Size tokens = 0;
    for (TokenId right = 0; right < classes(); ++right) {
        tokens += count(right, c);
    }
    return tokens;
}

Size Confusion::total() const {
    Size tokens = 0;
    for (TokenId c = 0; c < classes(); ++c) {
        tokens += actual(c);
    }
    return tokens;
}

Size Confusion::mistakes() const {
    Size tokens = 0;
    for (TokenId c = 0; c < classes(); ++c) {
        tokens += actual(c) - count(c, c);
    }
    return tokens;
}

double Confusion::accuracy() const {
    return share(total() - mistakes(), total());
}

double Confusion::precision(TokenId c) const {
    return share(count(c, c), guessed(c));
}

double Confusion::recall(TokenId c) const {
    return share(count(c, c), actual(c));
}

double Confusion::f1(TokenId c) const {
    return share(2 * count(c, c), actual(c) + guessed(c));  // 2 P R / (P + R), multiplied out
}

double Confusion::balanced_accuracy() const {
    double sum = 0;
    double present = 0;
    for (TokenId c = 0; c < classes(); ++c) {
        sum += recall(c);
        present += actual(c) > 0 ? 1 : 0;
    }
    return present == 0 ? 0 : sum / present;
}

double Confusion::macro_f1() const {
    double f1_sum = 0;
    for (TokenId c = 0; c < classes(); ++c) {
        f1_sum += f1(c);
    }
    return f1_sum / static_cast<double>(classes());
}

Ids likeliest_classes(const Model& model, const Example& example) {
    const Tensor logits = model.logits(example.source, example.target);
    Ids classes(logits.rows());
    for (Size i = 0; i < classes.size(); ++i) {
        classes[i] = row_argmax(row(logits.value(), i));
    }
    return classes;
}

Confusion mark(const Model& model, std::span<const Example> examples, Size classes, Size threads) {
    std::vector<Ids> guesses(examples.size());
    parallel_for(examples.size(), threads,
                 [&](Size i) { guesses[i] = likeliest_classes(model, examples[i]); });
    Confusion confusion(classes);
    for (Size i = 0; i < examples.size(); ++i) {
        confusion.add(examples[i].target, guesses[i]);
    }
    return confusion;
}

}  // namespace clearhead
