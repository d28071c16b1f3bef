#pragma once

#include "agent/jvm/method.h"
#include "agent/protocol/census_generated.h"
#include "agent/server/stream.h"

#include <boost/unordered/unordered_flat_map.hpp>

namespace loomglass::agent {

using TextId = std::uint32_t;
using FrameId = std::uint32_t;
using StackId = std::uint32_t;

/// Sequences stored back to back. Number 0 is the empty one.
template <class T>
class Sequences {
public:
    std::span<const T> operator[](std::uint32_t id) const {
        return std::span(items_).subspan(ends_[id], ends_[id + 1] - ends_[id]);
    }
    std::uint32_t count() const { return static_cast<std::uint32_t>(ends_.size() - 1); }
    std::size_t bytes() const {
        return items_.size() * sizeof(T) + ends_.size() * sizeof(ends_[0]);
    }

    std::uint32_t append(std::span<const T> sequence) {
        if (items_.size() + sequence.size() > maxItems) {
            throw std::length_error(
                "This JVM has more distinct stacks or names than the agent holds.");
        }
        items_.insert(items_.end(), sequence.begin(), sequence.end());
        ends_.push_back(static_cast<std::uint32_t>(items_.size()));
        return count() - 1;
    }

    bool holds(std::uint32_t id, std::span<const T> sequence) const {
        return bytesOf((*this)[id]) == bytesOf(sequence);
    }

    std::uint32_t intern(std::span<const T> sequence) {
        if (sequence.empty()) {
            return 0;
        }
        // An equal hash proves nothing, so a collision moves on to the next one.
        for (std::size_t hash = std::hash<std::string_view>()(bytesOf(sequence));; ++hash) {
            const auto known = byHash_.find(hash);
            if (known == byHash_.end()) {
                return byHash_.emplace(hash, append(sequence)).first->second;
            }
            if (holds(known->second, sequence)) {
                return known->second;
            }
        }
    }

private:
    static constexpr std::size_t maxItems = (std::size_t{1} << 30) / sizeof(T);

    static std::string_view bytesOf(std::span<const T> sequence) {
        return {reinterpret_cast<const char*>(sequence.data()), sequence.size_bytes()};
    }

    std::vector<T> items_;
    std::vector<std::uint32_t> ends_{0, 0};
    boost::unordered_flat_map<std::size_t, std::uint32_t> byHash_;
};

/// The texts, frames and stacks that the stream refers to by id. It belongs to the worker, and its
/// ids last until the next keyframe.
class SymbolTable {
public:
    Sequences<char> texts;
    Sequences<FrameId> stacks;

    TextId text(std::string_view text) { return texts.intern(text); }
    FrameId frame(const jvm::Method& method, std::int32_t line);

    /// The same text or stack of another table, in this one.
    TextId import(const SymbolTable& other, TextId id) { return texts.intern(other.texts[id]); }
    StackId importStack(const SymbolTable& other, StackId id);

    std::size_t bytes() const;
    /// For messages to people.
    std::string describe(FrameId id) const;

    /// Sends what is new. Call it before publishing anything that uses a new id.
    void flush(Stream& stream);
    /// Makes everything new again, for a keyframe.
    void rewind() { sent_ = {}; }

private:
    FrameId frame(const wire::Frame& frame);

    struct Sent {
        std::uint32_t texts = 1;
        std::uint32_t frames = 0;
        std::uint32_t stacks = 1;
    };

    std::vector<wire::Frame> frames_;
    boost::unordered_flat_map<std::tuple<TextId, TextId, TextId, std::int32_t>, FrameId> frameIds_;
    Sent sent_;
};

} // namespace loomglass::agent
