#pragma once

#include "models/analysis/thread_choice.h"
#include "models/ports/session.h"

namespace loomglass {

enum class ExportFormat : std::uint8_t { JdkJson, Folded, Perfetto, Html };
inline constexpr std::array<std::string_view, 4> exportFormatNames{"jdk-json", "folded", "perfetto",
                                                                   "html"};

struct ExportRequest {
    ExportFormat format = ExportFormat::Html;
    SessionPtr session;
    /// The moment to export. A trace runs up to it.
    SnapshotPtr snapshot;
    /// Findings and traces are of all threads, whatever this is.
    ThreadChoice choice;
};

/// Writes what a session knows in forms that other people and tools read.
class Exports {
public:
    virtual ~Exports() = default;

    /// Blocks: see `Work`. The file is private to the user, and is whole or not there at all.
    virtual void save(const ExportRequest& request, const std::string& path, bool overwrite,
                      const Work& work) = 0;
};

} // namespace loomglass
