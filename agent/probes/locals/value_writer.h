#pragma once

#include "agent/probes/locals/collection_view.h"
#include "agent/probes/locals/object_table.h"
#include "agent/protocol/locals_generated.h"

namespace loomglass::agent {

using WireValue = std::unique_ptr<wire::locals::ValueT>;

/// Describes values for one client, from their fields alone.
class ValueWriter {
public:
    ValueWriter(FieldReader& fields, ObjectTable& objects) : fields_(fields), objects_(objects) {}

    /// Without a descriptor, it is a reference whose type is that of its object.
    WireValue describe(std::string name, std::string_view descriptor, jvalue value);
    WireValue describe(std::string name, jobject object) {
        return describe(std::move(name), "", {.l = object});
    }
    static WireValue unavailable(std::string name, std::string_view descriptor,
                                 std::string_view reason);
    /// Makes no handle. Takes the first character of a descriptor.
    std::string text(char kind, jvalue value, jsize longestString = longestText);

    /// One page of an object's fields or elements.
    wire::locals::ValuesT expand(jobject object, bool asFields, std::uint32_t first);

private:
    static constexpr jsize longestText = 4096;
    static constexpr jsize pageSize = 100;

    bool isPlain(jobject object);
    std::string stringText(jobject string, jsize first, jsize most) const;
    std::string summary(jobject object);
    wire::locals::ValuesT expandCollection(jobject object, const CollectionView& collection,
                                           std::uint32_t first);

    FieldReader& fields_;
    ObjectTable& objects_;
};

} // namespace loomglass::agent
