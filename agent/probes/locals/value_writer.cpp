#include "agent/probes/locals/value_writer.h"

#include "agent/probes/locals/java_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace loomglass::agent {
namespace {

bool isBoxClass(const ClassFacts& facts) {
    constexpr auto boxes = std::to_array<std::string_view>(
        {"java.lang.Boolean", "java.lang.Byte", "java.lang.Character", "java.lang.Short",
         "java.lang.Integer", "java.lang.Long", "java.lang.Float", "java.lang.Double"});
    return std::ranges::find(boxes, facts.name()) != boxes.end() && !facts.fields.empty();
}

bool isStringClass(const ClassFacts& facts) {
    return facts.name() == "java.lang.String";
}

} // namespace

/// Its text says all that there is to say.
bool ValueWriter::isPlain(jobject object) {
    if (object == nullptr) {
        return true;
    }
    const ClassFacts& facts = fields_.classOf(object);
    return isStringClass(facts)
               ? fields_.jni->GetStringLength(static_cast<jstring>(object)) <= longestText
               : isBoxClass(facts);
}

std::string ValueWriter::stringText(jobject string, jsize first, jsize most) const {
    auto* characters = static_cast<jstring>(string);
    std::u16string units(std::min(fields_.jni->GetStringLength(characters) - first, most), u'\0');
    fields_.jni->GetStringRegion(characters, first, static_cast<jsize>(units.size()),
                                 reinterpret_cast<jchar*>(units.data()));
    return fields_.jni.checked(quotedText(units), "reading a string");
}

std::string ValueWriter::text(char kind, jvalue value, jsize longestString) {
    if (!isReference(kind)) {
        return primitiveText(kind, value);
    }
    jobject object = value.l;
    if (object == nullptr) {
        return "null";
    }
    const ClassFacts& facts = fields_.classOf(object);
    if (isStringClass(facts)) {
        const bool cut = fields_.jni->GetStringLength(static_cast<jstring>(object)) > longestString;
        return stringText(object, 0, longestString) + (cut ? "…" : "");
    }
    if (isBoxClass(facts)) {
        return primitiveText(facts.fields[0].descriptor[0], fields_.read(object, facts.fields[0]));
    }
    if (facts.extends("java.lang.Enum")) {
        if (jobject name = fields_.reference(object, "name")) {
            return fields_.jni.text(name);
        }
    }
    if (facts.name() == "java.lang.Class") {
        jvm::Allocated<char> signature(fields_.jvmti);
        fields_.jvmti.check(
            fields_.jvmti->GetClassSignature(static_cast<jclass>(object), signature.out(), nullptr),
            "GetClassSignature");
        return typeName(signature.get()) + ".class";
    }
    std::string name(withoutPackage(facts.name()));
    if (facts.isArray()) {
        name.insert(name.find('[') + 1, std::to_string(fields_.length(object)));
    }
    return fmt::format("{}@{:x}", name, fields_.jvmti.identityHash(object));
}

std::string ValueWriter::summary(jobject object) {
    constexpr std::size_t mostParts = 5;
    constexpr jsize longestPart = 40;
    const ClassFacts& facts = fields_.classOf(object);
    if (isStringClass(facts)) {
        return fmt::format("length {}", fields_.jni->GetStringLength(static_cast<jstring>(object)));
    }
    if (const auto collection = CollectionView::of(fields_, object)) {
        return fmt::format("size {}", collection->size());
    }
    if (facts.extends("java.lang.Enum") || facts.name() == "java.lang.Class") {
        return {};
    }
    const std::size_t count = facts.isArray() ? fields_.length(object) : facts.fields.size();
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < std::min(count, mostParts); ++i) {
        if (facts.isArray()) {
            const char kind = facts.descriptor[1];
            parts.push_back(text(kind, fields_.element(object, kind, i), longestPart));
        } else {
            const FieldFacts& field = facts.fields[i];
            parts.push_back(field.label + "=" +
                            text(field.descriptor[0], fields_.read(object, field), longestPart));
        }
    }
    return count == 0
               ? ""
               : fmt::format("{{{}{}}}", fmt::join(parts, ", "), count > mostParts ? ", …" : "");
}

WireValue ValueWriter::unavailable(std::string name, std::string_view descriptor,
                                   std::string_view reason) {
    auto described = std::make_unique<wire::locals::ValueT>();
    described->name = std::move(name);
    described->type = typeName(descriptor.empty() ? "Ljava/lang/Object;" : descriptor);
    described->unavailable = reason;
    return described;
}

WireValue ValueWriter::describe(std::string name, std::string_view descriptor, jvalue value) {
    const jvm::LocalFrame frame(fields_.jni);
    const char kind = descriptor.empty() ? 'L' : descriptor[0];
    jobject object = isReference(kind) ? value.l : nullptr;
    if (descriptor.empty() && object != nullptr) {
        descriptor = fields_.classOf(object).descriptor;
    }
    WireValue described = unavailable(std::move(name), descriptor, "");
    described->text = text(kind, value);
    described->object = objects_.handleOf(object);
    if (!isPlain(object)) {
        const ClassFacts& facts = fields_.classOf(object);
        described->summary = summary(object);
        described->expandable =
            !facts.fields.empty() || (facts.isArray() && fields_.length(object) > 0);
    }
    return described;
}

wire::locals::ValuesT ValueWriter::expand(jobject object, bool asFields, std::uint32_t first) {
    if (const auto collection = asFields ? std::nullopt : CollectionView::of(fields_, object)) {
        return expandCollection(object, *collection, first);
    }
    const ClassFacts& facts = fields_.classOf(object);
    // A long string comes in pieces.
    const std::int64_t count =
        isStringClass(facts)
            ? (fields_.jni->GetStringLength(static_cast<jstring>(object)) - 1) / longestText + 1
        : facts.isArray() ? fields_.length(object)
                          : std::ssize(facts.fields);
    const std::int64_t end = std::min<std::int64_t>(count, std::int64_t{first} + pageSize);
    wire::locals::ValuesT page;
    for (std::int64_t i = first; i < end; ++i) {
        if (isStringClass(facts)) {
            page.values.push_back(
                unavailable(fmt::format("[{}…]", i * longestText), facts.descriptor, ""));
            page.values.back()->text = stringText(object, i * longestText, longestText);
        } else if (facts.isArray()) {
            page.values.push_back(describe(fmt::format("[{}]", i), facts.descriptor.substr(1),
                                           fields_.element(object, facts.descriptor[1], i)));
        } else {
            const FieldFacts& field = facts.fields[i];
            page.values.push_back(
                describe(field.label, field.descriptor, fields_.read(object, field)));
        }
    }
    page.next = end < count ? end : 0;
    return page;
}

wire::locals::ValuesT ValueWriter::expandCollection(jobject object,
                                                    const CollectionView& collection,
                                                    std::uint32_t first) {
    wire::locals::ValuesT page;
    std::uint32_t index = first;
    for (const auto& [key, value] : collection.page(first, pageSize + 1)) {
        if (index == first + pageSize) {
            page.next = index;
            return page;
        }
        if (!collection.isMap()) {
            page.values.push_back(describe(fmt::format("[{}]", index), key));
        } else if (isPlain(key) || fields_.classOf(key).extends("java.lang.Enum")) {
            page.values.push_back(describe("[" + text('L', {.l = key}) + "]", value));
        } else {
            page.values.push_back(describe(fmt::format("[{}] key", index), key));
            page.values.push_back(describe(fmt::format("[{}] value", index), value));
        }
        ++index;
    }
    WireValue& raw = page.values.emplace_back(describe("[fields]", object));
    raw->as_fields = true;
    raw->summary.clear();
    return page;
}

} // namespace loomglass::agent
