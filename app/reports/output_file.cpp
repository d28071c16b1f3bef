#include "app/reports/output_file.h"

#include "agent/protocol/unique_fd.h"

#include <fcntl.h>

#include <filesystem>

namespace loomglass {

OutputFile::OutputFile(std::string path, bool overwrite) : path_(std::move(path)) {
    std::error_code missing;
    const std::filesystem::file_status status = std::filesystem::status(path_, missing);
    if (is_regular_file(status) && !overwrite) {
        throw std::runtime_error(path_ + " exists. Name another file, or pass --force.");
    }
    if (is_regular_file(status) || !exists(status)) {
        // Through a link, it is the file that is replaced.
        path_ = exists(status) ? std::filesystem::canonical(path_).string() : path_;
        std::string name = exists(status) ? path_ + ".XXXXXX" : path_;
        const protocol::UniqueFd claim(
            exists(status) ? ::mkostemp(name.data(), O_CLOEXEC)
                           : ::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
        if (claim.get() < 0) {
            fail();
        }
        made_ = std::move(name);
    }
    stream_.open(made_.empty() ? path_ : made_, std::ios::binary);
    if (!stream_) {
        fail();
    }
}

OutputFile::~OutputFile() {
    if (!made_.empty()) {
        ::unlink(made_.c_str());
    }
}

void OutputFile::commit() {
    stream_.close();
    if (!stream_ || (!made_.empty() && ::rename(made_.c_str(), path_.c_str()) != 0)) {
        fail();
    }
    made_.clear();
}

void OutputFile::fail() const {
    throw std::system_error(errno, std::generic_category(), "Cannot write " + path_);
}

} // namespace loomglass
