#include "tests/fuzz/message_maker.h"

#include "tests/fuzz/target.h"
#include "tests/support/paths.h"

#include <flatbuffers/hash.h>
#include <flatbuffers/idl.h>

#include <array>

namespace loomglass::fuzz {
namespace {

constexpr std::string_view wirePrefix = "loomglass.wire.";

/// Read from the source tree, so that a new table is fuzzed with no more said.
const flatbuffers::Parser& schemas() {
    static const auto* const parsed = [] {
        auto* parser = new flatbuffers::Parser;
        const auto directory = test::testsDirectory().parent_path() / "agent/protocol";
        for (const auto& file : std::filesystem::directory_iterator(directory)) {
            if (std::string text; file.path().extension() == ".fbs") {
                const bool read = flatbuffers::LoadFile(file.path().c_str(), false, &text) &&
                                  parser->Parse(text.c_str(), nullptr, file.path().c_str());
                require(read, parser->error_);
            }
        }
        return parser;
    }();
    return *parsed;
}

class TableMaker {
public:
    TableMaker(flatbuffers::FlatBufferBuilder& builder, Choices& choices)
        : builder_(builder), choices_(choices) {}

    flatbuffers::uoffset_t table(const flatbuffers::StructDef& type) {
        std::vector<std::pair<const flatbuffers::FieldDef*, flatbuffers::uoffset_t>> present;
        for (const flatbuffers::FieldDef* field : type.fields.vec) {
            if (field->IsRequired() || !choices_.rarely()) {
                present.emplace_back(field,
                                     isInline(field->value.type) ? 0 : part(field->value.type));
            }
        }
        const flatbuffers::uoffset_t start = builder_.StartTable();
        for (const auto& [field, offset] : present) {
            if (offset != 0) {
                builder_.AddOffset(field->value.offset, flatbuffers::Offset<void>(offset));
            } else {
                builder_.Align(InlineAlignment(field->value.type));
                push(field->value.type, field->name);
                builder_.TrackField(field->value.offset, builder_.GetSize());
            }
        }
        return builder_.EndTable(start);
    }

private:
    static bool isInline(const flatbuffers::Type& type) {
        return IsScalar(type.base_type) || IsStruct(type);
    }

    flatbuffers::uoffset_t part(const flatbuffers::Type& type) {
        if (IsString(type)) {
            return builder_.CreateString(text()).o;
        }
        if (!IsVector(type)) {
            return table(*type.struct_def);
        }
        const flatbuffers::Type element = type.VectorType();
        const std::size_t count = choices_.below(6);
        if (!isInline(element)) {
            std::vector<flatbuffers::Offset<void>> parts(count);
            std::ranges::generate(parts, [&] { return part(element); });
            return builder_.CreateVector(parts).o;
        }
        const std::size_t alignment = InlineAlignment(element);
        builder_.StartVector(count * InlineSize(element) / alignment, alignment);
        for (std::size_t i = 0; i < count; ++i) {
            push(element, "");
        }
        return builder_.EndVector(count);
    }

    void push(const flatbuffers::Type& type, std::string_view name) {
        if (!IsStruct(type)) {
            const std::uint64_t bits = number(type, name);
            builder_.PushBytes(reinterpret_cast<const std::uint8_t*>(&bits), InlineSize(type));
            return;
        }
        // A builder writes backwards.
        const auto& fields = type.struct_def->fields.vec;
        std::ranges::for_each(fields.rbegin(), fields.rend(),
                              [&](const flatbuffers::FieldDef* field) {
                                  builder_.Pad(field->padding);
                                  push(field->value.type, field->name);
                              });
    }

    std::uint64_t number(const flatbuffers::Type& type, std::string_view name) {
        const std::size_t width = InlineSize(type);
        const std::size_t byte = choices_.below(256);
        if (byte >= Choices::firstRareByte) {
            return choices_.wild(width);
        }
        if (type.enum_def != nullptr) {
            return type.enum_def->Vals()[byte % type.enum_def->size()]->GetAsUInt64();
        }
        if (name == "first" && byte < 200) {
            return 0;
        }
        if (name == "tick" || (width == sizeof(std::int64_t) && byte >= 200)) {
            return std::uint64_t{1} << byte % (name == "tick" ? 16 : 42);
        }
        return byte % (width == 1 ? 2 : byte < 128 ? 6 : usualIds);
    }

    std::string text() {
        static constexpr auto words = std::to_array<std::string_view>(
            {"", "a", "25.0.2", "java.lang.String", "java.lang.VirtualThread", "ParkedThreads",
             "ParkedThreads.rest", "rest", "depth", "this", "null", "7", "\"<b>\x1b[2J\xff\n"});
        std::string chosen(choices_.rarely() ? choices_.bytes(choices_.below(64))
                                             : choices_.oneOf(words));
        std::ranges::replace(chosen, '/', '|');
        return chosen;
    }

    flatbuffers::FlatBufferBuilder& builder_;
    Choices& choices_;
};

} // namespace

const std::vector<std::string>& tableNames() {
    static const std::vector<std::string> names = [] {
        std::vector<std::string> found;
        for (const auto& [name, type] : schemas().structs_.dict) {
            if (!type->fixed) {
                found.push_back(name.substr(wirePrefix.size()));
            }
        }
        return found;
    }();
    return names;
}

protocol::Message makeMessage(std::string_view table, Choices& choices) {
    const std::string name = std::string(wirePrefix).append(table);
    const flatbuffers::StructDef* type = schemas().structs_.Lookup(name);
    require(type != nullptr, "the protocol has " + name);
    flatbuffers::FlatBufferBuilder builder;
    builder.Finish(flatbuffers::Offset<void>(TableMaker(builder, choices).table(*type)));
    std::string body(reinterpret_cast<const char*>(builder.GetBufferPointer()), builder.GetSize());
    while (choices.rarely()) {
        const std::size_t at = choices.below(body.size());
        body[at] = choices.raw<char>();
    }
    if (choices.rarely()) {
        body.resize(choices.below(body.size()));
    }
    return messageOf(flatbuffers::HashFnv1a<std::uint32_t>(name.c_str()), body);
}

protocol::Message messageOf(std::uint32_t type, std::string_view body) {
    const auto copy = protocol::allocateBody(body.size());
    std::ranges::copy(body, copy.get());
    return {{static_cast<std::uint32_t>(body.size()), type}, copy};
}

} // namespace loomglass::fuzz
