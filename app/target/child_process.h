#pragma once

#include <sys/types.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace loomglass {

struct Invocation {
    std::vector<std::string> command;
    /// Empty for the current one.
    std::string directory;
    /// "NAME=value", on top of our own environment.
    std::vector<std::string> variables;
    /// For its input, output and errors; -1 passes on ours.
    std::array<int, 3> streams{-1, -1, -1};
    /// In a session of its own, out of reach of what is sent to our terminal or process group.
    bool detached = false;
};

/// A program that we start, with no shell. It runs on when this object is gone.
class ChildProcess {
public:
    explicit ChildProcess(Invocation invocation);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    /// No other process or group gets it while this object lives.
    pid_t pid() const { return pid_; }
    /// Nothing while it runs; 128 plus the signal, if one ended it.
    std::optional<int> exitCode() const;
    int awaitExit() const;

private:
    std::optional<int> query(int flags) const;

    pid_t pid_ = 0;
};

} // namespace loomglass
