/// @file
/// A model of whichever architecture, with its tokeniser.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "clearhead/models/chat_layout.hpp"
#include "clearhead/models/decoder_only.hpp"
#include "clearhead/models/encoder_only.hpp"
#include "clearhead/models/setting.hpp"
#include "clearhead/models/transformer.hpp"

namespace clearhead {

class Tokenizer;

/// The three architectures, in the order in which AnyModel lists them.
enum class Architecture { encoder_decoder, encoder_only, decoder_only };

/// What files and flags call them.
constexpr Choices<Architecture, 3> architecture_choices{
    {"encoder-decoder", "encoder-only", "decoder-only"}};

using AnyModel = std::variant<Transformer, EncoderOnly, DecoderOnly>;  ///< One of the three.

/// What a model folder holds.
struct TextModel {
    /// Which of the three the network is.
    Architecture architecture() const { return static_cast<Architecture>(network.index()); }
    /// The network, as the training loop sees it.
    const Model& model() const {
        return std::visit([](const Model& any) -> const Model& { return any; }, network);
    }

    /// The tokeniser. It is an error if there is none.
    const Tokenizer& reader() const {
        require(tokenizer != nullptr, "this model has no tokenizer.json, so it cannot read text");
        return *tokenizer;
    }

    /// The network, if it is an encoder or a decoder. It is an error if it has both.
    const SingleStack& single_stack() const;

    /// Refuses a classifier, and a model that was published without a head.
    void require_token_head() const;

    /// Sets `chat`, and lets its closing token end an output.
    void use_chat_layout(const ChatLayout& layout);

    AnyModel network;                                 ///< The weights.
    std::shared_ptr<const Tokenizer> tokenizer = {};  ///< Null if it reads no text.
    std::vector<std::string> labels = {};             ///< The names of a classifier's classes.
    std::optional<ChatLayout> chat = {};  ///< How it is given a conversation, if that is known.
    bool headless = false;                ///< Whether only its layers were published.
};

}  // namespace clearhead
