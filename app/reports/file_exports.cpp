#include "app/reports/file_exports.h"

#include "app/reports/export_formats.h"
#include "app/reports/output_file.h"

#include <fmt/chrono.h>

namespace loomglass {

std::string isoTime(WallTime time) {
    const auto millis = time.time_since_epoch() / std::chrono::milliseconds(1);
    return fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(millis / 1000), millis % 1000);
}

void writeExport(std::ostream& out, const ExportRequest& request, const Work& work) {
    constexpr std::array writers{writeJdkJson, writeFoldedStacks, writePerfettoTrace,
                                 writeHtmlReport};
    writers[static_cast<std::size_t>(request.format)](out, request, work);
}

void FileExports::save(const ExportRequest& request, const std::string& path, bool overwrite,
                       const Work& work) {
    OutputFile file(path, overwrite);
    writeExport(file.stream(), request, work);
    file.commit();
}

} // namespace loomglass
