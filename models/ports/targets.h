#pragma once

#include "models/ports/session.h"

namespace loomglass {

class Exports;

struct JvmProcess {
    std::int64_t pid = 0;
    /// The main class or jar.
    std::string name;
    std::string commandLine;
    std::string user;
    /// Empty if it cannot be read.
    std::string javaVersion;
    /// Why Loomglass cannot attach, with the remedy; empty if it can.
    std::string refusal;
};

struct Jdk {
    std::string home;
    std::string version;
};

struct LaunchSpec {
    /// The program and its arguments. No shell sees them.
    std::vector<std::string> command;
    /// Empty for the current one.
    std::string directory;
    /// Without the capabilities of a debugger, and without their cost.
    bool light = false;
    /// Takes the program's output and errors, on another thread. If empty, it inherits ours.
    std::function<void(std::string_view)> output;
};

/// Finds and opens what Loomglass can look at. Every call blocks: see `Work`.
class Targets {
public:
    virtual ~Targets() = default;

    virtual std::vector<JvmProcess> runningJvms() = 0;
    /// Those of version 21 or later, newest first.
    virtual std::vector<Jdk> installedJdks() = 0;
    /// How to launch the bundled demo.
    virtual LaunchSpec demo() = 0;

    virtual SessionPtr attach(std::int64_t pid, const Work& work) = 0;
    /// The program is asked to end when the session is destroyed. It outlives a killed Loomglass.
    virtual SessionPtr launch(const LaunchSpec& spec, const Work& work) = 0;
    /// Recordings or dumps; several files of one process make one history. "-" is standard input.
    virtual SessionPtr openFiles(const std::vector<std::string>& paths, const Work& work) = 0;
    /// A pasted dump.
    virtual SessionPtr openText(std::string text, const Work& work) = 0;

    virtual Exports& exports() = 0;
};

} // namespace loomglass
