#include "app/target/attach.h"

#include "agent/protocol/rendezvous.h"
#include "app/target/inspection.h"
#include "app/target/installation.h"
#include "app/target/jdks.h"
#include "app/target/polling.h"
#include "app/target/target_tmp.h"

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/socket.h>

#include <array>
#include <csignal>

namespace loomglass {
namespace {

using protocol::UniqueFd;

constexpr std::chrono::seconds attachListenerPatience{15};
/// The load waits for a safepoint to end, which can be a long collection.
constexpr std::chrono::seconds agentLoadPatience{60};

class Attachment {
public:
    Attachment(const LocalProcess& process, const Work& work)
        : process_(process), work_(work), found_(examine()), tmp_(process) {}

    UniqueFd connect() const {
        if (UniqueFd agent = tmp_.connectToAgent()) {
            return agent;
        }
        const UniqueFd turn = awaitTurn();
        awaitStart();
        if (UniqueFd agent = tmp_.connectToAgent()) {
            return agent;
        }
        if (!found_.loadRefusal.empty()) {
            throw std::runtime_error(found_.loadRefusal);
        }
        const TargetTmp::Library library = tmp_.expose(agentLibrary());
        checkReply(requestLoad(wakeListener(), library.path));
        if (UniqueFd agent = tmp_.connectToAgent()) {
            return agent;
        }
        fail(fmt::format("has the agent, but its socket is gone. See {}.", tmp_.agentLogPath()));
    }

private:
    [[noreturn]] void fail(std::string_view what) const {
        throw std::runtime_error(
            fmt::format("Process {} {}", process_.pid(),
                        process_.alive() ? what : "ended while Loomglass was attaching."));
    }

    template <class Attempt>
    auto pollWhileAlive(std::chrono::duration<double> limit, Attempt&& attempt) const
        -> decltype(attempt()) {
        return pollFor(limit, work_, [&] {
            auto result = attempt();
            if (!result && !process_.alive()) {
                fail("has ended.");
            }
            return result;
        });
    }

    /// A young `java` that is not ready may just be starting.
    std::chrono::duration<double> startTimeLeft() const {
        return std::chrono::seconds(process_.status().name == "java" ? 10 : 0) - process_.age();
    }

    Inspection examine() const {
        Inspection found;
        pollWhileAlive(startTimeLeft(), [&] {
            found = inspect(process_);
            return found.isJvm;
        });
        if (!found.refusal.empty()) {
            throw std::runtime_error(found.refusal);
        }
        return found;
    }

    /// A second client's signal would make the JVM print a thread dump, so clients take turns. They
    /// lock something that only the process's user and root can open.
    UniqueFd awaitTurn() const {
        UniqueFd lock = process_.openEntry("fd", O_DIRECTORY);
        pollWhileAlive(attachListenerPatience, [&] {
            return ::flock(lock.get(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
        });
        return lock;
    }

    /// SIGQUIT kills a process that does not catch it, and only this thread answers it.
    bool answersSignal() const {
        return process_.catches(SIGQUIT) && process_.hasThreadNamed("Signal Dispatcher");
    }

    /// HotSpot answers a request to attach before it can run an agent. This thread comes after.
    void awaitStart() const {
        pollWhileAlive(startTimeLeft(),
                       [&] { return process_.hasThreadNamed("Notification Thread"); });
    }

    UniqueFd wakeListener() const {
        if (UniqueFd listener = tmp_.connectToAttachListener()) {
            return listener;
        }
        const auto connectToListener = [&] { return tmp_.connectToAttachListener(); };
        if (!answersSignal()) {
            // With -Xrs the JVM starts its listener unasked, which may be about to bind the socket.
            if (UniqueFd listener =
                    pollWhileAlive(std::chrono::milliseconds(500), connectToListener)) {
                return listener;
            }
            fail(fmt::format("has no attach socket and does not answer the signal that asks for "
                             "one, as with -Xrs. Restart it, or {}.",
                             startWithAgent));
        }
        const TemporaryFile trigger = tmp_.placeAttachTrigger();
        if (!process_.signal(SIGQUIT)) {
            fail("may not be signalled. Run Loomglass as its user or as root.");
        }
        UniqueFd listener = pollWhileAlive(attachListenerPatience, connectToListener);
        if (!listener) {
            fail(fmt::format("did not answer the request to attach. Try again, or {}.",
                             startWithAgent));
        }
        return listener;
    }

    /// Version 1 of HotSpot's protocol: the command and three arguments, each ended by a null.
    std::string requestLoad(const UniqueFd& listener, const std::string& library) const {
        const std::string request = fmt::format("1{0}load{0}{1}{0}true{0}{0}", '\0', library);
        ::send(listener.get(), request.data(), request.size(), MSG_NOSIGNAL);

        std::string reply;
        const bool complete = pollFor(agentLoadPatience, work_, [&] {
            std::array<char, 4096> block{};
            const ssize_t length = ::recv(listener.get(), block.data(), block.size(), MSG_DONTWAIT);
            reply.append(block.data(), std::max<ssize_t>(length, 0));
            return length == 0 || (length < 0 && errno != EAGAIN) || reply.size() > block.size();
        });
        if (!complete) {
            fail("did not load the agent within a minute. It may be held at a safepoint: try "
                 "again later.");
        }
        return reply;
    }

    /// A status line, then "return code: N" if the library ran, else the JVM's complaint.
    void checkReply(const std::string& reply) const {
        constexpr std::string_view mark = "return code: ";
        const auto at = reply.find(mark);
        if (at == std::string::npos) {
            auto complaint = boost::trim_copy(reply.substr(reply.find('\n') + 1));
            std::ranges::replace(complaint, '\n', ' ');
            fail(complaint.empty()
                     ? "turned Loomglass away. Run it with the same user and group, or as root."
                     : fmt::format("could not load the agent. The JVM says: \"{}\" Remove that "
                                   "cause, or {}.",
                                   complaint, startWithAgent));
        }
        using enum protocol::LoadResult;
        switch (static_cast<protocol::LoadResult>(std::atoi(reply.c_str() + at + mark.size()))) {
        case Ok:
            return;
        case JdkTooOld:
            fail(fmt::format("runs an old JDK. Run the program on JDK {} or later.", oldestJdk));
        case NotHotSpot:
            fail("is not a HotSpot JVM. Run the program on a HotSpot JDK.");
        case NoPrivateDirectory:
            fail("cannot make a private .loomglass directory in its /tmp. Make /tmp writable.");
        default:
            fail(fmt::format("could not start the agent. See {}.", tmp_.agentLogPath()));
        }
    }

    const LocalProcess& process_;
    const Work& work_;
    Inspection found_;
    TargetTmp tmp_;
};

} // namespace

UniqueFd attachToJvm(std::int64_t pid, const Work& work) {
    const auto process = LocalProcess::open(pid);
    if (!process) {
        throw std::runtime_error(fmt::format(
            "There is no process {}. `loomglass-cli list` shows the running JVMs.", pid));
    }
    return Attachment(*process, work).connect();
}

} // namespace loomglass
