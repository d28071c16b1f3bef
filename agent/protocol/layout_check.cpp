#include "agent/protocol/layout_check.h"

#include <flatbuffers/minireflect.h>

#include <algorithm>

namespace loomglass::protocol {
namespace {

using flatbuffers::ElementaryType;
using flatbuffers::TypeTable;

struct FieldType {
    FieldType(const TypeTable& owner, flatbuffers::TypeCode code)
        : base(static_cast<ElementaryType>(code.base_type)),
          nested(code.sequence_ref >= 0 ? owner.type_refs[code.sequence_ref]() : nullptr) {}

    bool is(flatbuffers::SequenceType kind) const {
        return base == flatbuffers::ET_SEQUENCE && nested->st == kind;
    }
    bool pointsElsewhere() const {
        return base == flatbuffers::ET_STRING || is(flatbuffers::ST_TABLE);
    }
    std::size_t size() const { return flatbuffers::InlineSize(base, nested); }
    std::size_t alignment() const {
        if (!is(flatbuffers::ST_STRUCT)) {
            return size();
        }
        std::size_t widest = 1;
        for (const auto code : std::span(nested->type_codes, nested->num_elems)) {
            widest = std::max(widest, FieldType(*nested, code).alignment());
        }
        return widest;
    }

    ElementaryType base;
    const TypeTable* nested;
};

const std::uint8_t* followOffset(const std::uint8_t* offset) {
    return offset + flatbuffers::ReadScalar<flatbuffers::uoffset_t>(offset);
}

/// Counts each part as often as it is reached. Without sharing, all fit into the buffer.
class LayoutWalk {
public:
    explicit LayoutWalk(std::size_t size) : room_(static_cast<std::int64_t>(size)) {}

    bool table(const std::uint8_t* start, const TypeTable& type) {
        const auto* fields = reinterpret_cast<const flatbuffers::Table*>(start);
        bool plain = fits(sizeof(flatbuffers::soffset_t));
        for (flatbuffers::voffset_t i = 0; plain && i < type.num_elems; ++i) {
            if (const auto* field = fields->GetAddressOf(flatbuffers::FieldIndexToOffset(i))) {
                const FieldType fieldType(type, type.type_codes[i]);
                plain = type.type_codes[i].is_repeating != 0
                            ? vector(followOffset(field), fieldType)
                            : value(field, fieldType);
            }
        }
        return plain;
    }

private:
    bool fits(std::size_t bytes) { return (room_ -= static_cast<std::int64_t>(bytes)) >= 0; }

    bool value(const std::uint8_t* field, const FieldType& type) {
        if (type.base == flatbuffers::ET_STRING) {
            return fits(flatbuffers::ReadScalar<flatbuffers::uoffset_t>(followOffset(field)));
        }
        return !type.is(flatbuffers::ST_TABLE) || table(followOffset(field), *type.nested);
    }

    bool vector(const std::uint8_t* start, const FieldType& element) {
        const std::size_t count = flatbuffers::ReadScalar<flatbuffers::uoffset_t>(start);
        const std::uint8_t* first = start + sizeof(flatbuffers::uoffset_t);
        bool plain =
            fits(count * element.size()) &&
            (count == 0 || reinterpret_cast<std::uintptr_t>(first) % element.alignment() == 0);
        for (std::size_t i = 0; plain && element.pointsElsewhere() && i < count; ++i) {
            plain = value(first + i * sizeof(flatbuffers::uoffset_t), element);
        }
        return plain;
    }

    std::int64_t room_;
};

} // namespace

bool hasPlainLayout(std::span<const std::uint8_t> buffer, const TypeTable& root) {
    return LayoutWalk(buffer.size()).table(followOffset(buffer.data()), root);
}

} // namespace loomglass::protocol
