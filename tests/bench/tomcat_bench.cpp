#include "models/ports/yields.h"
#include "tests/bench/harness.h"
#include "tests/support/tomcat.h"

namespace loomglass::bench {
namespace {

double cpuPerRequest(test::Tomcat& tomcat, int seconds) {
    const double before = cpuSecondsOf(tomcat.jvm().pid());
    test::Process wrk = tomcat.load(seconds);
    const auto requests = static_cast<double>(test::Tomcat::requestsOf(wrk));
    return (cpuSecondsOf(tomcat.jvm().pid()) - before) / requests;
}

TEST(Tomcat, CpuPerRequest) {
    const test::JvmOptions options{{"-Xms512m", "-Xmx512m", "-XX:+EnableDynamicAgentLoading"}};
    test::Tomcat plain(jdk(), options);
    test::Tomcat watched(jdk(), options);
    test::JvmOptions withBareEvents = options;
    withBareEvents.flags.push_back(bareEventsFlag());
    test::Tomcat bare(jdk(), withBareEvents);
    const SessionPtr session = watched.jvm().attach();
    session->port<CensusPort>()->setWatching(true);
    constexpr int warmUp = 40;
    {
        test::Process other = plain.load(warmUp);
        test::Process third = bare.load(warmUp);
        cpuPerRequest(watched, warmUp);
        other.finish();
        third.finish();
    }

    constexpr int rounds = 9;
    constexpr int seconds = 2;
    Timing without;
    Timing whileWatched;
    Timing withYields;
    Timing floor;
    for (int round = 0; round < rounds; ++round) {
        without.runs.push_back(cpuPerRequest(plain, seconds));
        floor.runs.push_back(cpuPerRequest(bare, seconds));
        whileWatched.runs.push_back(cpuPerRequest(watched, seconds));
        const auto recording = session->port<YieldsPort>()->hold();
        // The sampler first spends what it has saved up.
        cpuPerRequest(watched, 1);
        withYields.runs.push_back(cpuPerRequest(watched, seconds));
    }
    compare("Tomcat's CPU a request while watched", whileWatched, "with no agent", without,
            "0.98x");
    compare("The same while yields are recorded", withYields, "with no agent", without, "0.95x");
    compare("The same with callbacks that store a time and an id", floor, "with no agent", without);
}

} // namespace
} // namespace loomglass::bench
