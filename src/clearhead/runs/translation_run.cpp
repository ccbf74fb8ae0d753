#include "clearhead/runs/translation_run.hpp"

#include <utility>
#include <variant>

#include "clearhead/tensor/error.hpp"

namespace clearhead {

TrainedTranslator train_translator(const TranslationRun& run) {
    require(run.recipe.architecture == Architecture::encoder_decoder,
            "a translator is an encoder-decoder");
    TrainedModel trained = train_model(run);
    return {{std::get<Transformer>(std::move(trained.model.network)), trained.model.tokenizer},
            std::move(trained.state)};
}

}  // namespace clearhead
