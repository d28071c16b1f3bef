#pragma once

#include "app/cli/command.h"

namespace loomglass::cli {

/// What `record` and `run` ask about the file that they write.
struct RecordingParameters {
    static constexpr std::int64_t maxMegabytes = 1'000'000;

    void addTo(Usage& usage, bool required) {
        usage.parameters.insert(
            usage.parameters.end(),
            {{"-o,--output", &path, "Record to this file, such as service.lgr", "FILE", required},
             {"--limit", &megabytes, "Keep only the newest that fits this size", "MEGABYTES"},
             {"--force", &force, "Replace the file if it exists"}});
    }

    void check() const {
        if (megabytes > maxMegabytes) {
            throw std::runtime_error("--limit can be at most " + std::to_string(maxMegabytes) +
                                     ".");
        }
        if (path == "-" || (path.empty() && (megabytes != 0 || force))) {
            throw std::runtime_error("A recording needs a file. Name one with -o.");
        }
    }

    std::string path;
    std::int64_t megabytes = 0;
    bool force = false;
};

} // namespace loomglass::cli
