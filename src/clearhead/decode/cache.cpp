#include "clearhead/decode/cache.hpp"

#include <algorithm>
#include <utility>

namespace clearhead {
namespace {

std::vector<Size> parents_of(const std::vector<Extension>& extensions) {
    std::vector<Size> parents(extensions.size());
    std::ranges::transform(extensions, parents.begin(), &Extension::parent);
    return parents;
}

/// A source never grows, so its cache needs no spare room.
KeyValueCache cache_for(const Sentences& source) {
    const Packing& all = source.packing();
    KeyValueCache cache(all.empty() ? 0 : std::ranges::max(all, {}, &Range::count).count,
                        all.size());
    cache.advance(parents_of(starts(all.size())), source);
    return cache;
}

}  // namespace

CachedPredictor::CachedPredictor(const Transformer& model, const Sentences& source)
    : translator_(&model),
      ids_(model.special_ids()),
      past_(rows(model.positions.table), source.packing().size()),
      prompts_(source.packing().size()),
      source_(cache_for(source)),
      sources_(source_.scope().keys),
      unread_(model.encode(source)) {}

CachedPredictor::CachedPredictor(const DecoderOnly& model, const std::vector<Ids>& prompts)
    : stack_(&model.stack),
      ids_(model.special_ids()),
      past_(rows(model.stack.positions.table), prompts.size()),
      prompts_(prompts),
      sources_(prompts.size()) {}

Matrix CachedPredictor::extend(const std::vector<Extension>& extensions) {
    Sentences input;
    for (const Extension& extension : extensions) {
        Ids tokens = prompts_.at(extension.parent);  // a prompt follows the start token
        tokens.insert(tokens.begin(), extension.token);
        input.add(tokens);
    }
    past_.advance(parents_of(extensions), input);
    prompts_.assign(extensions.size(), {});
    sources_ = inherit(sources_, extensions);
    return (translator_ != nullptr ? run(*translator_, input) : run(*stack_, input)).release();
}

Tensor CachedPredictor::run(const Transformer& model, const Sentences& input) {
    const DecoderScopes scopes{.self = past_.scope(), .cross = source_scope()};
    const Tensor x =
        model.positions(model.target_embedding(input.ids()), query_positions(scopes.self));
    const Tensor memory = std::exchange(unread_, Tensor(zeros(0, x.columns())));
    Dropout none;
    return model.generator(model.decoder(x, memory, scopes, none));
}

Tensor CachedPredictor::run(const Stack& stack, const Sentences& input) {
    return stack.outputs(last_rows(stack.states(input, past_.scope()), input));
}

/// Each hypothesis has one query, and those of one beam ask their source together.
Scope CachedPredictor::source_scope() {
    Scope scope{.queries = {}, .keys = {}, .cache = &source_};
    for (Size i = 0; i < sources_.size(); ++i) {
        if (i > 0 && sources_[i] == sources_[i - 1]) {
            ++scope.queries.back().count;
        } else {
            scope.queries.push_back({i, 1});
            scope.keys.push_back(sources_[i]);
        }
    }
    return scope;
}

}  // namespace clearhead
