#include "app/cli/command.h"
#include "app/reports/yields_report.h"
#include "models/ports/yields.h"
#include "models/store/figures.h"

namespace loomglass::cli {
namespace {

class YieldsCommand : public Command {
public:
    Usage usage() override {
        return {"yields",
                "Count the yields of virtual threads, and rank the places where they happen",
                {targetParameter(target_),
                 {"--seconds", &seconds_, "How long to watch a running JVM", "N"},
                 {"--top", &top_, "Print only the N largest sites", "N"}}};
    }

    int run(Console& console) override {
        const SessionPtr session = console.open(target_);
        SnapshotPtr snapshot = console.look(*session);
        if (auto* port = session->port<YieldsPort>()) {
            YieldsPort::Hold hold = port->begin(console.work("Switching events on"));
            console.note("Recording yields.");
            console.wait(seconds_, *session);
            port->finish(std::move(hold), console.work("Collecting"));
            snapshot = session->latest();
        }
        if (!snapshot->yields) {
            throw std::runtime_error(whyNoYields(snapshot->target));
        }
        if (const std::int64_t dropped = snapshot->yields->dropped; dropped > 0) {
            console.warn("The counts leave out " + formatCount(dropped, "mount") +
                         " that came faster than they could be read.");
        }
        const YieldsReport report(*snapshot, static_cast<std::size_t>(top_));
        console.json() ? report.writeJson(console.out()) : report.writeText(console.out());
        return 0;
    }

private:
    std::string target_;
    double seconds_ = 5;
    std::int64_t top_ = 0;
};

} // namespace

CommandPtr makeYieldsCommand() {
    return std::make_unique<YieldsCommand>();
}

} // namespace loomglass::cli
