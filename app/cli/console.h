#pragma once

#include "app/target/local_targets.h"

#include <iosfwd>
#include <mutex>
#include <set>
#include <thread>

namespace loomglass::cli {

/// What all commands share: the two streams, progress, Ctrl-C and the way to a target.
class Console {
public:
    explicit Console(bool json);
    ~Console();

    bool json() const { return json_; }
    /// Standard output. Pass text from a target through `terminalText` or a `JsonWriter`.
    std::ostream& out();
    /// These two write a line to standard error, escaped. A warning is given only once.
    void note(std::string_view text);
    void warn(const std::string& text);

    /// Work that Ctrl-C cancels. On a terminal it shows as "Walking the heap... 40%".
    Work work(std::string activity);
    /// Watches for so long, or until the session ends or Ctrl-C is pressed. That cancels nothing,
    /// so the command can report what it has. With 0 there is no time limit. False if cut short.
    /// It also ends once `enough`, if there is one, says so.
    bool wait(double seconds, const Session& session, const std::function<bool()>& enough = {});

    /// Several targets are files of one process.
    SessionPtr open(const std::vector<std::string>& targets);
    SessionPtr open(const std::string& target) { return open(std::vector{target}); }
    SessionPtr attach(std::int64_t pid);
    /// A new census of a live session, or a file's last moment. Gives the session's warnings.
    SnapshotPtr look(const Session& session);

private:
    void relayInterrupt(const std::stop_token& ending);
    bool watch(double seconds, const Session& session, const std::function<bool()>& enough);
    void showProgress(const std::string& activity, double share);
    void clearProgress();

    bool json_;
    LocalTargets targets_;
    std::set<std::string> warned_;

    std::mutex mutex_;
    std::stop_source interrupt_;
    std::atomic<bool> watching_ = false;
    std::chrono::steady_clock::time_point nextProgress_;
    bool progressShown_ = false;
    std::jthread relay_;
};

/// The thread that a THREAD argument names. Throws if there is none, or several.
const Thread& findThread(const Snapshot& snapshot, const std::string& idOrName);

} // namespace loomglass::cli
