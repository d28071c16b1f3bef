#include "app/cli/command.h"
#include "app/reports/file_exports.h"
#include "app/reports/json_writer.h"
#include "app/reports/output_file.h"

namespace loomglass::cli {
namespace {

class ExportCommand : public Command {
public:
    Usage usage() override {
        return {
            "export",
            "Write a JDK-style dump, folded stacks, a Perfetto trace or an HTML report",
            {{"TARGET", &targets_, "A pid, a recording, or dumps of one process", "", true},
             {"--format",
              &format_,
              "What to write",
              "FORMAT",
              true,
              {exportFormatNames.begin(), exportFormatNames.end()}},
             {"-o,--output", &path_, "The file to write; - is standard output", "FILE", true},
             {"--force", &force_, "Replace the file if it exists"},
             {"--seconds", &seconds_, "How long to watch a live JVM, for perfetto and html", "N"},
             {"--filter", &filter_, "Keep the threads that fit", "EXPR"}}};
    }

    int run(Console& console) override {
        if (path_ == "-") {
            const ExportRequest request = prepare(console);
            writeExport(console.out(), request, console.work("Exporting"));
            return 0;
        }
        // A file that cannot be written is refused before the target is touched.
        OutputFile file(path_, force_);
        const ExportRequest request = prepare(console);
        writeExport(file.stream(), request, console.work("Exporting"));
        file.commit();
        if (console.json()) {
            JsonWriter json(console.out());
            json.object([&] {
                json.field("format", format_);
                json.field("path", path_);
            });
        } else {
            console.note("Wrote " + path_);
        }
        return 0;
    }

private:
    ExportRequest prepare(Console& console) const {
        ExportRequest request{.choice = {Filter(filter_)}};
        request.format = static_cast<ExportFormat>(std::ranges::find(exportFormatNames, format_) -
                                                   exportFormatNames.begin());
        request.session = console.open(targets_);
        request.snapshot = console.look(*request.session);
        auto* census = request.session->port<CensusPort>();
        if (census != nullptr &&
            (request.format == ExportFormat::Perfetto || request.format == ExportFormat::Html)) {
            census->setWatching(true);
            console.wait(seconds_, *request.session);
            census->setWatching(false);
            request.snapshot = request.session->endReason().empty() ? console.look(*request.session)
                                                                    : request.session->latest();
        }
        return request;
    }

    std::vector<std::string> targets_;
    std::string format_;
    std::string path_;
    bool force_ = false;
    double seconds_ = 2;
    std::string filter_;
};

} // namespace

CommandPtr makeExportCommand() {
    return std::make_unique<ExportCommand>();
}

} // namespace loomglass::cli
