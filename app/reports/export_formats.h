#pragma once

#include "models/ports/exports.h"

#include <iosfwd>

namespace loomglass {

void writeJdkJson(std::ostream& out, const ExportRequest& request, const Work& work);
void writeFoldedStacks(std::ostream& out, const ExportRequest& request, const Work& work);
void writePerfettoTrace(std::ostream& out, const ExportRequest& request, const Work& work);
void writeHtmlReport(std::ostream& out, const ExportRequest& request, const Work& work);

/// "2027-01-02T16:22:38.146Z"
std::string isoTime(WallTime time);

} // namespace loomglass
