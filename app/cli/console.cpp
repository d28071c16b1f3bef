#include "app/cli/console.h"

#include "app/reports/terminal_text.h"
#include "models/store/figures.h"

#include <fmt/format.h>

#include <semaphore.h>
#include <unistd.h>

#include <csignal>
#include <iostream>
#include <utility>

namespace loomglass::cli {
namespace {

using namespace std::chrono_literals;

// Posting a semaphore is about all that a signal handler may do.
sem_t interruptSignalled;

/// The handler serves once, so a second Ctrl-C ends even a command that cannot be cancelled.
void catchNextInterrupt() {
    struct sigaction action{};
    action.sa_handler = [](int) { ::sem_post(&interruptSignalled); };
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    ::sigaction(SIGINT, &action, nullptr);
    ::sigaction(SIGTERM, &action, nullptr);
}

} // namespace

Console::Console(bool json) : json_(json) {
    ::sem_init(&interruptSignalled, 0, 0);
    relay_ = std::jthread([this](const std::stop_token& ending) { relayInterrupt(ending); });
    catchNextInterrupt();
}

Console::~Console() {
    relay_.request_stop();
    ::sem_post(&interruptSignalled);
    clearProgress();
}

void Console::relayInterrupt(const std::stop_token& ending) {
    TEMP_FAILURE_RETRY(::sem_wait(&interruptSignalled));
    if (ending.stop_requested()) {
        return;
    }
    std::unique_lock lock(mutex_);
    const std::stop_source current = interrupt_;
    const bool endsWatch = watching_;
    lock.unlock();
    current.request_stop();

    // A command that is blocked, as on standard input, never sees that it was cancelled.
    const timespec deadline{.tv_sec = std::time(nullptr) + 3};
    if (!endsWatch && TEMP_FAILURE_RETRY(::sem_timedwait(&interruptSignalled, &deadline)) < 0) {
        std::_Exit(2);
    }
}

std::ostream& Console::out() {
    clearProgress();
    return std::cout;
}

void Console::note(std::string_view text) {
    clearProgress();
    std::cerr << terminalText(text) + '\n';
}

void Console::warn(const std::string& text) {
    if (warned_.insert(text).second) {
        note("Warning: " + text);
    }
}

Work Console::work(std::string activity) {
    const std::scoped_lock lock(mutex_);
    Work work{interrupt_.get_token()};
    if (::isatty(STDERR_FILENO) != 0) {
        nextProgress_ = std::chrono::steady_clock::now() + 300ms;
        work.progress = [this, activity = std::move(activity)](double share) {
            showProgress(activity, share);
        };
    }
    return work;
}

void Console::showProgress(const std::string& activity, double share) {
    const std::scoped_lock lock(mutex_);
    if (const auto now = std::chrono::steady_clock::now(); now >= nextProgress_) {
        std::cerr << fmt::format("\r{}... {}\x1b[K", activity,
                                 share > 0 ? fmt::format("{:.0f}%", share * 100) : "");
        progressShown_ = true;
        nextProgress_ = now + 100ms;
    }
}

void Console::clearProgress() {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(progressShown_, false)) {
        std::cerr << "\r\x1b[K";
    }
}

bool Console::wait(double seconds, const Session& session, const std::function<bool()>& enough) {
    watching_ = true;
    const bool complete = watch(seconds, session, enough);
    const std::scoped_lock lock(mutex_);
    watching_ = false;
    interrupt_ = {};
    return complete;
}

bool Console::watch(double seconds, const Session& session, const std::function<bool()>& enough) {
    using Seconds = std::chrono::duration<double>;
    const Work watching = work("Watching (Ctrl-C to stop)");
    const auto start = std::chrono::steady_clock::now();
    while (!watching.stop.stop_requested() && !(enough && enough())) {
        if (const std::string reason = session.endReason(); !reason.empty()) {
            warn(reason);
            return false;
        }
        const double passed = Seconds(std::chrono::steady_clock::now() - start).count();
        if (seconds > 0 && passed >= seconds) {
            return true;
        }
        if (watching.progress) {
            watching.progress(seconds > 0 ? passed / seconds : 0);
        }
        std::this_thread::sleep_for(10ms);
    }
    return false;
}

SessionPtr Console::open(const std::vector<std::string>& targets) {
    return targets.size() == 1 ? targets_.open(targets.front(), work("Opening"))
                               : targets_.openFiles(targets, work("Opening"));
}

SessionPtr Console::attach(std::int64_t pid) {
    return targets_.attach(pid, work("Attaching"));
}

SnapshotPtr Console::look(const Session& session) {
    auto* census = session.port<CensusPort>();
    SnapshotPtr snapshot = census ? census->refresh(work("Reading threads")) : session.latest();
    for (const std::string& warning : session.warnings()) {
        warn(warning);
    }
    return snapshot;
}

const Thread& findThread(const Snapshot& snapshot, const std::string& idOrName) {
    const Thread* byId = nullptr;
    std::vector<const Thread*> byName;
    snapshot.forEachThread([&](ThreadIndex, const Thread& thread) {
        if (std::to_string(thread.id) == idOrName) {
            byId = &thread;
        } else if (snapshot.nameOf(thread) == idOrName) {
            byName.push_back(&thread);
        }
    });
    if (byId) {
        return *byId;
    }
    if (byName.empty()) {
        throw std::runtime_error(fmt::format(
            "No thread has the id or name \"{}\". `snapshot --threads` lists them.", idOrName));
    }
    if (byName.size() > 1) {
        throw std::runtime_error(fmt::format("{} are named \"{}\". Give an id, such as {} or {}.",
                                             formatCount(byName.size(), "thread"), idOrName,
                                             byName[0]->id, byName[1]->id));
    }
    return *byName.front();
}

} // namespace loomglass::cli
