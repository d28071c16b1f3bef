#include "app/sources/dumps/json_reader.h"

#include "app/sources/dumps/dump_limits.h"
#include "app/sources/dumps/words.h"
#include "models/store/figures.h"

#include <boost/json/basic_parser_impl.hpp>

namespace loomglass::dumps {
namespace {

/// The objects and arrays of a dump that matter.
enum class JsonPlace : std::uint8_t {
    Outside,
    Dump,
    Containers,
    Container,
    Threads,
    Thread,
    Stack,
    Blocker,
    Monitors,
    MonitorsAtDepth,
    Locks,
    Other
};

JsonPlace placeWithin(JsonPlace parent, std::string_view key) {
    using enum JsonPlace;
    switch (parent) {
    case Outside:
        return Dump;
    case Dump:
        return key == "threadContainers" ? Containers : Other;
    case Containers:
        return Container;
    case Container:
        return key == "threads" ? Threads : Other;
    case Threads:
        return Thread;
    case Thread:
        return key == "stack"           ? Stack
               : key == "parkBlocker"   ? Blocker
               : key == "monitorsOwned" ? Monitors
                                        : Other;
    case Monitors:
        return MonitorsAtDepth;
    case MonitorsAtDepth:
        return key == "locks" ? Locks : Other;
    default:
        return Other;
    }
}

/// Takes the events of Boost's parser. Ids and counts are strings up to JDK 26, and numbers after.
class DumpJsonHandler {
public:
    using Error = boost::json::error_code;
    using Text = boost::json::string_view;

    // NOLINTBEGIN(readability-identifier-naming): Boost asks for these names.
    static constexpr std::size_t max_object_size = -1;
    static constexpr std::size_t max_array_size = -1;
    static constexpr std::size_t max_key_size = limits::textBytes;
    static constexpr std::size_t max_string_size = limits::textBytes;
    // NOLINTEND(readability-identifier-naming)

    explicit DumpJsonHandler(DumpBuilder& builder) : builder_(builder) { dump().cut = true; }

    bool on_document_begin(Error&) { return true; }
    bool on_document_end(Error&) { return true; }
    bool on_object_begin(Error&) { return enter(); }
    bool on_array_begin(Error&) { return enter(); }
    bool on_object_end(std::size_t, Error&) { return leave(); }
    bool on_array_end(std::size_t, Error&) { return leave(); }
    bool on_key_part(Text part, std::size_t, Error&) { return gather(part); }
    bool on_string_part(Text part, std::size_t, Error&) { return gather(part); }
    bool on_key(Text end, std::size_t, Error&) {
        key_ = whole(end);
        parts_.clear();
        return true;
    }
    bool on_string(Text end, std::size_t, Error&) { return value(whole(end)); }
    bool on_number_part(Text, Error&) { return true; }
    bool on_int64(std::int64_t number, Text, Error&) { return value(std::to_string(number)); }
    bool on_uint64(std::uint64_t, Text, Error&) { return true; }
    bool on_double(double, Text, Error&) { return true; }
    bool on_bool(bool flag, Error&) { return value(flag ? "true" : "false"); }
    bool on_null(Error&) { return true; }
    bool on_comment_part(Text, Error&) { return true; }
    bool on_comment(Text, Error&) { return true; }

private:
    Dump& dump() { return builder_.dump(); }

    bool gather(Text part) {
        parts_.append(part.data(), part.size());
        return true;
    }

    std::string_view whole(Text end) {
        if (parts_.empty()) {
            return {end.data(), end.size()};
        }
        gather(end);
        return parts_;
    }

    bool enter() {
        places_.push_back(placeWithin(places_.back(), key_));
        if (places_.back() == JsonPlace::Container) {
            builder_.memory().charge(sizeof(DumpContainer));
            dump().containers.emplace_back();
            threadsBefore_ = dump().threads.size();
            threadCount_ = 0;
        }
        return true;
    }

    bool leave() {
        const JsonPlace left = places_.back();
        places_.pop_back();
        if (left == JsonPlace::Thread) {
            endThread();
        } else if (left == JsonPlace::Container) {
            const std::size_t listed = dump().threads.size() - threadsBefore_;
            dump().unlisted += std::max(threadCount_, listed) - listed;
        } else if (left == JsonPlace::Dump) {
            dump().cut = false;
        }
        return true;
    }

    void endThread() {
        DumpThread& thread = builder_.thread();
        thread.container = dump().containers.size() - 1;
        // The flag came with the state, and is left out where it is false.
        if (thread.state != JavaState::Unstated && !thread.isVirtual) {
            thread.isVirtual = false;
        }
        if (blockerOwner_ != 0 && thread.wait.kind == WaitKind::Park) {
            dump().objects[thread.wait.object].lockOwner = blockerOwner_;
        }
        blockerOwner_ = 0;
        builder_.endThread();
    }

    bool value(std::string_view text) {
        switch (places_.back()) {
        case JsonPlace::Stack:
            builder_.addFrame(text);
            break;
        case JsonPlace::Thread:
            threadValue(text);
            break;
        case JsonPlace::Blocker:
            if (key_ == "object") {
                builder_.thread().wait = {WaitKind::Park, builder_.object(text)};
            } else if (key_ == "owner") {
                blockerOwner_ = leadingNumber(text);
            }
            break;
        case JsonPlace::Locks:
            builder_.addMonitor(builder_.object(text));
            break;
        case JsonPlace::Container:
            containerValue(text);
            break;
        case JsonPlace::Dump:
            dumpValue(text);
            break;
        default:
            break;
        }
        parts_.clear();
        return true;
    }

    void threadValue(std::string_view text) {
        DumpThread& thread = builder_.thread();
        const std::string_view key = key_;
        if (key == "tid") {
            thread.id = leadingNumber(text);
        } else if (key == "name") {
            thread.name = builder_.memory().keep(text);
        } else if (key == "state") {
            thread.state = javaStateOf(text);
        } else if (key == "virtual") {
            thread.isVirtual = text == "true";
        } else if (key == "carrier") {
            thread.carrier = leadingNumber(text);
        } else if (key == "blockedOn") {
            thread.wait = {WaitKind::Enter, builder_.object(text)};
        } else if (key == "waitingOn") {
            thread.wait = {WaitKind::ObjectWait, builder_.object(text)};
        }
    }

    void containerValue(std::string_view text) {
        DumpContainer& container = dump().containers.back();
        if (key_ == "container") {
            container.name = builder_.memory().keep(text);
        } else if (key_ == "parent") {
            container.parent = builder_.memory().keep(text);
        } else if (key_ == "owner") {
            container.owner = leadingNumber(text);
        } else if (key_ == "threadCount") {
            threadCount_ = leadingNumber(text);
        }
    }

    void dumpValue(std::string_view text) {
        if (key_ == "processId") {
            dump().pid = leadingNumber(text);
        } else if (key_ == "time") {
            dump().time = parseTime(text);
        } else if (key_ == "runtimeVersion") {
            dump().version = text;
        }
    }

    DumpBuilder& builder_;
    std::vector<JsonPlace> places_{JsonPlace::Outside};
    std::string key_;
    std::string parts_;
    ThreadId blockerOwner_ = 0;
    std::size_t threadsBefore_ = 0;
    std::size_t threadCount_ = 0;
};

boost::json::parse_options dumpJsonOptions() {
    boost::json::parse_options options;
    options.max_depth = limits::jsonNesting;
    options.allow_invalid_utf8 = true;
    return options;
}

} // namespace

struct JsonReader::Parser : boost::json::basic_parser<DumpJsonHandler> {
    using basic_parser::basic_parser;
};

JsonReader::JsonReader(DumpBuilder& builder)
    : parser_(std::make_unique<Parser>(dumpJsonOptions(), builder)) {}

JsonReader::~JsonReader() = default;

std::size_t JsonReader::take(std::string_view text) {
    using boost::json::error;
    boost::json::error_code failure;
    const std::size_t taken = parser_->write_some(true, text.data(), text.size(), failure);
    if (failure == error::too_deep) {
        throw std::length_error("Its JSON is nested more than " + formatCount(limits::jsonNesting) +
                                " deep, which is the limit.");
    }
    if (failure == error::string_too_large || failure == error::key_too_large) {
        throw std::length_error("A string is longer than " + formatBytes(limits::textBytes) +
                                ", which is the limit.");
    }
    stopped_ = failure || parser_->done();
    return taken;
}

} // namespace loomglass::dumps
