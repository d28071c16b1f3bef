#pragma once

#include "app/cli/console.h"

#include <variant>

namespace loomglass::cli {

/// An option such as "--top" or "-o,--output", or a positional argument such as "PID".
/// A `bool` is a flag. Numbers must be above zero. Whatever the variable holds is the default.
struct Parameter {
    std::string name;
    std::variant<bool*, std::int64_t*, double*, std::string*, std::vector<std::string>*> variable;
    std::string help;
    /// What help calls an option's value, such as "N".
    std::string valueName;
    bool required = false;
    std::vector<std::string> choices;
};

/// For `Console::open`.
inline Parameter targetParameter(std::string& target) {
    return {"TARGET", &target, "A pid, a recording or a JDK thread dump; - is standard input", "",
            true};
}
/// For `Console::attach`.
inline Parameter pidParameter(std::int64_t& pid) {
    return {"PID", &pid, "A running JVM", "", true};
}
/// For `findThread`.
inline Parameter threadParameter(std::string& thread) {
    return {"THREAD", &thread, "A thread's id or unique name", "", true};
}

struct Usage {
    std::string name;
    std::string summary;
    /// Every command has `--json` besides.
    std::vector<Parameter> parameters;
    /// If set, gets the words after `--` added, exactly as they are.
    std::vector<std::string>* passedOn = nullptr;
};

class Command {
public:
    virtual ~Command() = default;

    virtual Usage usage() = 0;
    /// Gives the exit code. The text of an exception is shown to the user, with exit code 2.
    virtual int run(Console& console) = 0;
};

using CommandPtr = std::unique_ptr<Command>;

/// In the order of the help.
std::vector<CommandPtr> allCommands();

} // namespace loomglass::cli
