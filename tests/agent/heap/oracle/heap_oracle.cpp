// A second opinion on the heap, which shares no code with the agent. Load it with the options
// "TASK,CLASS_SIGNATURE,FILE", and it writes to the file:
//
//   count    the instances of the class, as each of JVMTI's five ways finds them
//   lock     for each instance, whether some thread owns its monitor
//   iterate  nothing; it runs IterateThroughHeap with a callback that does nothing
//   follow   the same with FollowReferences

#include <jvmti.h>

#include <fstream>
#include <span>
#include <sstream>

namespace {

constexpr jlong wantedClass = 1;

/// A walk that follows references may meet an object twice, so each way leaves its own tag.
struct Tally {
    jlong mark = wantedClass;
    int count = 0;
};

void meet(jlong classTag, jlong* tag, void* data) {
    if (auto& tally = *static_cast<Tally*>(data); classTag == wantedClass && *tag != tally.mark) {
        *tag = tally.mark;
        ++tally.count;
    }
}

jvmtiIterationControl JNICALL meetAndGoOn(jlong classTag, jlong /*size*/, jlong* tag, void* data) {
    meet(classTag, tag, data);
    return JVMTI_ITERATION_CONTINUE;
}

jclass findClass(jvmtiEnv* jvmti, const std::string& wanted) {
    jint count = 0;
    jclass* classes = nullptr;
    jvmti->GetLoadedClasses(&count, &classes);
    for (jclass each : std::span(classes, count)) {
        char* signature = nullptr;
        if (jvmti->GetClassSignature(each, &signature, nullptr) == 0 && wanted == signature) {
            return each;
        }
    }
    return nullptr;
}

/// Gives the tag that the last way has left on the instances.
jlong countFiveWays(jvmtiEnv* jvmti, jclass type, std::ostream& out) {
    jvmti->SetTag(type, wantedClass);
    const jvmtiHeapCallbacks callbacks{
        .heap_iteration_callback =
            [](jlong classTag, jlong, jlong* tag, jint, void* data) {
                meet(classTag, tag, data);
                return 0;
            },
        .heap_reference_callback = [](jvmtiHeapReferenceKind, const jvmtiHeapReferenceInfo*,
                                      jlong classTag, jlong, jlong, jlong* tag, jlong*, jint,
                                      void* data) -> jint {
            meet(classTag, tag, data);
            return JVMTI_VISIT_OBJECTS;
        }};
    Tally tally;
    const auto report = [&](jvmtiError error) {
        out << (error == JVMTI_ERROR_NONE ? tally.count : -error) << ' ';
        tally = {tally.mark + 1};
    };
    ++tally.mark;
    report(jvmti->IterateThroughHeap(0, nullptr, &callbacks, &tally));
    report(jvmti->FollowReferences(0, nullptr, nullptr, &callbacks, &tally));
    report(jvmti->IterateOverHeap(JVMTI_HEAP_OBJECT_EITHER, meetAndGoOn, &tally));
    report(jvmti->IterateOverInstancesOfClass(type, JVMTI_HEAP_OBJECT_EITHER, meetAndGoOn, &tally));
    report(jvmti->IterateOverReachableObjects(
        [](jvmtiHeapRootKind, jlong classTag, jlong size, jlong* tag, void* data) {
            return meetAndGoOn(classTag, size, tag, data);
        },
        [](jvmtiHeapRootKind, jlong classTag, jlong size, jlong* tag, jlong, jint, jmethodID, jint,
           void* data) { return meetAndGoOn(classTag, size, tag, data); },
        [](jvmtiObjectReferenceKind, jlong classTag, jlong size, jlong* tag, jlong, jint,
           void* data) { return meetAndGoOn(classTag, size, tag, data); },
        &tally));
    return tally.mark - 1;
}

void reportLocks(jvmtiEnv* jvmti, jclass type, std::ostream& out) {
    std::ostringstream counts;
    const jlong tag = countFiveWays(jvmti, type, counts);
    jint count = 0;
    jobject* objects = nullptr;
    jvmti->GetObjectsWithTags(1, &tag, &count, &objects, nullptr);
    for (jobject object : std::span(objects, count)) {
        jvmtiMonitorUsage usage{};
        jvmti->GetObjectMonitorUsage(object, &usage);
        out << (usage.owner != nullptr ? "owned " : "free ");
    }
}

void walkInVain(jvmtiEnv* jvmti, bool follow) {
    const jvmtiHeapCallbacks callbacks{
        .heap_iteration_callback = [](jlong, jlong, jlong*, jint, void*) { return 0; },
        .heap_reference_callback = [](jvmtiHeapReferenceKind, const jvmtiHeapReferenceInfo*, jlong,
                                      jlong, jlong, jlong*, jlong*, jint,
                                      void*) -> jint { return JVMTI_VISIT_OBJECTS; }};
    follow ? jvmti->FollowReferences(0, nullptr, nullptr, &callbacks, nullptr)
           : jvmti->IterateThroughHeap(0, nullptr, &callbacks, nullptr);
}

} // namespace

extern "C" JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM* vm, char* options, void* /*reserved*/) {
    std::istringstream words(options);
    std::string task;
    std::string signature;
    std::string path;
    std::getline(std::getline(std::getline(words, task, ','), signature, ','), path);

    constexpr jint version21 = 0x30150000;
    const jvmtiCapabilities capabilities{.can_tag_objects = 1, .can_get_monitor_info = 1};
    jvmtiEnv* jvmti = nullptr;
    JNIEnv* jni = nullptr;
    if (vm->GetEnv(reinterpret_cast<void**>(&jvmti), version21) != JNI_OK ||
        vm->GetEnv(reinterpret_cast<void**>(&jni), JNI_VERSION_1_8) != JNI_OK ||
        jvmti->AddCapabilities(&capabilities) != JVMTI_ERROR_NONE || jni->PushLocalFrame(16) != 0) {
        return JNI_ERR;
    }
    std::ofstream out(path);
    if (task == "count") {
        countFiveWays(jvmti, findClass(jvmti, signature), out);
    } else if (task == "lock") {
        reportLocks(jvmti, findClass(jvmti, signature), out);
    } else {
        walkInVain(jvmti, task == "follow");
    }
    jni->PopLocalFrame(nullptr);
    jvmti->DisposeEnvironment();
    return JNI_OK;
}
