/// @file
/// Every setting of a run, by name: for flags, TOML files and checkpoints.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "clearhead/formats/tokenizer_file.hpp"
#include "clearhead/models/any_model.hpp"
#include "clearhead/models/config.hpp"
#include "clearhead/models/settings.hpp"
#include "clearhead/train/config.hpp"

namespace clearhead {

/// Which of a run's weights become its model.
enum class Keep {
    best,  ///< those with the lowest validation loss, or the last if there is no validation
    last,  ///< those after the last step
};

/// How to make a model from a corpus.
struct Recipe {
    TokenizerKind tokenizer = TokenizerKind::bpe;  ///< How text is cut.
    ModelConfig model = {};        ///< Its vocabulary is the most that the tokeniser may learn.
    TrainingConfig training = {};  ///< How it learns.
    std::string freeze = {};       ///< The parts that do not learn, as without() takes them.
    Architecture architecture = Architecture::encoder_decoder;  ///< Decides the task too.
    Size lora = 0;           ///< The rank of a LowRankAdapter, which then learns alone; 0 for none.
    Keep keep = Keep::best;  ///< Which weights are saved as the model.
    bool learn_prompts =
        false;              ///< Whether all of a conversation costs loss, and not only answers.
    double dpo_beta = 0.1;  ///< How much a change in log-probability counts as a reward.
};

/// The recipe's settings. They refer to it, so it must outlive them.
std::vector<Setting> settings_of(Recipe& recipe);

/// Changes one setting. `layers` sets the depth of both stacks, and `epochs` cancels `steps`.
void set_setting(Recipe& recipe, std::string name, std::string_view value);

/// The shape of a recipe's single stack, which has the depth of the stack that it stands for.
StackConfig stack_shape_of(Recipe recipe);

/// The recipe with the architecture and the shape of this network.
Recipe with_network_of(const TextModel& model, Recipe recipe);

/// Refuses a shape that cannot be built, before any text is read for it.
void require_valid(const Recipe& recipe);

}  // namespace clearhead
