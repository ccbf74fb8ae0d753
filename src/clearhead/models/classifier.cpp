#include "clearhead/models/classifier.hpp"

#include "clearhead/models/cloning.hpp"
#include "clearhead/ops/pooling.hpp"

namespace clearhead {
namespace {

bool is_decoder(const TextModel& model) {
    return model.architecture() == Architecture::decoder_only;
}

Packing pooled_rows(Packing texts, Pooling pooling) {
    for (Range& text : texts) {
        if (pooling == Pooling::first) {
            text = {text.first, 1};
        } else if (pooling == Pooling::last) {
            text = {text.first + text.count - 1, 1};
        }
    }
    return texts;
}

}  // namespace

Pooling usual_pooling(const TextModel& model) {
    return is_decoder(model) ? Pooling::last : Pooling::mean;
}

Tensor pooled_states(const TextModel& model, const Sentences& texts, Pooling pooling,
                     const Noise& noise) {
    const Mask mask = is_decoder(model) ? Mask::causal() : Mask::none();
    const Tensor h = model.single_stack().stack.states(texts, mask, noise);  // [tokens, d_model]
    return mean_rows(h, pooled_rows(texts.packing(), pooling));              // [texts, d_model]
}

Tensor class_logits(const TextModel& classifier, const Sentences& texts, const Noise& noise) {
    const Tensor v = pooled_states(classifier, texts, usual_pooling(classifier), noise);
    return classifier.single_stack().stack.generator(v);  // v W + b
}

TextModel with_head(const TextModel& model, const std::vector<std::string>& labels,
                    std::uint64_t seed) {
    require(labels.size() >= 2, "a classifier needs two labels or more");
    StackConfig config = model.single_stack().config();
    config.classes = labels.size();
    config.output_layer = false;
    TextModel classifier{is_decoder(model) ? AnyModel(detail::unfilled_model<DecoderOnly>(config))
                                           : AnyModel(detail::unfilled_model<EncoderOnly>(config)),
                         model.tokenizer, labels, model.chat};
    Random random(mix(seed, "head"));
    for (auto [name, weight] : classifier.model().parameters().all()) {
        if (name == "generator.weight") {  // small, so that the labels start almost equally likely
            weight.assign(random_normal(weight.rows(), weight.columns(), 0.02, random));
        } else if (name != "generator.bias") {
            weight.copy_from(model.model().parameters().find(name));
        }
    }
    return classifier;
}

}  // namespace clearhead
