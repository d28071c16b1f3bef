#pragma once

#include "models/ports/work.h"
#include "models/store/history.h"

namespace loomglass::dumps {

struct OpenedDumps {
    /// It holds every dump, whatever that costs: the user has asked for them.
    History history{std::numeric_limits<std::size_t>::max()};
    std::vector<std::string> warnings;
};

/// "-" is standard input. Both throw if an input cannot be read or holds no dump.
OpenedDumps readDumpFiles(const std::vector<std::string>& paths, const Work& work);
OpenedDumps readDumpText(std::string_view text, const Work& work);

} // namespace loomglass::dumps
