#include "app/reports/json_writer.h"

#include "app/reports/terminal_text.h"

#include <fmt/format.h>

#include <cmath>
#include <ostream>

namespace loomglass {
namespace {

constexpr std::size_t jsonFlushSize = 64 * 1024;

void appendJsonString(std::string& out, std::string_view text) {
    out += '"';
    appendEscaped(out, text, R"("\)");
    out += '"';
}

} // namespace

std::string JsonWriter::quote(std::string_view text) {
    std::string out;
    appendJsonString(out, text);
    return out;
}

void JsonWriter::key(std::string_view name) {
    beginValue();
    appendJsonString(buffer_, name);
    buffer_ += ':';
}

void JsonWriter::value(std::string_view text) {
    beginValue();
    appendJsonString(buffer_, text);
    endValue();
}

void JsonWriter::value(double number) {
    literal(std::isfinite(number) ? fmt::to_string(number) : "null");
}

void JsonWriter::literal(std::string_view json) {
    beginValue();
    buffer_ += json;
    endValue();
}

void JsonWriter::open(char bracket) {
    beginValue();
    buffer_ += bracket;
    ++depth_;
}

void JsonWriter::close(char bracket) {
    buffer_ += bracket;
    --depth_;
    endValue();
}

void JsonWriter::beginValue() {
    if (needsComma_) {
        buffer_ += ',';
    }
    needsComma_ = false;
}

void JsonWriter::endValue() {
    needsComma_ = true;
    if (depth_ == 0) {
        buffer_ += '\n';
    }
    if (depth_ == 0 || buffer_.size() >= jsonFlushSize) {
        out_ << buffer_;
        buffer_.clear();
    }
}

} // namespace loomglass
