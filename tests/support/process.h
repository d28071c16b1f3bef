#pragma once

#include "agent/protocol/unique_fd.h"

#include <boost/json/value.hpp>

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace loomglass::test {

using Arguments = std::vector<std::string>;

/// Long enough for a loaded machine; only a failing test waits for so long.
inline constexpr std::chrono::seconds patience{60};

/// Polls. False if the time ran out.
[[nodiscard]] bool waitUntil(const std::function<bool()>& condition,
                             std::chrono::milliseconds timeout = patience);

struct Outcome {
    /// 128 plus the signal, if one ended the process.
    int exitCode = 0;
    std::string out;
    std::string err;

    /// Throws, quoting both streams, unless `out` is one valid JSON document.
    boost::json::value json() const;
};

struct ProcessOptions {
    std::string input;
    /// "NAME=value" to set, "NAME" to unset.
    Arguments environment;
    std::string directory;
    /// The user and group to run as; only root may choose.
    std::optional<uid_t> user;
    /// For each wait. Running out of it throws.
    std::chrono::milliseconds timeout = patience;
};

/// A child in a process group of its own, which is killed with this object. The child also dies
/// with the thread that started it. It never blocks on its output.
class Process {
public:
    explicit Process(const Arguments& command, const ProcessOptions& options = {});
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    std::int64_t pid() const { return pid_; }
    bool alive() const;
    void signal(int number) const;

    /// Adds the line break.
    void send(const std::string& line);
    void closeInput() { input_ = {}; }

    /// The next line of standard output. Throws, quoting both streams, if none comes.
    std::string readLine();
    /// Reads on to a line that starts with `prefix`, and gives the rest of that line.
    std::string waitFor(std::string_view prefix);

    /// All that was written so far.
    std::string out() const;
    std::string err() const;

    /// Ends the input and waits for the exit.
    Outcome finish();

private:
    std::optional<int> exitCode() const;
    [[noreturn]] void fail(const std::string& what) const;

    std::string program_;
    std::chrono::milliseconds timeout_;
    protocol::UniqueFd input_;
    protocol::UniqueFd out_;
    protocol::UniqueFd err_;
    pid_t pid_ = 0;
    std::string unread_;
    std::size_t outTaken_ = 0;
};

Outcome run(const Arguments& command, const ProcessOptions& options = {});
Outcome runCli(Arguments arguments, const ProcessOptions& options = {});
/// Adds `--json`. Throws, quoting both streams, if the command ends in an error.
boost::json::value runCliJson(Arguments arguments, const ProcessOptions& options = {});

std::string contentOf(const std::string& path);

/// A new directory that is removed with this object.
class ScratchDirectory {
public:
    ScratchDirectory();
    ScratchDirectory(const ScratchDirectory&) = delete;
    ScratchDirectory& operator=(const ScratchDirectory&) = delete;
    ~ScratchDirectory();

    const std::filesystem::path& path() const { return path_; }
    std::string operator/(const std::string& name) const { return path_ / name; }
    /// Gives the file's path.
    std::string write(const std::string& name, std::string_view content) const;

private:
    std::filesystem::path path_;
};

} // namespace loomglass::test
