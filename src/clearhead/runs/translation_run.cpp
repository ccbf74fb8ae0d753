#include "clearhead/runs/translation_run.hpp"

#include <utility>
#include <variant>

#include "clearhead/tensor/error.hpp"

namespace clearhead {

std::shared_ptr<const Tokenizer> learn_joint_tokenizer(const Recipe& recipe, const Corpus& train) {
    const Lines both = task_for(Recipe{}).tokenizer_text(train);
    return learn_tokenizer(recipe.tokenizer, both, recipe.model.vocabulary);
}

TrainedTranslator train_translator(const TranslationRun& run) {
    require(run.recipe.architecture == Architecture::encoder_decoder,
            "a translator is an encoder-decoder");
    TrainedModel trained = train_model(run);
    return {{std::get<Transformer>(std::move(trained.model.network)), trained.model.tokenizer},
            std::move(trained.state)};
}

}  // namespace clearhead
