#include "cli/pairs_options.hpp"

#include <string>

namespace clearhead::cli {

std::vector<Option> add_layout_options(CommandLine& command, PairsLayout& layout) {
    const auto header = [&layout](const std::string& answer) { layout.header = answer == "yes"; };
    const auto quotes = [&layout](const std::string& kind) {
        layout.quotes = kind == "cells" ? Quotes::cells : Quotes::text;
    };
    const auto separator = [&layout](const std::string& name) {
        layout.separator = name == "tab" ? '\t' : name == "comma" ? ',' : ';';
    };
    return {
        command
            .add_option("--columns", layout.columns,
                        "The source's and target's columns in a file of pairs")
            .delimiter(',')
            .expected(2)
            .within(1, static_cast<int>(column_limit))
            .type_name("S,T"),
        command.add_action("--separator", separator, "What stands between its cells")
            .one_of({"tab", "comma", "semicolon"}),
        command.add_action("--header", header, "Whether it has a header").one_of({"yes", "no"}),
        command.add_action("--quotes", quotes, "Whether its quotation marks wrap cells or are text")
            .one_of({"cells", "text"})};
}

}  // namespace clearhead::cli
