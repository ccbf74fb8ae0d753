#include "clearhead/runs/first_edition.hpp"

#include <algorithm>
#include <utility>

#include "clearhead/formats/text_files.hpp"
#include "clearhead/text/unicode.hpp"
#include "clearhead/text/windows.hpp"

namespace clearhead::first_edition {
namespace {

class OneWayOfReading : public Tokenizer {
  public:
    OneWayOfReading(std::shared_ptr<const Tokenizer> inner, bool raw)
        : inner_(std::move(inner)), raw_(raw) {}

    Ids encode(std::string_view text) const override {
        return raw_ ? inner_->read_raw(text) : inner_->encode(text);
    }
    Conventions conventions() const override {
        Conventions conventions = inner_->conventions();
        conventions.unknown.reset();
        return conventions;
    }
    Size size() const override { return inner_->size(); }
    std::string decode(const Ids& ids) const override { return inner_->decode(ids); }
    std::string piece(TokenId id) const override { return inner_->piece(id); }

  private:
    std::shared_ptr<const Tokenizer> inner_;
    bool raw_;
};

}  // namespace

Lines read_documents(const std::vector<std::string>& files) {
    Lines documents;
    for (const std::string& file : files) {
        documents.push_back(read_text(file));
    }
    return documents;
}

Documents hold_out(Lines documents) {
    Lines held;
    for (Size wanted = std::min<Size>(total_bytes(documents) / 20, 50000); wanted > 0;) {
        std::string& last = documents.back();
        const Size cut = whole_characters(
            std::string_view(last).substr(0, last.size() - std::min(wanted, last.size())));
        held.insert(held.begin(), last.substr(cut));
        wanted -= std::min(wanted, held.front().size());
        last.resize(cut);
        if (last.empty()) {
            documents.pop_back();
        }
    }
    return {without_sources(std::move(documents)), without_sources(std::move(held))};
}

std::shared_ptr<const Tokenizer> for_examples(std::shared_ptr<const Tokenizer> tokenizer,
                                              bool published) {
    return std::make_shared<OneWayOfReading>(std::move(tokenizer), published);
}

}  // namespace clearhead::first_edition
