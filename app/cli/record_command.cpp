#include "app/cli/recording_parameters.h"
#include "app/reports/json_writer.h"
#include "app/reports/terminal_text.h"
#include "models/ports/recording.h"
#include "models/store/figures.h"

#include <fmt/core.h>

#include <ostream>

namespace loomglass::cli {
namespace {

class RecordCommand : public Command {
public:
    Usage usage() override {
        Usage usage{"record",
                    "Record a running JVM to a file that every other command can open",
                    {pidParameter(pid_),
                     {"--seconds", &seconds_, "Stop after so long, and not only at Ctrl-C", "N"}}};
        file_.addTo(usage, true);
        return usage;
    }

    int run(Console& console) override {
        file_.check();
        const SessionPtr session = console.attach(pid_);
        auto& port = *session->port<RecordingPort>();
        port.start({file_.path, file_.force, file_.megabytes * std::uint64_t{1'000'000}},
                   console.work("Reading threads"));
        if (const SnapshotPtr first = session->latest();
            first && !first->target.eventsRefusal.empty()) {
            console.warn("The recording will have no yields. " + first->target.eventsRefusal);
        }
        if (seconds_ == 0) {
            console.note("Recording to " + file_.path + " until Ctrl-C or the JVM's end.");
        }
        console.wait(seconds_, *session, [&] { return !port.status().failure.empty(); });

        const RecordingStatus status = port.stop(console.work("Finishing"));
        if (!status.failure.empty()) {
            throw std::runtime_error(status.failure);
        }
        report(status, console);
        return 0;
    }

private:
    static void report(const RecordingStatus& status, Console& console) {
        if (!console.json()) {
            console.out() << fmt::format("Recorded {} to {} ({}).\n", formatDuration(status.length),
                                         terminalText(status.path), formatBytes(status.bytes));
            return;
        }
        JsonWriter json(console.out());
        json.object([&] {
            json.field("file", status.path);
            json.field("bytes", status.bytes);
            json.field("seconds", std::chrono::duration<double>(status.length).count());
        });
    }

    std::int64_t pid_ = 0;
    double seconds_ = 0;
    RecordingParameters file_;
};

} // namespace

CommandPtr makeRecordCommand() {
    return std::make_unique<RecordCommand>();
}

} // namespace loomglass::cli
