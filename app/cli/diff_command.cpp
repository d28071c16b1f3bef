#include "app/cli/command.h"
#include "app/reports/diff_report.h"

namespace loomglass::cli {
namespace {

class DiffCommand : public Command {
public:
    Usage usage() override {
        return {"diff",
                "Show the groups that changed and the threads that did not move",
                {targetParameter(first_),
                 {"LATER", &second_,
                  "Another target; without it, a file's first and last moments are compared"},
                 {"--seconds", &seconds_, "The time between two looks at one live JVM", "N"},
                 {"--top", &top_, "Print only the N largest changes and unmoved groups", "N"},
                 {"--filter", &filter_, "Keep the threads that fit", "EXPR"}}};
    }

    int run(Console& console) override {
        const ThreadChoice choice{Filter(filter_)};
        const SessionPtr first = console.open(first_);
        const bool oneSource = second_.empty() || second_ == first_;
        const SessionPtr second = oneSource ? first : console.open(second_);
        SnapshotPtr before = console.look(*first);
        if (oneSource && first->port<CensusPort>() != nullptr) {
            console.wait(seconds_, *first);
        } else if (second_.empty()) {
            before = firstMoment(*first, console);
        }

        const Diff diff = diffSnapshots(before, console.look(*second), choice, oneSource);
        if (const std::string caveat = diff.caveat(); !caveat.empty()) {
            console.warn(caveat);
        }
        (console.json() ? writeDiffJson : writeDiffText)(console.out(), diff, top_);
        return 0;
    }

private:
    SnapshotPtr firstMoment(const Session& session, Console& console) const {
        const std::vector<Moment> moments = session.moments();
        if (moments.size() < 2) {
            throw std::runtime_error(first_ + " holds only one moment. Name a second target.");
        }
        return session.at(moments.front().time, console.work("Seeking"));
    }

    std::string first_;
    std::string second_;
    double seconds_ = 2;
    std::int64_t top_ = 0;
    std::string filter_;
};

} // namespace

CommandPtr makeDiffCommand() {
    return std::make_unique<DiffCommand>();
}

} // namespace loomglass::cli
