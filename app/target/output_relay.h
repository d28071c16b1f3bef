#pragma once

#include "agent/protocol/unique_fd.h"
#include "app/target/child_process.h"

#include <atomic>
#include <functional>
#include <mutex>
#include <thread>

namespace loomglass {

/// Carries a program's output to a callback. The output passes through a process that discards it
/// once we are gone: a pipe straight to us would break, and SIGPIPE would end the program.
class OutputRelay {
public:
    explicit OutputRelay(std::function<void(std::string_view)> sink);
    ~OutputRelay();

    /// Where the program is to write. The output ends when every copy of this is closed.
    protocol::UniqueFd takeInlet() { return std::move(inlet_); }
    bool ended() const { return ended_; }
    /// The last few kilobytes.
    std::string tail() const;

private:
    void pump();

    std::function<void(std::string_view)> sink_;
    protocol::UniqueFd inlet_;
    protocol::UniqueFd outlet_;
    std::optional<ChildProcess> relay_;
    mutable std::mutex mutex_;
    std::string tail_;
    std::atomic<bool> ended_ = false;
    std::jthread reader_;
};

/// An input that never gives a byte and never ends, like a console that nobody types into.
protocol::UniqueFd silentInput();

} // namespace loomglass
