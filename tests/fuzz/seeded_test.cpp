#include "tests/fuzz/capped.h"
#include "tests/fuzz/target.h"

namespace loomglass::fuzz {
namespace {

struct SeededRun {
    Target target;
    /// Empty if it needs none.
    std::string jdk;
};

std::vector<SeededRun> seededRuns() {
    std::vector<SeededRun> runs;
    for (const Target& target : targets()) {
        runs.push_back({target, target.needsJvm ? "21" : ""});
        if (target.needsJvm) {
            runs.push_back({target, "25"});
        }
    }
    return runs;
}

using Fuzz = testing::TestWithParam<SeededRun>;
INSTANTIATE_TEST_SUITE_P(Seeded, Fuzz, testing::ValuesIn(seededRuns()), [](const auto& run) {
    return std::string(run.param.target.name) + run.param.jdk;
});

TEST_P(Fuzz, FindsNoFault) {
    runCapped(1024, [&run = GetParam()] {
        setenv("LOOMGLASS_FUZZ_JDK", run.jdk.c_str(), 1);
        const auto seeds = run.target.seeds ? run.target.seeds() : std::vector<std::string>();
        for (int number = 0; number < run.target.shortRuns; ++number) {
            ASSERT_NO_THROW(run.target.run(seededInput(seeds, number))) << "input " << number;
        }
    });
}

} // namespace
} // namespace loomglass::fuzz
