/// @file
/// The settings that decide a model's shape.
#pragma once

#include "clearhead/layers/position_schemes.hpp"
#include "clearhead/layers/shape.hpp"

namespace clearhead {

/// The shape of a whole model. The defaults are the paper's base model, but for the vocabulary.
struct ModelConfig {
    Size vocabulary = 8000;   ///< How many tokens there are, in both languages together.
    Size encoder_layers = 6;  ///< The depth of the encoder.
    Size decoder_layers = 6;  ///< The depth of the decoder.
    LayerShape layer = {};    ///< The shape of every layer.
    bool tied = true;         ///< One table serves both inputs and the generator.
    SinusoidLayout sinusoids = SinusoidLayout::interleaved;  ///< How positions are encoded.
    Size max_length = 256;  ///< The most tokens in a sentence, its end token included.
    PositionScheme positions = PositionScheme::sinusoidal;  ///< How it learns of word order.
    double embedding_scale = 0;  ///< Multiplies the embeddings; 0 for √d_model.
    SpecialIds ids = {};         ///< The tokens that it knows by number.
    Size weight_bits = 32;  ///< That its large matrices are to have, which decides how many fit.
};

/// The shape of an encoder-only or decoder-only model.
struct StackConfig {
    Size vocabulary = 8000;  ///< How many input tokens there are.
    Size classes = 0;        ///< How many answers; 0 to answer with tokens, through a tied table.
    Size layers = 6;         ///< The depth.
    LayerShape layer = {};   ///< The shape of every layer.
    PositionScheme positions = PositionScheme::sinusoidal;  ///< How it learns of word order.
    Size max_length = 256;                                  ///< The most tokens in a sentence.
    double embedding_scale = 0;  ///< Multiplies the embeddings; 0 for √d_model.
    SpecialIds ids = {};         ///< The tokens that it knows by number.
    bool has_start = true;       ///< Whether a text opens with the start token. GPT-2's do not.
    bool input_norm = false;     ///< A norm before the first layer, as in BERT.
    bool output_layer = false;   ///< A projection, activation and norm after the last, as in BERT.
    Size weight_bits = 32;  ///< That its large matrices are to have, which decides how many fit.

    /// The special ids as they apply to the answers. Classes of its own have no padding.
    SpecialIds output_ids() const;
};

/// The most numbers that a model may hold: 4 GB of weights. With fewer bits, more fit.
constexpr double parameter_limit = 1e9;

/// Refuses a shape that cannot be built, or is too large, before anything is allocated for it.
/// Returns its argument.
const ModelConfig& checked(const ModelConfig& config);
/// The same for a single stack.
const StackConfig& checked(const StackConfig& config);

/// About how many numbers a model has, going by its large matrices.
struct ModelSize {
    double weights;  ///< In its file.
    double tables;   ///< Of positions and directions, which are worked out.
};

ModelSize size_of(const ModelConfig& config);  ///< Without building it.
ModelSize size_of(const StackConfig& config);  ///< Without building it.

}  // namespace clearhead
