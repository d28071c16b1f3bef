#pragma once

#include <QStringConverter>

#include <memory>
#include <string>

struct archive;

namespace loomglass::dumps {

/// The files in an archive, or one compressed or plain file, as UTF-8 in pieces.
class TextInput {
public:
    /// "-" is standard input. Throws if it cannot be opened.
    static TextInput ofFile(const std::string& path);
    /// `text` must outlive it.
    static TextInput ofText(std::string_view text);

    /// Moves to the next file; false if there is none.
    bool nextFile();
    /// Empty at the end of the file. It is valid until the next call.
    std::string_view read();

    /// Before decompression.
    std::int64_t storedBytesRead() const;
    /// From 0 to 1; 0 if the size is unknown.
    double shareRead() const;
    bool isArchive() const;
    /// Why the input could not be read to its end; empty if it could.
    const std::string& failure() const { return failure_; }

private:
    TextInput();
    void noteFailure();

    std::unique_ptr<archive, int (*)(archive*)> archive_;
    std::int64_t size_ = 0;
    std::int64_t unpacked_ = 0;
    bool atFileStart_ = false;
    bool converts_ = false;
    QStringDecoder decoder_;
    QStringEncoder encoder_;
    QByteArray converted_;
    std::string failure_;
};

} // namespace loomglass::dumps
