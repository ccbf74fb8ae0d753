/// @file
/// One recipe, tried on one size of the reversal task.
#pragma once

#include <string_view>

#include "19-reversal/recipes.hpp"
#include "clearhead/text/batches.hpp"

namespace clearhead::ch19 {

/// The validation accuracy at which training stops.
constexpr double good_enough = 0.9995;

/// Everything about a run except its recipe.
struct Task {
    Size length = 250;        ///< Symbols in a sequence.
    Size symbols = 20;        ///< How many different ones there are. Their ids start at 0.
    Size steps = 3900;        ///< The length of the schedule, and so the most steps.
    Size sequences = 50'000;  ///< No set of sequences is larger than this.
    Size seed = 1;            ///< Decides the data, the starting weights and the batches.
    Size threads = 1;         ///< 0 for all cores.
};

/// What a run achieved.
struct Trial {
    Size parameters = 0;                              ///< The size of the model.
    Size steps = 0;                                   ///< How many were taken.
    std::vector<std::pair<Size, double>> curve = {};  ///< Steps, each with a rough accuracy.
    double valid = 0;                                 ///< The accuracy on the validation set.
    double test = 0;                                  ///< The accuracy on the test set.
    double mirror = 0;                                ///< The mirror weight, on one sequence.
};

/// Random sequences, each with its reverse as the target. Each `purpose`, such as "test", has a
/// random stream of its own.
Examples reversal_examples(const Task& task, Size count, std::string_view purpose);

/// Trains until the validation accuracy is good enough or the schedule ends, and then tests.
Trial try_recipe(const Task& task, const ReversalRecipe& recipe);

}  // namespace clearhead::ch19
