#include "app/sources/dumps/dump_builder.h"

#include "app/sources/dumps/dump_limits.h"
#include "app/sources/dumps/java_frames.h"
#include "app/sources/dumps/words.h"
#include "models/store/figures.h"

#include <QString>

namespace loomglass::dumps {
namespace {

/// `-XX:MaxJavaStackTraceDepth`, at which the JDK cuts a stack and leaves no mark.
constexpr std::size_t jdkDefaultDepth = 1024;
/// About what a table needs for an entry, beside its text.
constexpr std::size_t entryOverhead = 96;

} // namespace

void DumpMemory::charge(std::size_t bytes) {
    bytes_ += static_cast<std::int64_t>(bytes);
    if (bytes_ > limits::keptBytes) {
        throw std::length_error("Its threads need more than " + formatBytes(limits::keptBytes) +
                                " of memory, which is the limit.");
    }
    if (bytes_ > limits::freeBytes + limits::keptPerStoredByte * storedBytes_) {
        throw std::length_error("Its threads need more than " +
                                formatCount(limits::keptPerStoredByte) +
                                " times its size in memory, which is the limit. Unpack it first.");
    }
}

std::string_view DumpMemory::keep(std::string_view text) {
    charge(text.size());
    if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) {
        return arena_.keep(text);
    }
    return arena_.keep(QString::fromUtf8(text.data(), text.size()).toStdString());
}

std::string_view DumpMemory::typeName(std::string_view text) {
    if (const auto known = types_.find(text); known != types_.end()) {
        return known->second;
    }
    charge(text.size() + entryOverhead);
    return types_.emplace(arena_.keep(text), keep(text)).first->second;
}

std::optional<FrameId> DumpMemory::frame(std::string_view text) {
    if (const auto known = frames_.find(text); known != frames_.end()) {
        return known->second;
    }
    if (!parseFrame(text)) {
        return std::nullopt;
    }
    charge(2 * text.size() + entryOverhead);
    const Frame frame = parseFrame(keep(text)).value_or(Frame{});
    const FrameId id = isHidden(frame) ? hiddenFrame : store_.symbols().intern(frame);
    frames_.emplace(arena_.keep(text), id);
    return id;
}

StackId DumpMemory::stack(Stack frames) {
    const std::size_t known = symbols().stackCount();
    const StackId id = store_.symbols().intern(frames);
    charge(id < known ? 0 : frames.size_bytes() + entryOverhead);
    return id;
}

bool DumpBuilder::addFrame(std::string_view text) {
    const std::optional<FrameId> frame = memory_.frame(text);
    if (!frame) {
        return false;
    }
    if (++depthWithHidden_ > limits::stackDepth) {
        throw std::length_error("A stack has more than " +
                                formatCount(limits::stackDepth, "frame") + ", which is the limit.");
    }
    if (*frame != DumpMemory::hiddenFrame) {
        frames_.push_back(*frame);
    }
    return true;
}

std::uint32_t DumpBuilder::object(std::string_view identity, std::string_view type) {
    const std::size_t at = identity.rfind('@');
    const bool hashed = type.empty();
    const std::string_view kept = memory_.typeName(hashed ? identity.substr(0, at) : type);
    std::string_view digits = hashed ? identity.substr(at + 1) : identity;
    skipPrefix(digits, "0x");
    const std::int64_t number = leadingNumber(digits, 16);
    const auto [entry, added] =
        objects_.emplace(std::pair(kept.data(), number), dump_.objects.size());
    if (added) {
        memory_.charge(sizeof(DumpObject) + sizeof(Resource));
        dump_.objects.push_back({kept, hashed ? static_cast<std::uint32_t>(number) : 0});
    }
    return entry->second;
}

void DumpBuilder::addMonitor(std::uint32_t object) {
    memory_.charge(sizeof object);
    monitors_.push_back(object);
}

bool DumpBuilder::stackLooksWhole() const {
    return !frames_.empty() && isOutermost(memory_.symbols().frame(frames_.back()));
}

void DumpBuilder::endThread() {
    if (thread_.id != 0) {
        memory_.charge(sizeof(DumpThread) + sizeof(Thread));
        thread_.stack = memory_.stack(frames_);
        thread_.stackCut |= depthWithHidden_ == jdkDefaultDepth && !stackLooksWhole();
        const bool onMonitor =
            thread_.wait.kind == WaitKind::Enter || thread_.wait.kind == WaitKind::ObjectWait;
        for (const std::uint32_t monitor : monitors_) {
            // A thread in `Object.wait` still lists the monitor that it has let go of.
            if (!onMonitor || monitor != thread_.wait.object) {
                DumpObject& object = dump_.objects[monitor];
                object.disputed |= object.monitorOwner != 0 && object.monitorOwner != thread_.id;
                object.monitorOwner = thread_.id;
            }
        }
        dump_.threads.push_back(thread_);
    }
    thread_ = {};
    frames_.clear();
    depthWithHidden_ = 0;
    monitors_.clear();
}

} // namespace loomglass::dumps
