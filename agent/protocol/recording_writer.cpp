#include "agent/protocol/recording_writer.h"

#include "agent/protocol/census_generated.h"
#include "agent/protocol/control_generated.h"
#include "agent/protocol/recording_file.h"

#include <algorithm>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <thread>

namespace loomglass::protocol {
namespace {

using Clock = std::chrono::steady_clock;

struct NumberedMessage {
    MessageNumber number;
    Message message;
};

/// Cuts the stream into blocks, one of which begins at each keyframe.
class BlockCutter {
public:
    BlockCutter(UniqueFd file, std::uint64_t limit)
        : file_(std::move(file), limit), eighth_(limit != 0 ? limit / 8 : UINT64_MAX / 8) {}

    void add(const NumberedMessage& next) {
        const bool hello = next.message.is<wire::Hello>();
        if (hello) {
            close();
            inKeyframe_ = true;
            skipping_ = false;
            written_ = 0;
        } else if (skipping_) {
            return;
        }
        if (packer_.size() == 0) {
            header_ = {.kind = hello ? BlockKind::Keyframe : BlockKind::Continuation,
                       .firstMessage = next.number};
        }
        packer_.add(next.message);
        if (inKeyframe_ && next.message.is<wire::CensusEnd>()) {
            close();
            file_.keyframeIsWhole();
            inKeyframe_ = false;
            keyframeSize_ = written_;
        } else if (packer_.size() >= std::min<std::uint64_t>(BlockHeader::usualSize, eighth_)) {
            close();
        }
    }

    void close() {
        if (packer_.size() == 0) {
            return;
        }
        header_.size = static_cast<std::uint32_t>(packer_.size());
        const std::span frame = packer_.pack();
        written_ += sizeof header_ + frame.size();
        // What depends on one keyframe must leave room for the next.
        skipping_ = !inKeyframe_ && written_ > 3 * eighth_;
        if (!skipping_) {
            file_.append(header_, frame);
        }
    }

    void end() { file_.append({.kind = BlockKind::End}, {}); }

    /// A file makes room from keyframe to keyframe, so it needs several.
    bool needsKeyframe() const {
        return !inKeyframe_ && (skipping_ || written_ - keyframeSize_ > eighth_);
    }

    const RecordingFile& file() const { return file_; }

private:
    RecordingFile file_;
    std::uint64_t eighth_;
    BlockPacker packer_;
    BlockHeader header_;
    bool inKeyframe_ = true;
    bool skipping_ = false;
    /// Both count from the start of the newest keyframe.
    std::uint64_t written_ = 0;
    std::uint64_t keyframeSize_ = 0;
};

/// Follows the stream as it is sent, and says when a seek would have too much to decode.
class KeyframePacer {
public:
    void follow(const Message& message) {
        if (message.is<wire::Hello>()) {
            *this = {};
        }
        (inKeyframe_ ? keyframeSize_ : sinceKeyframe_) += message.body().size();
        inKeyframe_ = inKeyframe_ && !message.is<wire::CensusEnd>();
        constexpr std::uint64_t tooLittleToMatter = 32U << 10;
        if (sinceKeyframe_ > std::max(keyframeSize_ / 2, tooLittleToMatter)) {
            wish();
        }
    }

    void wish() { wished_ = true; }
    bool takeWish() { return wished_ && !std::exchange(told_, true); }

private:
    bool inKeyframe_ = true;
    bool wished_ = false;
    bool told_ = false;
    std::uint64_t keyframeSize_ = 0;
    std::uint64_t sinceKeyframe_ = 0;
};

} // namespace

/// What senders and the thread share, under one lock that is never held over work.
class RecordingWriter::Desk {
public:
    explicit Desk(Settings settings) : settings(settings) {}

    void run(UniqueFd file) noexcept {
        // Signals are for the program's own threads. A write past `ulimit -f` then merely fails.
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, nullptr);
        pthread_setname_np(pthread_self(), "Loomglass write");
        std::string failure;
        try {
            BlockCutter cutter(std::move(file), settings.limit);
            while (writeNext(cutter)) {
            }
        } catch (const std::exception& error) {
            failure = error.what();
        }
        const std::scoped_lock lock(mutex);
        status.failure = std::move(failure);
        queue.clear();
        backlog = 0;
        ending = done = true;
        changed.notify_all();
    }

    const Settings settings;
    std::mutex mutex;
    std::condition_variable changed;

    std::vector<NumberedMessage> queue;
    std::size_t backlog = 0;
    MessageNumber sent = 0;
    bool inStep = false;
    KeyframePacer pacer;
    MessageNumber lastHello = 0;
    /// When the oldest message that is not in the file must get there.
    std::optional<Clock::time_point> due;
    bool ending = false;
    std::atomic<bool> abandoned = false;

    MessageNumber written = 0;
    std::deque<BlockAddress> keyframes;
    Status status;
    bool done = false;

private:
    bool writeNext(BlockCutter& cutter) {
        std::unique_lock lock(mutex);
        const auto closes = [&] { return ending || (due && Clock::now() >= *due); };
        while (!closes() && backlog < settings.gather) {
            due ? (void)changed.wait_until(lock, *due) : changed.wait(lock);
        }
        const bool last = ending;
        const bool closing = closes();
        const MessageNumber end = sent;
        std::vector<NumberedMessage> batch = std::exchange(queue, {});
        due = closing ? std::nullopt : due;
        lock.unlock();

        std::size_t bytes = 0;
        for (const NumberedMessage& each : std::exchange(batch, {})) {
            if (abandoned) {
                return false;
            }
            cutter.add(each);
            bytes += each.message.body().size();
        }
        if (closing) {
            cutter.close();
        }
        if (last && !abandoned) {
            cutter.end();
        }

        lock.lock();
        backlog -= bytes;
        written = closing ? end : written;
        report(cutter);
        changed.notify_all();
        return !last;
    }

    void report(const BlockCutter& cutter) {
        const std::deque<BlockAddress>& kept = cutter.file().keyframes();
        status.fileSize = cutter.file().size();
        if (kept.empty()) {
            return;
        }
        status.firstKept = kept.front().firstMessage;
        while (!keyframes.empty() && keyframes.front().sequence < kept.front().sequence) {
            keyframes.pop_front();
        }
        keyframes.insert(keyframes.end(), kept.begin() + std::ssize(keyframes), kept.end());
        if (cutter.needsKeyframe() && kept.back().firstMessage == lastHello) {
            pacer.wish();
        }
    }
};

RecordingWriter::RecordingWriter(UniqueFd file, Settings settings)
    : desk_(std::make_shared<Desk>(settings)) {
    std::thread(&Desk::run, desk_, std::move(file)).detach();
}

RecordingWriter::~RecordingWriter() {
    const std::scoped_lock lock(desk_->mutex);
    desk_->abandoned = !std::exchange(desk_->ending, true);
    desk_->changed.notify_all();
}

MessageNumber RecordingWriter::send(const Message& message) {
    // What a disk that has stalled may cost in memory.
    constexpr std::size_t backlogLimit = 512U << 20;
    Desk& desk = *desk_;
    const std::scoped_lock lock(desk.mutex);
    const MessageNumber number = desk.sent++;
    desk.pacer.follow(message);
    if (message.is<wire::Hello>()) {
        desk.inStep = true;
        desk.lastHello = number;
    }
    desk.inStep = desk.inStep && desk.backlog <= backlogLimit;
    if (!desk.inStep || desk.ending) {
        return number;
    }
    desk.queue.push_back({number, message});
    desk.backlog += message.body().size();
    if (!desk.due || desk.backlog >= desk.settings.gather) {
        desk.due = desk.due.value_or(Clock::now() + std::chrono::seconds(1));
        desk.changed.notify_all();
    }
    return number;
}

std::size_t RecordingWriter::backlog() const {
    const std::scoped_lock lock(desk_->mutex);
    return desk_->backlog;
}

bool RecordingWriter::takeKeyframeWish() {
    const std::scoped_lock lock(desk_->mutex);
    return !desk_->ending && desk_->pacer.takeWish();
}

bool RecordingWriter::finish(std::chrono::milliseconds patience) {
    std::unique_lock lock(desk_->mutex);
    desk_->ending = true;
    desk_->changed.notify_all();
    return desk_->changed.wait_for(lock, patience, [&] { return desk_->done; });
}

RecordingWriter::Status RecordingWriter::status() const {
    const std::scoped_lock lock(desk_->mutex);
    return desk_->status;
}

std::optional<BlockAddress> RecordingWriter::keyframeBefore(MessageNumber message) {
    Desk& desk = *desk_;
    std::unique_lock lock(desk.mutex);
    if (desk.written <= message) {
        desk.due = Clock::now();
        desk.changed.notify_all();
        desk.changed.wait(lock, [&] { return desk.written > message || desk.done; });
    }
    const auto after =
        std::ranges::upper_bound(desk.keyframes, message, {}, &BlockAddress::firstMessage);
    if (desk.written <= message || after == desk.keyframes.begin()) {
        return std::nullopt;
    }
    return *std::prev(after);
}

} // namespace loomglass::protocol
