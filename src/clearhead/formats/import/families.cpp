#include "clearhead/formats/import/families.hpp"

#include <map>

#include "clearhead/tensor/error.hpp"

namespace clearhead::detail {

ActivationKind activation_called(const std::string& name, const std::string& key) {
    using enum ActivationKind;
    const std::map<std::string, ActivationKind> kinds{
        {"relu", relu}, {"gelu", gelu}, {"gelu_new", gelu_tanh}, {"gelu_pytorch_tanh", gelu_tanh},
        {"silu", silu}, {"swish", silu}};
    require(kinds.contains(name), "Clearhead does not implement {} = {}", key, name);
    return kinds.at(name);
}

Change multiplied(double factor) {
    return [factor](const Matrix& m) -> Matrix { return m * static_cast<Real>(factor); };
}

bool has_own_head(const TheirConfig& config, const TheirWeights& tensors, bool usually_tied) {
    return tensors.has(tensors.is_packed() ? "generator.weight" : "lm_head.weight") ||
           !config.truth("tie_word_embeddings", usually_tied);
}

SpecialIds with_ends(SpecialIds ids, const TheirConfig& config, Size vocabulary, TokenId usual) {
    const Ids ends = config.tokens("eos_token_id", usual, vocabulary);
    ids.end = ends.empty() ? vocabulary : ends.front();
    ids.other_ends.assign(ends.begin() + (ends.empty() ? 0 : 1), ends.end());
    return ids;
}

SpecialIds decoder_ids(const TheirConfig& config, Size vocabulary, TokenId start, TokenId end) {
    config.expect("is_causal", true);
    return with_ends(
        {.start = config.token("bos_token_id", start, vocabulary, 0), .has_pad = false}, config,
        vocabulary, end);
}

}  // namespace clearhead::detail
