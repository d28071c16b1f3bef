#pragma once

#include "models/ports/session.h"

namespace loomglass {

struct RecordingSpec {
    std::string path;
    /// The user has agreed to replace a file that is there.
    bool overwrite = false;
    /// The file keeps the newest that fits into so many bytes; 0 is no limit.
    std::uint64_t limit = 0;
};

struct RecordingStatus {
    /// Empty if nothing has been recorded in this session.
    std::string path;
    /// It is under way, and `stop` has something to do.
    bool on = false;
    std::int64_t bytes = 0;
    Duration length{};
    /// Why it has ended early, as a sentence; empty if it has not.
    std::string failure;
};

/// Writes what a running JVM streams to a file. Meanwhile censuses go on even if nobody watches,
/// and yields are on. The end of the session ends the recording.
class RecordingPort : public Port {
public:
    /// Returns once the first moment has arrived. Throws if a recording is under way.
    virtual void start(const RecordingSpec& spec, const Work& work) = 0;
    /// Returns once the file is complete. Cancelling loses only what the JVM has not yet sent.
    virtual RecordingStatus stop(const Work& work) = 0;
    /// Returns at once.
    virtual RecordingStatus status() const = 0;
};

} // namespace loomglass
