#include "agent/probes/locals/field_reader.h"

#include "agent/jvm/text.h"
#include "agent/probes/locals/java_text.h"

#include <classfile_constants.h>
#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace loomglass::agent {

bool ClassFacts::extends(std::string_view className) const {
    return std::ranges::find(lineage, className) != lineage.end();
}

const ClassFacts& FieldReader::classOf(jobject object) {
    const jvm::LocalFrame frame(jni);
    jclass type = jni->GetObjectClass(object);
    const std::uint32_t hash = jvmti.identityHash(type);
    for (auto [each, end] = classes_.equal_range(hash); each != end; ++each) {
        if (jni->IsSameObject(each->second.type.get(), type) == JNI_TRUE) {
            return each->second;
        }
    }
    jvm::Allocated<char> signature(jvmti);
    jvmti.check(jvmti->GetClassSignature(type, signature.out(), nullptr), "GetClassSignature");
    ClassFacts facts{{jni, type}, signature.get()};
    if (facts.isArray()) {
        facts.lineage = {typeName(facts.descriptor)};
    }
    for (; type != nullptr && !facts.isArray(); type = jni->GetSuperclass(type)) {
        facts.lineage.push_back(jvmti.className(type));
        addFields(facts, type);
    }
    return classes_.emplace(hash, std::move(facts))->second;
}

void FieldReader::addFields(ClassFacts& facts, jclass type) const {
    jvm::Allocated<jfieldID> ids(jvmti);
    const jvmtiError error = jvmti->GetClassFields(type, ids.outCount(), ids.out());
    // The JVM's archive has objects of classes that it has yet to link.
    if (error == JVMTI_ERROR_CLASS_NOT_PREPARED) {
        return;
    }
    jvmti.check(error, "GetClassFields");
    const std::size_t ofSubclasses = facts.fields.size();
    for (jfieldID id : ids.items()) {
        jint modifiers = 0;
        jvmti.check(jvmti->GetFieldModifiers(type, id, &modifiers), "GetFieldModifiers");
        if ((modifiers & JVM_ACC_STATIC) != 0) {
            continue;
        }
        jvm::Allocated<char> rawName(jvmti);
        jvm::Allocated<char> descriptor(jvmti);
        jvmti.check(jvmti->GetFieldName(type, id, rawName.out(), descriptor.out(), nullptr),
                    "GetFieldName");
        const std::string name = jvm::fromModifiedUtf8(rawName.get());
        const bool hidden = std::ranges::count(std::span(facts.fields).first(ofSubclasses), name,
                                               &FieldFacts::name) != 0;
        facts.fields.push_back(
            {name, hidden ? fmt::format("{}.{}", withoutPackage(facts.lineage.back()), name) : name,
             descriptor.get(), id});
    }
}

jvalue FieldReader::read(jobject object, const FieldFacts& field) const {
    switch (field.descriptor.front()) {
    case 'Z':
        return {.z = jni->GetBooleanField(object, field.id)};
    case 'B':
        return {.b = jni->GetByteField(object, field.id)};
    case 'C':
        return {.c = jni->GetCharField(object, field.id)};
    case 'S':
        return {.s = jni->GetShortField(object, field.id)};
    case 'I':
        return {.i = jni->GetIntField(object, field.id)};
    case 'J':
        return {.j = jni->GetLongField(object, field.id)};
    case 'F':
        return {.f = jni->GetFloatField(object, field.id)};
    case 'D':
        return {.d = jni->GetDoubleField(object, field.id)};
    default:
        return {.l = jni->GetObjectField(object, field.id)};
    }
}

jvalue FieldReader::element(jobject array, char kind, jsize index) const {
    jvalue value{};
    const auto copy = [&]<class Array, class T>(void (JNIEnv::*get)(Array, jsize, jsize, T*),
                                                T& target) {
        (jni.operator->()->*get)(static_cast<Array>(array), index, 1, &target);
    };
    switch (kind) {
    case 'Z':
        copy(&JNIEnv::GetBooleanArrayRegion, value.z);
        break;
    case 'B':
        copy(&JNIEnv::GetByteArrayRegion, value.b);
        break;
    case 'C':
        copy(&JNIEnv::GetCharArrayRegion, value.c);
        break;
    case 'S':
        copy(&JNIEnv::GetShortArrayRegion, value.s);
        break;
    case 'I':
        copy(&JNIEnv::GetIntArrayRegion, value.i);
        break;
    case 'J':
        copy(&JNIEnv::GetLongArrayRegion, value.j);
        break;
    case 'F':
        copy(&JNIEnv::GetFloatArrayRegion, value.f);
        break;
    case 'D':
        copy(&JNIEnv::GetDoubleArrayRegion, value.d);
        break;
    default:
        value.l = jni->GetObjectArrayElement(static_cast<jobjectArray>(array), index);
    }
    return jni.checked(value, "reading an array");
}

jsize FieldReader::length(jobject array) const {
    return array == nullptr ? 0 : jni->GetArrayLength(static_cast<jarray>(array));
}

jvalue FieldReader::jdkField(jobject object, std::string_view name) {
    if (object == nullptr) {
        return {.j = 0};
    }
    const ClassFacts& facts = classOf(object);
    for (const FieldFacts& field : facts.fields | std::views::reverse) {
        if (field.name == name) {
            return read(object, field);
        }
    }
    throw std::runtime_error(fmt::format("In this JDK, {} has no field {}.", facts.name(), name));
}

} // namespace loomglass::agent
