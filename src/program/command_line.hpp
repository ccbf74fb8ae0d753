/// @file
/// A program's arguments. CLI11 reads them, but its header adds several seconds to every file that
/// includes it, so only command_line.cpp does.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI

namespace clearhead {

/// A mistake in the arguments.
class UsageError : public std::runtime_error {
  public:
    using std::runtime_error::runtime_error;
};

/// One argument. Each rule returns the argument again, so that rules can be chained.
class Option {
  public:
    explicit Option(CLI::Option* option) : option_(option) {}

    Option within(int least, int most) const;                    ///< A whole number in this range.
    Option within(double least, double most) const;              ///< Any number in this range.
    Option one_of(const std::vector<std::string>& words) const;  ///< One of these words.
    Option not_empty() const;        ///< Refuses "", which is what an unset shell variable gives.
    Option existing_file() const;    ///< Names a file.
    Option existing_folder() const;  ///< Names a folder.
    Option existing_path() const;    ///< Names either.

    Option required() const;                          ///< Must be given.
    Option expected(int values) const;                ///< Takes this many values,
    Option delimiter(char between) const;             ///< which may have this between them.
    Option needs(Option other) const;                 ///< Goes only with the other.
    Option excludes(Option other) const;              ///< Never goes with the other.
    Option excludes(const std::string& other) const;  ///< The same, by the other's name.

    Option show_default() const;                        ///< The help gives its present value.
    Option type_name(const std::string& name) const;    ///< What the help calls its value.
    Option group(const std::string& heading) const;     ///< Where the help lists it.
    Option description(const std::string& help) const;  ///< Replaces its line of help.

    bool given() const;  ///< Whether the user gave it.

  private:
    CLI::Option* option_;
};

/// The arguments of a program, or of one of its subcommands. Copies share them.
class CommandLine {
  public:
    explicit CommandLine(const std::string& description, const std::string& name = "");

    /// An argument whose value goes into `value`, which must outlive the parsing. A name without
    /// hyphens is positional. The end of command_line.cpp lists the types.
    template <typename Value>
    Option add_option(const std::string& name, Value& value, const std::string& help);
    /// An argument whose text is given to `use`.
    Option add_action(const std::string& name, const std::function<void(const std::string&)>& use,
                      const std::string& help);
    /// An argument with no value, which sets `value` to true.
    Option add_flag(const std::string& name, bool& value, const std::string& help);
    /// `--version`, which prints this.
    void add_version(const std::string& version);
    /// An argument that has been added.
    Option option(const std::string& name) const;

    /// A subcommand. At most one may be chosen.
    CommandLine add_subcommand(const std::string& name, const std::string& description);
    void callback(std::function<void()> run);  ///< Runs if this subcommand is chosen.
    bool has_chosen() const;                   ///< Whether the user named a subcommand.

    void footer(const std::string& text);  ///< Closes the help.

    /// Reads the arguments, or throws a UsageError. Returns false if they asked only for the help
    /// or the version, which it has then printed.
    bool parse(int argc, char** argv);

  private:
    explicit CommandLine(std::shared_ptr<CLI::App> app) : app_(std::move(app)) {}

    std::shared_ptr<CLI::App> app_;
};

}  // namespace clearhead
