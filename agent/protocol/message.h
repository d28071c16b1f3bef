#pragma once

#include "agent/protocol/layout_check.h"

#include <flatbuffers/flatbuffers.h>

#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace loomglass::protocol {

/// Chosen by the client and repeated in every answer. Messages of the stream carry `noRequest`.
using RequestId = std::uint32_t;
inline constexpr RequestId noRequest = 0;

/// The other side, or a file, has broken the protocol.
struct Malformed : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A message's type is the FNV-1a hash of its root table's full name. Recordings hold these, so a
/// table that has been part of the stream is never renamed.
template <class Table>
constexpr std::uint32_t typeOf() {
    std::uint32_t hash = 2166136261U;
    for (const char c : std::string_view(Table::GetFullyQualifiedName())) {
        hash = (hash ^ static_cast<std::uint8_t>(c)) * 16777619U;
    }
    return hash;
}

/// Stands before each FlatBuffer, in a ring and in a recording.
struct MessageHeader {
    static constexpr std::uint32_t maxSize = 256U << 20;

    std::uint32_t size = 0;
    std::uint32_t type = 0;
    RequestId request = noRequest;
    std::uint32_t reserved = 0;
};
static_assert(sizeof(MessageHeader) == 16);

/// Uninitialised room for a body that is about to be read.
inline std::shared_ptr<std::uint8_t> allocateBody(std::size_t size) {
    return {static_cast<std::uint8_t*>(::operator new(size)),
            [](std::uint8_t* body) { ::operator delete(body); }};
}

/// One immutable FlatBuffer in private memory. Copies are cheap.
class Message {
public:
    /// `body` holds `header.size` bytes, aligned to 8, that have not been verified.
    Message(MessageHeader header, std::shared_ptr<const std::uint8_t> body)
        : header_(header), body_(std::move(body)) {}

    template <class Table>
    static Message finish(flatbuffers::FlatBufferBuilder& builder,
                          flatbuffers::Offset<Table> root) {
        builder.Finish(root);
        const auto buffer = std::make_shared<flatbuffers::DetachedBuffer>(builder.Release());
        return {{static_cast<std::uint32_t>(buffer->size()), typeOf<Table>()},
                {buffer, buffer->data()}};
    }

    /// From a generated object, such as `wire::HelloT`.
    template <class Object>
    static Message pack(const Object& object) {
        flatbuffers::FlatBufferBuilder builder;
        return finish(builder, Object::TableType::Pack(builder, &object));
    }

    const MessageHeader& header() const { return header_; }
    std::span<const std::uint8_t> body() const { return {body_.get(), header_.size}; }

    Message forRequest(RequestId request) const {
        return {{header_.size, header_.type, request}, body_};
    }

    template <class Table>
    bool is() const {
        return header_.type == typeOf<Table>();
    }

    /// Verifies the body. The result lives as long as this message.
    template <class Table>
    const Table& as() const {
        constexpr int maxDepth = 64;
        flatbuffers::Verifier verifier(body_.get(), header_.size, maxDepth, header_.size);
        if (!is<Table>() || !verifier.VerifyBuffer<Table>(nullptr) ||
            !hasPlainLayout(body(), *Table::MiniReflectTypeTable())) {
            throw Malformed(std::string("A damaged ") + Table::GetFullyQualifiedName() +
                            " message.");
        }
        return *flatbuffers::GetRoot<Table>(body_.get());
    }

private:
    MessageHeader header_;
    std::shared_ptr<const std::uint8_t> body_;
};

} // namespace loomglass::protocol
