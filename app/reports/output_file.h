#pragma once

#include <fstream>
#include <string>

namespace loomglass {

/// A file that only its user can read. Unless it is committed, the path stays as it was.
class OutputFile {
public:
    /// Throws if it cannot be made, or if there is a file already and `overwrite` is false.
    OutputFile(std::string path, bool overwrite);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    std::ostream& stream() { return stream_; }
    /// Throws if anything could not be written.
    void commit();

private:
    [[noreturn]] void fail() const;

    std::string path_;
    /// The file that was made for this; empty for a pipe or a device, and after `commit`.
    std::string made_;
    std::ofstream stream_;
};

} // namespace loomglass
