#include "app/sources/dumps/dump_source.h"
#include "models/analysis/filter.h"
#include "tests/fuzz/examination.h"
#include "tests/fuzz/target.h"
#include "tests/support/paths.h"
#include "tests/support/process.h"

namespace loomglass::fuzz {
namespace {

std::string fixtureText(const char* name) {
    return test::contentOf(test::testsDirectory() / "fixtures/dumps" / name);
}

} // namespace

const Snapshot& sampleSnapshot() {
    static const SnapshotPtr sample =
        dumps::readDumpText(fixtureText("jdk25.json"), {}).history.latest();
    return *sample;
}

std::vector<std::string> dumpSeeds() {
    return {fixtureText("jdk21.json"),
            fixtureText("jdk21.txt"),
            fixtureText("jdk21-print.txt"),
            fixtureText("jdk25.txt"),
            fixtureText("jdk25.json") + fixtureText("jdk25-print.txt"),
            fixtureText("jdk25.json") + fixtureText("jdk25-later.json")};
}

void runDumps(std::string_view input) {
    dumps::OpenedDumps opened;
    try {
        opened = dumps::readDumpText(input, {});
    } catch (const std::runtime_error&) {
        return;
    }
    examine(opened.history);
}

std::vector<std::string> filterSeeds() {
    return {"state:lock,pinned kind:virtual", "name:\"two words\" -frame:Poller",
            "!container:executor id:42 park"};
}

void runFilter(std::string_view input) {
    Filter filter;
    Filter narrower;
    try {
        filter = Filter(input);
        narrower = Filter("park " + std::string(input));
    } catch (const std::invalid_argument&) {
        return;
    }
    const Snapshot& snapshot = sampleSnapshot();
    const std::vector<ThreadIndex> chosen = filter.select(snapshot);
    require(std::ranges::includes(Filter().select(snapshot), chosen), "a filter only takes away");
    require(std::ranges::includes(chosen, narrower.select(snapshot)),
            "another word lets no more through");
}

} // namespace loomglass::fuzz
