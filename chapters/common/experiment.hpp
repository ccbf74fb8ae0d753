/// @file
/// What the experiments from Part IV on share: their flags, their files and their data.
#pragma once

#include <string>
#include <vector>

#include "clearhead/tensor/types.hpp"
#include "clearhead/text/corpus.hpp"
#include "program/command_line.hpp"

namespace clearhead::example {

/// The flags that every experiment takes.
struct Experiment {
    Size seed = 1;         ///< Decides the data, the starting weights and the batches.
    Size threads = 0;      ///< 0 for all cores.
    std::string out;       ///< The folder for tables and plots. If empty, nothing is written.
    bool full = false;     ///< Run the long tables.
    bool by_hand = false;  ///< Show only the worked example.

    /// Declares the flags. `app` writes into this object when it parses.
    /// If `what_full_does` is empty, there is no such flag.
    void add_options(CommandLine& app, const std::string& what_full_does = "");

    /// Makes the folder, so that a bad one is refused before any training, and tunes malloc.
    void prepare() const;

    /// Writes a file into the folder, if there is one.
    void save(const std::string& name, const std::string& contents) const;
};

/// What several seeds gave.
struct Seeds {
    double mean = 0;     ///< Their mean.
    double lowest = 0;   ///< The smallest.
    double highest = 0;  ///< The largest.
};

/// The mean and range of one or more results.
Seeds over_seeds(const std::vector<double>& results);

/// As "97.5 (96.0 to 99.0)", or one number for one result.
std::string spread_text(const std::vector<double>& results, int decimals);

/// A corpus with all three splits.
struct Splits {
    Corpus train;           ///< To learn from.
    Corpus valid;           ///< To choose settings with.
    Corpus test;            ///< To report on.
    std::string pair;       ///< Its languages, such as "en-fr".
    bool built_in = false;  ///< Whether it is the built-in corpus.
};

/// Reads `pair` from `folder`. With no folder, reads it from Multi30k if that has been fetched, and
/// otherwise reads `built_in_pair` from the built-in corpus. Prints which it read.
Splits multi30k_or_built_in(const std::string& folder, const std::string& pair,
                            const std::string& built_in_pair);

}  // namespace clearhead::example
