#pragma once

#include "agent/jvm/jvmti.h"

#include <unordered_map>

namespace loomglass::agent {

struct FieldFacts {
    std::string name;
    /// Differs from the name if a subclass hides the field.
    std::string label;
    std::string descriptor;
    jfieldID id = nullptr;
};

struct ClassFacts {
    jvm::WeakRef type;
    std::string descriptor;
    /// Its own name as Java writes it, then those of its superclasses.
    std::vector<std::string> lineage;
    /// Of an instance; the class's own come first.
    std::vector<FieldFacts> fields;

    const std::string& name() const { return lineage.front(); }
    bool isArray() const { return descriptor.front() == '['; }
    bool extends(std::string_view className) const;
};

/// Reads any object's fields. It runs no Java code, and loads and initialises no class.
class FieldReader {
public:
    FieldReader(jvm::Jni jni, jvm::Jvmti jvmti) : jni(jni), jvmti(jvmti) {}

    const ClassFacts& classOf(jobject object);
    /// Ends the life of what `classOf` has given.
    void forgetClasses() { classes_.clear(); }

    jvalue read(jobject object, const FieldFacts& field) const;
    jvalue element(jobject array, char kind, jsize index) const;
    /// 0 for null.
    jsize length(jobject array) const;

    /// A field of the JDK's, whatever a subclass calls its own. All fields of null are zero.
    /// Throws if this JDK has no such field.
    jvalue jdkField(jobject object, std::string_view name);
    jobject reference(jobject object, std::string_view name) { return jdkField(object, name).l; }

    const jvm::Jni jni;
    const jvm::Jvmti jvmti;

private:
    void addFields(ClassFacts& facts, jclass type) const;

    std::unordered_multimap<std::uint32_t, ClassFacts> classes_;
};

} // namespace loomglass::agent
