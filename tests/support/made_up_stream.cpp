#include "tests/support/made_up_stream.h"

#include "agent/protocol/census_generated.h"
#include "agent/protocol/control_generated.h"
#include "agent/protocol/recording_file.h"
#include "agent/protocol/recording_writer.h"
#include "tests/support/process.h"

#include <boost/container_hash/hash.hpp>

namespace loomglass::test {

using protocol::Message;

WallTime MadeUpStream::timeOf(std::int64_t census) {
    return WallTime(std::chrono::years(57) + census * std::chrono::milliseconds(500));
}

std::int64_t MadeUpStream::censusAt(WallTime time) {
    return (time - timeOf(0)) / (timeOf(1) - timeOf(0));
}

Message MadeUpStream::symbols() const {
    constexpr std::string_view texts = "Workrun";
    wire::SymbolsT symbols{.text_bytes = {texts.begin(), texts.end()}, .text_lengths = {4, 3}};
    for (std::uint32_t i = 0; i < lineCount; ++i) {
        symbols.frames.emplace_back(1, 2, 0, (i + keyframes_) % lineCount);
        symbols.stack_frames.push_back(i);
        symbols.stack_lengths.push_back(1);
    }
    return Message::pack(symbols);
}

std::vector<Message> MadeUpStream::census(bool keyframe) {
    std::vector<Message> messages;
    if (keyframe) {
        ++keyframes_;
        messages = {Message::pack(wire::HelloT{.pid = 7, .name = "Work", .java_version = "25"}),
                    symbols()};
    }
    wire::ThreadsT rows;
    const auto add = [&](std::uint32_t slot) {
        const std::uint32_t stack = (lines_[slot] + lineCount - keyframes_ % lineCount) % lineCount;
        rows.changed.emplace_back(slot + 1, slot, stack + 1, 0, 0, 0, 0, 0, wire::Kind::Virtual,
                                  wire::Activity::Parked, wire::StackExtent::Whole, false);
        if (rows.changed.size() == 2048) {
            messages.push_back(Message::pack(std::exchange(rows, {})));
        }
    };
    for (std::uint32_t move = 0; move < moves_; ++move) {
        const std::uint32_t slot = random_() % lines_.size();
        lines_[slot] = random_() % lineCount;
        if (!keyframe) {
            add(slot);
        }
    }
    for (std::uint32_t slot = 0; keyframe && slot < lines_.size(); ++slot) {
        add(slot);
    }
    messages.push_back(Message::pack(rows));
    wire::CensusEndT end;
    end.time = timeOf(censuses_).time_since_epoch().count();
    end.tick = 50 * censuses_++;
    messages.push_back(Message::pack(end));
    return messages;
}

std::vector<std::uint64_t> MadeUpStream::record(const std::string& path, int censuses,
                                                std::uint64_t limit) {
    protocol::RecordingWriter writer(protocol::createPrivateFile(path), {.limit = limit});
    std::vector<std::uint64_t> digests;
    for (int i = 0; i < censuses; ++i) {
        protocol::MessageNumber last = 0;
        for (const Message& message : census(i == 0 || writer.takeKeyframeWish())) {
            last = writer.send(message);
        }
        digests.push_back(digest());
        if (i % 2 == 1) {
            writer.keyframeBefore(last); // Closes the block, as the passing of a second would.
        }
    }
    if (!writer.finish(patience) || !writer.status().failure.empty()) {
        throw std::runtime_error(writer.status().failure);
    }
    return digests;
}

std::uint64_t MadeUpStream::digest() const {
    return boost::hash_range(lines_.begin(), lines_.end());
}

std::uint64_t MadeUpStream::digestOf(const Snapshot& snapshot) {
    std::vector<std::uint32_t> lines;
    snapshot.forEachThread([&](ThreadIndex, const Thread& thread) {
        lines.push_back(snapshot.symbols.titleFrame(thread.stack)->line);
    });
    return boost::hash_range(lines.begin(), lines.end());
}

} // namespace loomglass::test
