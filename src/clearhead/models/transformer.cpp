#include "clearhead/models/transformer.hpp"

#include <utility>

#include "clearhead/models/cloning.hpp"

namespace clearhead {

namespace {

// The two stacks draw different dropout from the same noise.
constexpr std::uint64_t encoder_stack = 0;
constexpr std::uint64_t decoder_stack = 1;

}  // namespace

Sentences shifted_right(const Sentences& target, TokenId start) {
    Sentences shifted;
    for (const Range sentence : target.packing()) {
        Ids input(sentence.count, start);
        for (Size i = 1; i < sentence.count; ++i) {
            input[i] = target.ids()[sentence.first + i - 1];
        }
        shifted.add(input);
    }
    return shifted;
}

Transformer::Transformer(const ModelConfig& config, std::uint64_t seed)
    : Transformer(config, Parameters(seed)) {}

Transformer::Transformer(const ModelConfig& config, Parameters parameters)
    : parameters_(std::move(parameters)),
      config_(checked(config)),
      source_embedding(parameters_ / (config.tied ? "embedding" : "source_embedding"),
                       config.vocabulary, config.layer.d_model),
      target_embedding(config.tied ? source_embedding
                                   : Embedding(parameters_ / "target_embedding", config.vocabulary,
                                               config.layer.d_model)),
      positions(parameters_ / "positions", config.positions, config.max_length,
                config.layer.d_model, config.sinusoids, config.embedding_scale),
      encoder(parameters_ / "encoder", config.layer, config.encoder_layers),
      decoder(parameters_ / "decoder", config.layer, config.decoder_layers),
      generator(config.tied ? Generator(target_embedding)
                            : Generator(parameters_.with_biases(config.layer.biases) / "generator",
                                        config.layer.d_model, config.vocabulary)) {
    source_embedding.scale = target_embedding.scale = static_cast<Real>(config.embedding_scale);
    set_up_self_attention(encoder, parameters_ / "encoder", config);
    set_up_self_attention(decoder, parameters_ / "decoder", config);
}

Tensor Transformer::encode(const Sentences& source, const Noise& noise, AttentionMaps* maps) const {
    Scope scope{.queries = source.packing(), .keys = source.packing()};
    if (maps != nullptr) {
        scope.log = &maps->encoder;
    }
    Dropout dropout(noise, source.packing(), encoder_stack);
    const Tensor x = positions(source_embedding(source.ids()), source.positions());
    return encoder(dropout(x), scope, dropout);
}

Tensor Transformer::decode(const Sentences& input, const Tensor& memory, const Packing& source,
                           const Noise& noise, AttentionMaps* maps) const {
    DecoderScopes scopes = decoder_scopes(input.packing(), source);
    if (maps != nullptr) {
        scopes.self.log = &maps->decoder;
        scopes.cross.log = &maps->cross;
    }
    Dropout dropout(noise, input.packing(), decoder_stack);
    const Tensor x = positions(target_embedding(input.ids()), input.positions());
    return decoder(dropout(x), memory, scopes, dropout);
}

Tensor Transformer::logits(const Sentences& source, const Sentences& target,
                           const Noise& noise) const {
    const Tensor memory = encode(source, noise);
    const Sentences input = shifted_right(target, config_.ids.start);
    return generator(decode(input, memory, source.packing(), noise));
}

Transformer Transformer::clone() const {
    Transformer twin = detail::with_same_weights(*this);
    twin.positions.table = positions.table;
    twin.source_embedding.scale = source_embedding.scale;
    twin.target_embedding.scale = target_embedding.scale;
    twin.experience = experience;
    detail::copy_changes(encoder, twin.encoder);
    detail::copy_changes(decoder, twin.decoder);
    return twin;
}

}  // namespace clearhead
