#include "app/sources/dumps/scanner.h"

#include "app/sources/dumps/dump_limits.h"
#include "app/sources/dumps/words.h"
#include "models/store/figures.h"

namespace loomglass::dumps {
namespace {

/// The number that is a line's last word, but for `suffix`; else 0.
std::int64_t pidEnding(std::string_view line, std::string_view suffix) {
    const std::string_view word = lastWord(line);
    const std::int64_t pid = leadingNumber(word);
    return word == std::to_string(pid).append(suffix) ? pid : 0;
}

} // namespace

void Scanner::take(std::string_view text) {
    while (!text.empty()) {
        if (json_ && prefix_.empty()) {
            text = takeJson(text);
            continue;
        }
        const std::size_t end = text.find('\n');
        const bool whole = end != std::string_view::npos;
        const std::string_view part = text.substr(0, end);
        text.remove_prefix(whole ? end + 1 : text.size());
        if (whole && unfinishedLine_.empty()) {
            takeLine(part, true);
            continue;
        }
        unfinishedLine_ += part;
        if (whole || unfinishedLine_.size() > limits::textBytes) {
            takeLine(std::exchange(unfinishedLine_, {}), whole);
        }
    }
}

void Scanner::finish() {
    if (!unfinishedLine_.empty()) {
        takeLine(std::exchange(unfinishedLine_, {}), true);
    }
    close();
}

std::string_view Scanner::takeJson(std::string_view text) {
    text.remove_prefix(json_->take(text));
    if (json_->stopped()) {
        close();
    }
    return text;
}

void Scanner::takeLine(std::string_view line, bool whole) {
    while (whole && line.ends_with('\r')) {
        line.remove_suffix(1);
    }
    const std::string_view content = std::exchange(midLine_, !whole) ? line : prefix_.strip(line);
    if (json_) {
        line = takeJson(content);
    } else if (lines_ && lines_->take(content)) {
        if (lines_->stopped()) {
            close();
        }
        return;
    }
    while (!trimmed(line).empty()) {
        line = lookForDump(line);
        line = json_ ? takeJson(line) : line;
    }
}

std::string_view Scanner::lookForDump(std::string_view line) {
    constexpr std::string_view key = "\"threadDump\"";
    if (const std::size_t at = line.find(key); at != std::string_view::npos) {
        if (std::string_view rest = trimmed(line.substr(at + key.size())); skipPrefix(rest, ":")) {
            std::string_view before = trimmed(line.substr(0, at));
            before.remove_suffix(before.ends_with('{') ? 1 : 0);
            open(Format::Json, before);
            return line.substr(rest.data() - line.data());
        }
    }
    if (openPrint(line) || openPlain(line)) {
        strays_ = {};
    } else {
        strays_[1].swap(strays_[0]);
        strays_[0] = line;
    }
    return {};
}

bool Scanner::openPrint(std::string_view line) {
    if (const std::size_t at = line.find("Full thread dump "); at != std::string_view::npos) {
        const std::string_view version = between(line.substr(at), "(", " ");
        if (leadingNumber(version) == 0) {
            return false;
        }
        open(Format::Print, line.substr(0, at));
        Dump& dump = builder_->dump();
        dump.version = version;
        dump.time = parseTime(trimmed(prefix_.strip(strays_[0])));
        dump.pid = pidEnding(strays_[1], ":");
        return true;
    }
    // Threads that someone has copied out of a dump come without its header.
    const std::size_t quote = line.find('"');
    if (lines_ || quote == std::string_view::npos ||
        !LineReader::opensThread(line.substr(quote), Format::Print)) {
        return false;
    }
    open(Format::Print, line.substr(0, quote));
    return lines_->take(line.substr(quote));
}

bool Scanner::openPlain(std::string_view line) {
    const std::string_view version = lastWord(line);
    const std::int64_t pid = leadingNumber(version) >= 19 ? pidEnding(strays_[1], "") : 0;
    if (const auto time = pid != 0 ? parseTime(lastWord(strays_[0])) : std::nullopt) {
        open(Format::Plain, line.substr(0, version.data() - line.data()));
        Dump& dump = builder_->dump();
        dump.version = version;
        dump.time = time;
        dump.pid = pid;
        return true;
    }
    if (lines_ || !LineReader::opensThread(trimmed(line), Format::Plain)) {
        return false;
    }
    open(Format::Plain, "");
    return lines_->take(line);
}

void Scanner::open(Format format, std::string_view prefix) {
    close();
    prefix_ = LinePrefix(prefix);
    builder_.emplace(memory_, format);
    if (format == Format::Json) {
        json_.emplace(*builder_);
    } else {
        lines_.emplace(*builder_);
    }
}

void Scanner::close() {
    if (lines_) {
        lines_->finish();
    }
    json_.reset();
    lines_.reset();
    if (!builder_) {
        return;
    }
    Dump dump = std::move(builder_->dump());
    builder_.reset();
    const auto hasFrames = [](const DumpThread& thread) { return thread.stack != 0; };
    if (dump.time ? dump.threads.empty() : std::ranges::none_of(dump.threads, hasFrames)) {
        return;
    }
    if (found_.size() == limits::dumpCount) {
        throw std::length_error("There are more than " + formatCount(limits::dumpCount, "dump") +
                                ", which is the limit.");
    }
    found_.push_back(std::move(dump));
}

} // namespace loomglass::dumps
