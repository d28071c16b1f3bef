#include "agent/server/own_threads.h"

#include <pthread.h>

#include <mutex>
#include <set>

namespace loomglass::agent {
namespace {

struct Enrolled {
    std::mutex mutex;
    std::set<clockid_t> clocks;
    std::chrono::nanoseconds ended{};
};

Enrolled& enrolled() {
    // Never destroyed: the agent's threads go on while the process runs its destructors.
    static auto* const all = new Enrolled;
    return *all;
}

std::chrono::nanoseconds timeOn(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

class Enrolment {
public:
    Enrolment() {
        pthread_getcpuclockid(pthread_self(), &clock_);
        const std::scoped_lock lock(enrolled().mutex);
        enrolled().clocks.insert(clock_);
    }
    Enrolment(const Enrolment&) = delete;
    Enrolment& operator=(const Enrolment&) = delete;
    ~Enrolment() {
        const std::scoped_lock lock(enrolled().mutex);
        enrolled().clocks.erase(clock_);
        enrolled().ended += threadCpuTime();
    }

private:
    clockid_t clock_{};
};

} // namespace

void enrolThread(const char* name) {
    pthread_setname_np(pthread_self(), name);
    thread_local const Enrolment enrolment;
}

std::chrono::nanoseconds agentCpuTime() {
    const std::scoped_lock lock(enrolled().mutex);
    std::chrono::nanoseconds total = enrolled().ended;
    for (const clockid_t clock : enrolled().clocks) {
        total += timeOn(clock);
    }
    return total;
}

std::chrono::nanoseconds threadCpuTime() {
    return timeOn(CLOCK_THREAD_CPUTIME_ID);
}

} // namespace loomglass::agent
