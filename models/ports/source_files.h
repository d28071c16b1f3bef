#pragma once

#include "models/ports/session.h"

namespace loomglass {

struct SourceFile {
    /// The file itself, or the archive that holds it.
    std::string path;
    bool inArchive = false;
    std::string text;
};

/// Finds the source of a class.
class SourceFilesPort : public Port {
public:
    /// Looks in `roots`, which are folders and source archives, then near the target's class path
    /// and in its JDK.
    virtual std::optional<SourceFile> find(const TargetInfo& target, const std::string& className,
                                           const std::string& file,
                                           const std::vector<std::string>& roots,
                                           const Work& work) = 0;
};

} // namespace loomglass
