#include "app/sources/dumps/line_reader.h"

#include "app/sources/dumps/dump_limits.h"
#include "app/sources/dumps/words.h"

namespace loomglass::dumps {
namespace {

struct ThreadHeading {
    DumpThread thread;
    std::optional<Duration> cpuTime;
};

bool startsHeading(std::string_view line, Format format) {
    if (format == Format::Print) {
        return line.starts_with('"');
    }
    return skipPrefix(line, "#") && leadingNumber(line) != 0 &&
           line.substr(std::min(line.find(' '), line.size())).starts_with(" \"");
}

/// `#21 "name" virtual WAITING 2027-01-02T16:22:38Z`, of which JDK 21 has no state and no time;
/// or `"name" #21 [7859] daemon prio=5 cpu=1.20ms tid=0x7f0e24019300 runnable`.
std::optional<ThreadHeading> parseHeading(std::string_view text, Format format) {
    const std::size_t open = text.find('"');
    const std::size_t close = text.rfind('"');
    if (!startsHeading(text, format) || open == close) {
        return std::nullopt;
    }
    ThreadHeading heading{{.name = text.substr(open + 1, close - open - 1)}};
    std::string_view rest = trimmed(text.substr(close + 1));
    if (format == Format::Print) {
        if (!contains(rest, " tid=0x")) {
            return std::nullopt;
        }
        // The VM's own threads have no id, and are left out.
        heading.thread.id = skipPrefix(rest, "#") ? leadingNumber(rest) : 0;
        heading.thread.isVirtual = false;
        heading.thread.printed = true;
        if (const std::string_view cpu = between(rest, " cpu=", "ms"); !cpu.empty()) {
            heading.cpuTime = std::chrono::milliseconds(leadingNumber(cpu.substr(0, 12)));
        }
        return heading;
    }
    heading.thread.id = leadingNumber(text.substr(1));
    heading.thread.isVirtual = skipPrefix(rest, "virtual");
    rest = trimmed(rest);
    heading.thread.state = javaStateOf(rest.substr(0, rest.find(' ')));
    const bool whole = rest.empty() || (contains(rest, " ") && rest.ends_with('Z'));
    return whole ? std::optional(heading) : std::nullopt;
}

WaitKind waitKindOf(std::string_view words) {
    if (words.starts_with("parking to wait for")) {
        return WaitKind::Park;
    }
    if (words.starts_with("waiting to lock") || words.starts_with("waiting to re-lock")) {
        return WaitKind::Enter;
    }
    return words.starts_with("waiting on") ? WaitKind::ObjectWait : WaitKind::None;
}

} // namespace

bool LineReader::opensThread(std::string_view line, Format format) {
    return parseHeading(line, format).has_value();
}

bool LineReader::take(std::string_view line) {
    const Format format = builder_.dump().format;
    std::string_view text = trimmed(line);
    if (startsHeading(text, format) && takeHeading(text)) {
        return true;
    }
    if (!heading_.empty() && heading_.size() < limits::textBytes) {
        heading_.append("\n").append(line);
        return contains(line, "\"") && takeHeading(heading_);
    }
    if (startsHeading(text, format) && !inStack_) {
        heading_ = line.substr(text.data() - line.data());
        return false;
    }
    if (text.empty()) {
        inStack_ = false;
        return true;
    }
    if (skipPrefix(text, "- ")) {
        return takeLock(text);
    }
    if (inStack_ && (skipPrefix(text, "at ") || format == Format::Plain)) {
        return builder_.addFrame(text);
    }
    return format == Format::Print && takePrintDetail(text);
}

bool LineReader::takeHeading(std::string_view line) {
    const std::optional<ThreadHeading> heading = parseHeading(line, builder_.dump().format);
    if (!heading) {
        return false;
    }
    endThread();
    builder_.thread() = heading->thread;
    builder_.thread().name = builder_.memory().keep(heading->thread.name);
    headingId_ = heading->thread.id;
    if (heading->cpuTime && headingId_ != 0) {
        builder_.dump().cpuTimes.emplace_back(headingId_, *heading->cpuTime);
    }
    heading_.clear();
    inStack_ = true;
    return true;
}

bool LineReader::takeLock(std::string_view line) {
    // JDK 21 prints what a mounted thread waits for under its carrier.
    DumpThread& waiter = mounted_.id != 0 ? mounted_ : builder_.thread();
    if (inStack_ && skipPrefix(line, "waiting on the Class initialization monitor for ")) {
        waiter.wait = {WaitKind::ClassInit, builder_.object("0", line)};
        return true;
    }
    const std::string_view identity = between(line, "<", ">");
    const std::string_view type = between(line, "> (a ", ")");
    const bool named = builder_.dump().format == Format::Plain || !type.empty();
    if (!named || !contains(line, ">")) {
        return line == "None";
    }
    const std::uint32_t object = builder_.object(identity, type);
    if (line.starts_with('<')) {
        builder_.dump().objects[object].lockOwner = headingId_;
    } else if (inStack_ && line.starts_with("locked")) {
        builder_.addMonitor(object);
    } else if (const WaitKind kind = waitKindOf(line); inStack_ && kind != WaitKind::None) {
        waiter.wait = {kind, object};
        if (const ThreadId owner = leadingNumber(between(line, ", owner #", " ")); owner != 0) {
            builder_.dump().objects[object].lockOwner = owner;
        }
    }
    return true;
}

bool LineReader::takePrintDetail(std::string_view line) {
    if (line.starts_with("JNI global ref")) {
        stopped_ = true;
    } else if (line.starts_with("Locked ownable synchronizers")) {
        inStack_ = false;
    } else if (inStack_ && skipPrefix(line, "java.lang.Thread.State: ")) {
        builder_.thread().state = javaStateOf(line.substr(0, line.find(' ')));
    } else if (inStack_ && skipPrefix(line, "Carrying virtual thread #")) {
        mounted_ = {.id = leadingNumber(line),
                    .carrier = headingId_,
                    .isVirtual = true,
                    .stackUnread = true,
                    .printed = true};
    } else if (mounted_.id != 0 && line.starts_with("Mounted virtual thread ")) {
        builder_.endThread();
        builder_.thread() = std::exchange(mounted_, {});
        builder_.thread().stackUnread = false;
    } else {
        return false;
    }
    return true;
}

void LineReader::endThread() {
    builder_.endThread();
    builder_.thread() = std::exchange(mounted_, {});
    builder_.endThread();
}

void LineReader::finish() {
    const bool midStack = inStack_ && !stopped_ && !builder_.stackLooksWhole();
    builder_.thread().stackCut = midStack;
    builder_.dump().cut =
        builder_.dump().format == Format::Print ? !stopped_ : midStack || !heading_.empty();
    endThread();
}

} // namespace loomglass::dumps
