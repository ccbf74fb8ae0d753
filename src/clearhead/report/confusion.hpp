/// @file
/// Marking a model that chooses a class for each token: accuracy, precision, recall and F1.
#pragma once

#include <span>
#include <vector>

#include "clearhead/models/model.hpp"
#include "clearhead/text/batches.hpp"

namespace clearhead {

/// How often each right class met each guess. A share of no tokens at all is reported as 0.
class Confusion {
  public:
    /// All counts start at 0.
    explicit Confusion(Size classes);

    /// Counts one guess for each right class.
    void add(const Ids& right, const Ids& guesses);

    Size classes() const { return counts_.size(); }  ///< How many classes there are.
    Size count(TokenId right, TokenId guess) const;  ///< One cell of the matrix.
    Size actual(TokenId c) const;                    ///< Tokens that are of class c: a row's sum.
    Size guessed(TokenId c) const;                   ///< Tokens guessed to be: a column's sum.
    Size total() const;                              ///< All tokens.
    Size mistakes() const;                           ///< Tokens that are off the diagonal.

    double accuracy() const;            ///< The share of all tokens that are guessed right.
    double precision(TokenId c) const;  ///< The share of the guesses of c that are right.
    double recall(TokenId c) const;     ///< The share of the tokens of class c that are found.
    double f1(TokenId c) const;         ///< The harmonic mean of precision and recall.
    double macro_f1() const;            ///< The plain mean of F1 over all the classes.
    double balanced_accuracy() const;   ///< The plain mean of recall over the classes that occur.

  private:
    std::vector<std::vector<Size>> counts_;  // [right][guess]
};

/// The class with the largest logit, for each target token of the example.
Ids likeliest_classes(const Model& model, const Example& example);

/// Marks the model's likeliest classes against the targets, on up to `threads` threads.
Confusion mark(const Model& model, std::span<const Example> examples, Size classes,
               Size threads = 1);

}  // namespace clearhead
