#include "app/sources/dumps/text_input.h"

#include "app/sources/dumps/dump_limits.h"
#include "models/store/figures.h"

#include <archive.h>
#include <archive_entry.h>

#include <filesystem>

namespace loomglass::dumps {

TextInput::TextInput() : archive_(archive_read_new(), archive_read_free) {
    // Not `archive_read_support_filter_all`, which would run other programs.
    for (const auto support :
         {archive_read_support_filter_gzip, archive_read_support_filter_zstd,
          archive_read_support_filter_xz, archive_read_support_filter_bzip2,
          archive_read_support_format_zip, archive_read_support_format_tar,
          archive_read_support_format_raw, archive_read_support_format_empty}) {
        support(archive_.get());
    }
}

TextInput TextInput::ofFile(const std::string& path) {
    constexpr std::size_t blockBytes = 128 << 10;
    TextInput input;
    const bool piped = path == "-";
    if (!piped) {
        std::error_code failure;
        const std::filesystem::file_status status = std::filesystem::status(path, failure);
        if (failure || is_directory(status)) {
            throw std::runtime_error(failure ? failure.message() + "." : "It is a directory.");
        }
        input.size_ = is_regular_file(status) ? std::filesystem::file_size(path) : 0;
    }
    archive* reader = input.archive_.get();
    if (archive_read_open_filename(reader, piped ? nullptr : path.c_str(), blockBytes) != 0) {
        input.noteFailure();
    }
    return input;
}

TextInput TextInput::ofText(std::string_view text) {
    TextInput input;
    input.size_ = static_cast<std::int64_t>(text.size());
    if (archive_read_open_memory(input.archive_.get(), text.data(), text.size()) != 0) {
        input.noteFailure();
    }
    return input;
}

void TextInput::noteFailure() {
    const char* reason = archive_error_string(archive_.get());
    failure_ = archive_errno(archive_.get()) == EACCES ? "permission denied"
               : reason != nullptr                     ? reason
                                                       : "damaged data";
}

bool TextInput::nextFile() {
    archive_entry* entry = nullptr;
    if (!failure_.empty()) {
        return false;
    }
    const int status = archive_read_next_header(archive_.get(), &entry);
    if (status < ARCHIVE_WARN) {
        noteFailure();
    }
    atFileStart_ = true;
    return status == ARCHIVE_OK || status == ARCHIVE_WARN;
}

std::string_view TextInput::read() {
    const void* data = nullptr;
    std::size_t size = 0;
    la_int64_t offset = 0;
    while (size == 0) {
        if (const int status = archive_read_data_block(archive_.get(), &data, &size, &offset)) {
            if (status != ARCHIVE_EOF) {
                noteFailure();
            }
            return {};
        }
    }
    unpacked_ += static_cast<std::int64_t>(size);
    if (std::max(unpacked_, size_) > limits::fileBytes) {
        throw std::length_error("It holds more than " + formatBytes(limits::fileBytes) +
                                ", which is the limit.");
    }
    const QByteArrayView bytes(static_cast<const char*>(data), static_cast<qsizetype>(size));
    if (std::exchange(atFileStart_, false)) {
        const auto encoding = QStringConverter::encodingForData(bytes);
        converts_ = encoding.has_value();
        decoder_ = QStringDecoder(encoding.value_or(QStringConverter::Utf8));
        encoder_ = QStringEncoder(QStringConverter::Utf8);
    }
    if (!converts_) {
        return {bytes.data(), size};
    }
    converted_ = encoder_(QString(decoder_(bytes)));
    return converted_.isEmpty() ? read() : std::string_view(converted_.data(), converted_.size());
}

std::int64_t TextInput::storedBytesRead() const {
    return archive_filter_bytes(archive_.get(), -1);
}

double TextInput::shareRead() const {
    const auto read = static_cast<double>(storedBytesRead());
    return size_ == 0 ? 0 : std::min(1.0, read / static_cast<double>(size_));
}

bool TextInput::isArchive() const {
    const int family = archive_format(archive_.get()) & ARCHIVE_FORMAT_BASE_MASK;
    return family == ARCHIVE_FORMAT_ZIP || family == ARCHIVE_FORMAT_TAR;
}

} // namespace loomglass::dumps
