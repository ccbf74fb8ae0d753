#include "19-reversal/models.hpp"

#include <cmath>

#include "clearhead/ops/relu.hpp"

namespace clearhead::ch19 {

namespace {

/// PyTorch draws a linear layer's weights, and its bias too, evenly from ± 1 / √inputs.
void start_as_pytorch(const std::vector<Linear*>& layers, Random& random) {
    for (Linear* layer : layers) {
        const double limit = 1 / std::sqrt(layer->weight.rows());
        for (Tensor* part : {&layer->weight, &layer->bias}) {
            part->assign(random_uniform(part->rows(), part->columns(), limit, random));
        }
    }
}

}  // namespace

Matrix one_hot(const Ids& ids, Size classes) {
    Matrix hot = zeros(ids.size(), classes);
    for (Size i = 0; i < ids.size(); ++i) {
        hot.at(i, ids[i]) = 1;
    }
    return hot;
}

EncoderOnly our_model(Size length, Size symbols, bool pytorch_start, Size seed) {
    StackConfig config = {.vocabulary = symbols, .classes = symbols, .layers = 1, .layer = block};
    config.max_length = length;
    EncoderOnly model(config, seed);
    if (pytorch_start) {
        FeedForward& ff = model.stack.encoder.layers[0].feed_forward;
        Linear& output = std::get<Linear>(model.stack.generator.weights);
        start_as_pytorch({&ff.expand, &ff.contract, &output}, model.parameters().random());
    }
    return model;
}

TutorialModel::TutorialModel(Size length, Size symbols, Size seed)
    : parameters_(seed),
      input_(parameters_ / "input", symbols, block.d_model),
      positions_(length, block.d_model),
      encoder_(parameters_ / "encoder", block, 1),
      output_(parameters_ / "output", block.d_model, symbols),
      hidden_(parameters_ / "hidden", block.d_model, block.d_model),
      hidden_norm_(parameters_ / "hidden_norm", block.d_model) {
    FeedForward& ff = encoder_.layers[0].feed_forward;
    start_as_pytorch({&input_, &ff.expand, &ff.contract, &hidden_, &output_}, parameters_.random());
}

Tensor TutorialModel::classify(const Sentences& source, const Noise& noise,
                               AttentionLog* log) const {
    const Scope scope{.queries = source.packing(), .keys = source.packing(), .log = log};
    Dropout dropout(noise, source.packing());
    Tensor x = input_(Tensor(one_hot(source.ids(), input_.weight.rows())));  // no √d_model
    x = encoder_(positions_(x, source.positions()), scope, dropout);
    return output_(relu(hidden_norm_(hidden_(x))));
}

}  // namespace clearhead::ch19
