#include "app/sources/recording/player.h"

#include "agent/protocol/control_generated.h"
#include "agent/protocol/trace_generated.h"
#include "agent/protocol/yields_generated.h"

namespace loomglass {
namespace {

/// The decoder holds most of this in memory, and a small file can unpack to any size.
constexpr std::uint64_t maxBetweenKeyframes = std::uint64_t{2} << 30;

void checkOrder(const protocol::Block& block, protocol::MessageNumber expected) {
    const protocol::MessageNumber first = block.address.firstMessage;
    const bool startsAfresh = !block.messages.empty() && block.messages[0].is<wire::Hello>() &&
                              first >= expected && first <= INT64_MAX;
    if (block.kind == protocol::BlockKind::Keyframe ? !startsAfresh : first != expected) {
        throw protocol::Malformed("Its blocks are out of order.");
    }
}

} // namespace

bool isCumulative(const protocol::Message& message) {
    return message.is<wire::YieldSpans>() || message.is<wire::YieldSamples>() ||
           message.is<wire::TraceUpdate>();
}

Player::Player(protocol::UniqueFd file, SourceKind source, std::int64_t pid)
    : reader_(std::move(file)),
      decoder_(source, pid, [this](SnapshotPtr snapshot) { published_ = std::move(snapshot); }) {}

Survey Player::survey(std::uint64_t fileSize, const Work& work) {
    Survey found;
    reader_.rewind();
    std::uint64_t bytesRead = 0;
    std::uint64_t sinceKeyframe = 0;
    protocol::MessageNumber number = 0;
    try {
        while (const auto block = reader_.next()) {
            bytesRead += block->sizeInFile;
            work.advance(std::min(1.0, double(bytesRead) / double(fileSize)));
            if (block->kind == protocol::BlockKind::End) {
                found.whole = !reader_.skipped();
                break;
            }
            checkOrder(*block, number);
            if (block->kind == protocol::BlockKind::Keyframe) {
                found.keyframes.push_back(block->address);
                sinceKeyframe = 0;
            }
            number = block->address.firstMessage;
            for (const protocol::Message& message : block->messages) {
                sinceKeyframe += message.body().size();
                if (sinceKeyframe > maxBetweenKeyframes) {
                    throw protocol::Malformed("It unpacks to over 2 GiB between two keyframes.");
                }
                decoder_.feed(message);
                // Holding on to a snapshot would make the next census copy each page it changes.
                if (const SnapshotPtr snapshot = std::exchange(published_, nullptr)) {
                    found.index.add(*snapshot, number);
                }
                ++number;
            }
        }
    } catch (const protocol::Malformed& error) {
        found.problem = error.what();
    }
    return found;
}

void Player::adopt(const Symbols& symbols) {
    // Both tables number what they are given in order, and have no two entries alike.
    Store& store = decoder_.store();
    for (auto id = store.draft().symbols.frameCount(); id < symbols.frameCount(); ++id) {
        store.symbols().intern(symbols.frame(id));
    }
    for (auto id = store.draft().symbols.stackCount(); id < symbols.stackCount(); ++id) {
        store.symbols().intern(symbols.stack(id));
    }
}

SnapshotPtr Player::seek(const protocol::BlockAddress& keyframe, const Bookmark& mark,
                         const Work& work) {
    if (!block_ || position_ <= keyframe.firstMessage || position_ - 1 > mark.message) {
        reader_.seek(keyframe);
        block_.emplace().address = keyframe;
        position_ = keyframe.firstMessage;
    }
    if (!playTo(mark.message, work)) {
        return nullptr;
    }
    const auto snapshot = std::make_shared<Snapshot>(decoder_.store().draft());
    snapshot->time = mark.moment.time;
    snapshot->yields = mark.yields;
    snapshot->traces = mark.traces;
    return snapshot;
}

bool Player::playTo(protocol::MessageNumber last, const Work& work) {
    const protocol::MessageNumber first = position_;
    for (; position_ <= last; ++position_) {
        while (position_ - block_->address.firstMessage >= block_->messages.size()) {
            work.advance(double(position_ - first) / double(last + 1 - first));
            block_ = reader_.next();
            if (!block_ || block_->address.firstMessage != position_) {
                block_.reset();
                return false;
            }
        }
        const auto& message = block_->messages[position_ - block_->address.firstMessage];
        if (!isCumulative(message)) {
            decoder_.feed(message);
            published_.reset();
        }
    }
    return true;
}

} // namespace loomglass
