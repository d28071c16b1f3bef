#include "app/target/output_relay.h"

#include "app/target/local_process.h"

#include <fcntl.h>
#include <sys/socket.h>

namespace loomglass {
namespace {

using protocol::checked;
using protocol::UniqueFd;

/// The end to read, then the end to write.
std::pair<UniqueFd, UniqueFd> makeRelayPipe() {
    std::array<int, 2> ends{};
    checked(::pipe2(ends.data(), O_CLOEXEC), "pipe");
    return {UniqueFd(ends[0]), UniqueFd(ends[1])};
}

} // namespace

OutputRelay::OutputRelay(std::function<void(std::string_view)> sink) : sink_(std::move(sink)) {
    auto [relayInput, inlet] = makeRelayPipe();
    inlet_ = std::move(inlet);
    // A socket, so that shutting it down wakes the reader.
    std::array<int, 2> ends{};
    checked(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
    outlet_ = UniqueFd(ends[0]);
    const UniqueFd relayOutput(ends[1]);
    // With -p, tee goes on for as long as one of its outputs works.
    relay_.emplace(Invocation{.command = {"tee", "-p", "/dev/null"},
                              .streams = {relayInput.get(), relayOutput.get(), relayOutput.get()},
                              .detached = true});
    reader_ = std::jthread([this] { pump(); });
}

OutputRelay::~OutputRelay() {
    ::shutdown(outlet_.get(), SHUT_RDWR);
}

void OutputRelay::pump() {
    constexpr std::size_t tailLength = 4000;
    std::array<char, 16384> block{};
    ssize_t length = 0;
    while ((length = TEMP_FAILURE_RETRY(::read(outlet_.get(), block.data(), block.size()))) > 0) {
        const std::string_view text(block.data(), length);
        sink_(text);
        const std::scoped_lock lock(mutex_);
        tail_ += text;
        tail_.erase(0, tail_.size() - std::min(tail_.size(), tailLength));
    }
    ended_ = true;
}

std::string OutputRelay::tail() const {
    const std::scoped_lock lock(mutex_);
    return tail_;
}

UniqueFd silentInput() {
    // A pipe that is open both ways has a writer for as long as it has a reader.
    return UniqueFd(
        checked(::open(pathOf(makeRelayPipe().first).c_str(), O_RDWR | O_CLOEXEC), "pipe"));
}

} // namespace loomglass
