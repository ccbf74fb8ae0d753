#include "clearhead/formats/model_files.hpp"

#include <utility>
#include <variant>

namespace clearhead {

void save_model(const Transformer& model, const Path& folder, Precision precision) {
    save_text_model({model}, folder, precision);
}

void save_encoder_only(const EncoderOnly& model, const Path& folder, Precision precision) {
    save_text_model({model}, folder, precision);
}

void save_decoder_only(const DecoderOnly& model, const Path& folder, Precision precision) {
    save_text_model({model}, folder, precision);
}

void save_translator(const Translator& translator, const Path& folder, Precision precision) {
    save_text_model({translator.model, translator.tokenizer}, folder, precision);
}

Transformer load_model(const Path& folder) {
    return std::get<Transformer>(open_model(folder, Architecture::encoder_decoder).network);
}

EncoderOnly load_encoder_only(const Path& folder) {
    return std::get<EncoderOnly>(open_model(folder, Architecture::encoder_only).network);
}

DecoderOnly load_decoder_only(const Path& folder) {
    return std::get<DecoderOnly>(open_model(folder, Architecture::decoder_only).network);
}

Translator load_translator(const Path& folder) {
    TextModel loaded = open_model(folder, Architecture::encoder_decoder);
    require(loaded.tokenizer != nullptr, "{} has no tokenizer.json, so it cannot read text",
            folder.string());
    return {std::get<Transformer>(std::move(loaded.network)), loaded.tokenizer};
}

Path shipped_model_folder() {
    return data_folder() / "models" / "de-en";
}

}  // namespace clearhead
