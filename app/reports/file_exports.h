#pragma once

#include "models/ports/exports.h"

#include <iosfwd>

namespace loomglass {

void writeExport(std::ostream& out, const ExportRequest& request, const Work& work);

class FileExports : public Exports {
public:
    void save(const ExportRequest& request, const std::string& path, bool overwrite,
              const Work& work) override;
};

} // namespace loomglass
