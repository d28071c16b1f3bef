#pragma once

#include "agent/protocol/unique_fd.h"

#include <chrono>
#include <optional>
#include <string_view>
#include <vector>

namespace loomglass {

/// A process, held by its directory in `/proc`, so that no later owner of the pid is read or
/// signalled in its place. What may not be read, or is gone, reads as empty.
class LocalProcess {
public:
    struct Status {
        std::string name;
        char state = 0;
        std::int64_t threadGroup = 0;
        /// Its pid in its own namespace.
        std::int64_t innerPid = 0;
        /// These two are the effective ones, as we see them.
        uid_t uid = 0;
        gid_t gid = 0;
        std::uint64_t caughtSignals = 0;
    };

    /// Nothing if it has ended.
    static std::optional<LocalProcess> open(std::int64_t pid);
    /// Those that have several threads, as any JVM has, in the order of their pids.
    static std::vector<std::int64_t> threadedPids();

    std::int64_t pid() const { return pid_; }
    /// As it was at `open`.
    const Status& status() const { return status_; }
    bool alive() const;
    bool catches(int signal) const;
    bool hasThreadNamed(std::string_view name) const;
    std::chrono::duration<double> age() const;
    /// Its effective uid in its own namespace.
    uid_t innerUid() const;

    /// An entry of its directory in `/proc`.
    protocol::UniqueFd openEntry(const char* name, int flags) const;
    std::string readEntry(const char* name) const;
    std::vector<std::string> arguments() const;
    /// A variable of the environment that it started with.
    std::string variable(std::string_view name) const;

    /// The directory that it calls `/`: see `openInRoot`.
    protocol::UniqueFd root() const;
    /// The first few megabytes of a regular file, by the path that the process would use.
    std::string readFile(const std::string& path) const;

    /// False if it has ended.
    bool signal(int number) const;

private:
    LocalProcess(std::int64_t pid, protocol::UniqueFd directory);
    Status readStatus() const;

    std::int64_t pid_;
    protocol::UniqueFd directory_;
    Status status_;
};

/// Opens a path as if `root` were `/`. No link leads out of it.
protocol::UniqueFd openInRoot(const protocol::UniqueFd& root, const std::string& path, int flags);
/// A path that leads to the very file that is open.
std::string pathOf(const protocol::UniqueFd& file);

} // namespace loomglass
