#include "agent/probes/heap/class_table.h"

#include "agent/jvm/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace loomglass::agent {
namespace {

constexpr std::array<std::string_view, 9> hubClasses{"java.lang.Class",
                                                     "java.lang.ClassLoader",
                                                     "java.lang.Module",
                                                     "java.lang.Thread",
                                                     "java.lang.ThreadGroup",
                                                     "java.security.ProtectionDomain",
                                                     "java.util.concurrent.AbstractExecutorService",
                                                     "java.util.concurrent.ForkJoinPool$WorkQueue",
                                                     "jdk.internal.vm.ThreadContainer"};

// A soft reference keeps its referent through a collection, so it counts as a holder.
constexpr std::array<std::string_view, 3> weakReferenceClasses{"java.lang.ref.WeakReference",
                                                               "java.lang.ref.PhantomReference",
                                                               "java.lang.ref.FinalReference"};

} // namespace

std::vector<LoadedClass> ClassTable::loaded(jvm::Jni jni) {
    jvm::Allocated<jclass> types(jvmti_);
    jvmti_.check(jvmti_->GetLoadedClasses(types.outCount(), types.out()), "GetLoadedClasses");
    std::vector<LoadedClass> classes;
    for (jclass type : types.items()) {
        classes.push_back({type, &of(jni, type)});
    }
    std::vector<bool> met(nextId_);
    for (const LoadedClass& each : classes) {
        met[each.info->id] = true;
    }
    std::erase_if(known_, [&](const auto& entry) { return !met[entry.first]; });
    return classes;
}

const ClassInfo& ClassTable::of(jvm::Jni jni, jclass type) {
    jlong tag = 0;
    jvmti_.check(jvmti_->GetTag(type, &tag), "GetTag");
    if (const ClassInfo* known = find(static_cast<ClassId>(tag))) {
        return *known;
    }
    ClassInfo info = describe(jni, type);
    const ClassId id = info.id = nextId_++;
    jvmti_.check(jvmti_->SetTag(type, id), "SetTag");
    return known_[id] = std::move(info);
}

const ClassInfo& ClassTable::ofObject(jvm::Jni jni, jobject object) {
    jclass type = jni->GetObjectClass(object);
    const ClassInfo& info = of(jni, type);
    jni->DeleteLocalRef(type);
    return info;
}

const ClassInfo* ClassTable::find(ClassId id) const {
    const auto known = known_.find(id);
    return known != known_.end() ? &known->second : nullptr;
}

ClassInfo ClassTable::describe(jvm::Jni jni, jclass type) {
    const jvm::LocalFrame frame(jni);
    jobject loader = nullptr;
    jvmti_.check(jvmti_->GetClassLoader(type, &loader), "GetClassLoader");
    jclass parent = jni->GetSuperclass(type);
    ClassInfo info = parent != nullptr ? of(jni, parent) : ClassInfo();
    info.name = jvmti_.className(type);
    info.loader = loaderName(jni, loader);
    info.isHub |= std::ranges::count(hubClasses, info.name) != 0;
    info.isWeakReference |= std::ranges::count(weakReferenceClasses, info.name) != 0;
    info.sizeVaries = info.name.starts_with("[L") || info.name.starts_with("[[") ||
                      info.name == "jdk.internal.vm.StackChunk";
    return info;
}

std::string ClassTable::loaderName(jvm::Jni jni, jobject loader) const {
    if (loader == nullptr) {
        return "bootstrap";
    }
    jfieldID field =
        jni.field(jni.coreClass("java/lang/ClassLoader"), "name", "Ljava/lang/String;");
    const std::string name = jni.text(jni->GetObjectField(loader, field), 200);
    const std::string type = jvmti_.className(jni->GetObjectClass(loader));
    return type.starts_with("jdk.internal.loader.ClassLoaders$")
               ? name
               : fmt::format("{}@{:x}", name.empty() ? type : name, jvmti_.identityHash(loader));
}

void ClassTable::addInterfaces(jvm::Jni jni, jclass type, std::vector<jclass>& interfaces) const {
    jvm::Allocated<jclass> direct(jvmti_);
    jvmti_->GetImplementedInterfaces(type, direct.outCount(), direct.out());
    for (jclass each : direct.items()) {
        if (std::ranges::none_of(interfaces,
                                 [&](jclass other) { return jni->IsSameObject(each, other); })) {
            interfaces.push_back(each);
            addInterfaces(jni, each, interfaces);
        }
    }
}

std::vector<std::string> ClassTable::fieldNames(jvm::Jni jni, jclass type) const {
    // A walk counts the fields of all interfaces first, then those of each class from the top.
    const jvm::LocalFrame frame(jni);
    std::vector<jclass> owners;
    std::vector<jclass> lineage;
    for (jclass each = type; each != nullptr; each = jni->GetSuperclass(each)) {
        addInterfaces(jni, each, owners);
        lineage.push_back(each);
    }
    owners.insert(owners.end(), lineage.rbegin(), lineage.rend());

    std::vector<std::string> names;
    for (jclass owner : owners) {
        // A class that is not prepared gives none, and no walk reports one of it.
        jvm::Allocated<jfieldID> fields(jvmti_);
        jvmti_->GetClassFields(owner, fields.outCount(), fields.out());
        for (jfieldID field : fields.items()) {
            jvm::Allocated<char> name(jvmti_);
            jvmti_.check(jvmti_->GetFieldName(owner, field, name.out(), nullptr, nullptr),
                         "GetFieldName");
            names.push_back(jvm::fromModifiedUtf8(name.get()));
        }
    }
    return names;
}

jint ClassTable::referentIndex(jvm::Jni jni, const LoadedClass& loaded) const {
    if (!loaded.info->isWeakReference) {
        return -1;
    }
    const std::vector<std::string> names = fieldNames(jni, loaded.type);
    const auto referent = std::ranges::find(names, "referent");
    return referent != names.end() ? static_cast<jint>(referent - names.begin()) : -1;
}

} // namespace loomglass::agent
