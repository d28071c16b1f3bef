#pragma once

#include "agent/jvm/jvmti.h"

#include <map>

namespace loomglass::agent {

/// Lasts for the JVM's life. 0 is no class.
using ClassId = std::uint32_t;

struct ClassInfo {
    ClassId id = 0;
    std::string name;
    std::string loader;
    /// Through its instances, most of the heap can be reached: threads, executors, loaders.
    bool isHub = false;
    /// Its instances do not keep their referent alive.
    bool isWeakReference = false;
    /// Its instances differ in size, and are no primitive arrays.
    bool sizeVaries = false;
};

struct LoadedClass {
    /// A local reference.
    jclass type = nullptr;
    const ClassInfo* info = nullptr;
};

/// Gives classes an identity, since their names do not. It keeps no class alive.
class ClassTable {
public:
    /// In this environment a class's tag is its id, and nothing else is tagged.
    explicit ClassTable(jvm::Jvmti jvmti) : jvmti_(jvmti) {}

    jvm::Jvmti jvmti() const { return jvmti_; }
    /// Every id is below this.
    ClassId idLimit() const { return nextId_; }

    /// Forgets the classes that have been unloaded.
    std::vector<LoadedClass> loaded(jvm::Jni jni);
    const ClassInfo& of(jvm::Jni jni, jclass type);
    const ClassInfo& ofObject(jvm::Jni jni, jobject object);
    /// Null if it has been unloaded.
    const ClassInfo* find(ClassId id) const;

    /// The names of a class's fields, by the index that a heap walk gives for them.
    std::vector<std::string> fieldNames(jvm::Jni jni, jclass type) const;
    /// The index of the field that a walk must not follow; -1 if there is none.
    jint referentIndex(jvm::Jni jni, const LoadedClass& loaded) const;

private:
    ClassInfo describe(jvm::Jni jni, jclass type);
    std::string loaderName(jvm::Jni jni, jobject loader) const;
    void addInterfaces(jvm::Jni jni, jclass type, std::vector<jclass>& interfaces) const;

    jvm::Jvmti jvmti_;
    std::map<ClassId, ClassInfo> known_;
    ClassId nextId_ = 1;
};

/// The classes of that name, or the one with that id unless it is 0. `byte[]` may stand for `[B`.
/// Throws if there is none, with the names that come nearest.
std::vector<LoadedClass> classesNamed(std::span<const LoadedClass> loaded, std::string_view name,
                                      ClassId id = 0);

} // namespace loomglass::agent
