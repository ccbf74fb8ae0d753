// Writes the built-in corpus: synthetic German captions and their English translations.
#include <cstdint>
#include <set>
#include <string>

#include "clearhead/platform/files.hpp"
#include "clearhead/text/lines.hpp"
#include "grammar.hpp"
#include "program/program.hpp"

using namespace clearhead;

namespace {

/// Draws captions until `count` of them are new in both languages.
void write_split(const Path& stem, Size count, std::set<std::string>& seen, Random& random) {
    Lines german;
    Lines english;
    while (german.size() < count) {
        const auto [de, en] = captions::random_caption(random);
        if (seen.insert(de).second && seen.insert(en).second) {
            german.push_back(de);
            english.push_back(en);
        }
    }
    write_file(stem.string() + ".de", join_lines(german));
    write_file(stem.string() + ".en", join_lines(english));
}

}  // namespace

int main(int argc, char** argv) {
    CommandLine app{"Writes the synthetic captions: train, val and test, in German and English."};
    std::string folder;
    std::uint64_t seed = 1;
    app.add_option("--out", folder, "The folder to write to").required();
    app.add_option("--seed", seed, "Another seed gives other captions").show_default();
    app.footer("Example:\n  make_captions --out data/captions");
    return run_program(app, argc, argv, [&] {
        Random random(seed);
        std::set<std::string> seen;
        write_split(Path(folder) / "val", 200, seen, random);
        write_split(Path(folder) / "test", 200, seen, random);
        write_split(Path(folder) / "train", 4000, seen, random);
    });
}
