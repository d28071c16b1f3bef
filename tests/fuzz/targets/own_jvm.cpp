#include "tests/fuzz/own_jvm.h"

#include "agent/server/agent.h"
#include "tests/fuzz/target.h"
#include "tests/support/paths.h"

#include <dlfcn.h>

/// `-agentlib:fuzzed` finds this in the program itself.
// NOLINTNEXTLINE(readability-identifier-naming): JVMTI sets the name.
extern "C" JNIEXPORT jint JNICALL Agent_OnLoad_fuzzed(JavaVM* vm, char* options, void*) {
    std::string problem;
    return static_cast<jint>(loomglass::agent::Agent::load(vm, options, false, problem));
}

namespace loomglass::fuzz {
namespace {

OwnJvm startOwnJvm() {
    const char* chosen = std::getenv("LOOMGLASS_FUZZ_JDK");
    const auto home = test::jdkHome(chosen != nullptr ? std::stoi(chosen) : 25);
    void* library = dlopen((home / "lib/server/libjvm.so").c_str(), RTLD_NOW | RTLD_GLOBAL);
    require(library != nullptr, "the JDK has a libjvm.so");
    const auto create =
        reinterpret_cast<decltype(&JNI_CreateJavaVM)>(dlsym(library, "JNI_CreateJavaVM"));

    std::vector<std::string> flags{"-Djava.class.path=" + test::targetsClasspath(),
                                   "-agentlib:fuzzed=full",
                                   "-Xmx128m",
                                   "-Xrs",
                                   "-XX:+UseSerialGC",
                                   "-XX:-UsePerfData"};
    std::vector<JavaVMOption> options(flags.size());
    std::ranges::transform(flags, options.begin(),
                           [](std::string& flag) { return JavaVMOption{flag.data()}; });
    JavaVMInitArgs arguments{JNI_VERSION_21, static_cast<jint>(options.size()), options.data()};
    JavaVM* vm = nullptr;
    JNIEnv* env = nullptr;
    require(create(&vm, reinterpret_cast<void**>(&env), &arguments) == JNI_OK, "the JVM starts");

    // The agent tidies up as the JVM ends. Its threads live on, so statics must not be destroyed.
    on_exit(
        [](int status, void* own) {
            if (status == 0) {
                static_cast<JavaVM*>(own)->DestroyJavaVM();
            }
            std::_Exit(status);
        },
        vm);

    const jvm::Jni jni(env);
    jclass type = jni.coreClass("ParkedThreads");
    jmethodID start =
        jni.checked(jni->GetStaticMethodID(type, "start", "()[Ljava/lang/Thread;"), "start");
    return {
        vm, jni,
        static_cast<jobjectArray>(jni.checked(jni->CallStaticObjectMethod(type, start), "start"))};
}

} // namespace

const OwnJvm& OwnJvm::get() {
    static const OwnJvm own = startOwnJvm();
    return own;
}

} // namespace loomglass::fuzz
