#include "search.hpp"

#include <cmath>
#include <set>

#include "clearhead/decode/sampling.hpp"
#include "clearhead/formats/import/published.hpp"
#include "clearhead/formats/model_folder.hpp"
#include "clearhead/formats/text_files.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/report/terminal.hpp"
#include "clearhead/text/unicode.hpp"
#include "common/opening.hpp"

namespace clearhead::ch35 {

Matrix cosines(Matrix queries, Matrix passages) {
    for (Matrix* vectors : {&queries, &passages}) {
        for (Size i = 0; i < rows(*vectors); ++i) {
            Row v = row(*vectors, i);
            v /= std::sqrt(row_dot(v, v));
        }
    }
    return product(queries, transposed(passages));
}

Lines paragraphs_of(const Lines& page) {
    Lines paragraphs{""};
    bool in_code = false;
    for (const std::string& line : page) {
        in_code = in_code != line.starts_with("```");
        if (in_code || line.empty() || line.find_first_of("#|<!`") == 0 || line.starts_with("- ")) {
            paragraphs.emplace_back();
        }
        if (!in_code && line.find_first_of("#|<!`") != 0) {
            paragraphs.back() = normalise(paragraphs.back() + " " + line);
        }
    }
    std::erase_if(paragraphs, [](const std::string& text) { return text.size() < 120; });
    return paragraphs;
}

void search_book(const Path& folder, const Lines& questions, Size threads) {
    const std::filesystem::directory_iterator entries(data_folder() / "../chapters");
    Lines chapters;
    Lines passages;
    for (const Path& chapter : std::set<Path>(begin(entries), end(entries))) {
        if (const std::string name = chapter.filename().string();
            name < "35" && is_directory(chapter)) {
            const Lines own = paragraphs_of(read_lines(chapter / "README.md"));
            passages.insert(passages.end(), own.begin(), own.end());
            chapters.resize(passages.size(), name);
        }
    }
    tell("making a vector for each of {} paragraphs", passages.size());

    const TextModel model = open_model(folder);
    const Embedder how = import_embedder(folder, {usual_pooling(model)});
    const auto vectors = [&](const Lines& texts) {
        return text_vectors(model, read_whole_texts(model, texts, how.max_length).ids, how,
                            threads);
    };
    const Matrix scores = cosines(vectors(questions), vectors(passages));

    print_heading("Searching the book");
    for (Size q = 0; q < questions.size(); ++q) {
        print_text(fmt::format("\n{}\n", questions[q]));
        for (const Size best : likeliest(row(scores, q), 3)) {
            print_text(fmt::format("  {:.2f}  {:<20}{}\n", scores(q, best), chapters[best],
                                   example::opening(passages[best], 60)));
        }
    }
}

}  // namespace clearhead::ch35
