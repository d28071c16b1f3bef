#include "agent/server/agent.h"

#include <cstdio>

using loomglass::agent::Agent;
using loomglass::protocol::LoadResult;

extern "C" JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* options, void* /*reserved*/) {
    std::string problem;
    const LoadResult result = Agent::load(vm, options, false, problem);
    // A mistyped option stops the launch, as the JVM's own do. For anything else, the application
    // matters more than its observer. Without a log, this is the only place to say why.
    if (result != LoadResult::Ok && result != LoadResult::Failed) {
        std::fprintf(stderr, "Loomglass agent: %s\n", problem.c_str());
    }
    return result == LoadResult::BadOptions ? JNI_ERR : JNI_OK;
}

extern "C" JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM* vm, char* options, void* /*reserved*/) {
    std::string problem;
    return static_cast<jint>(Agent::load(vm, options, true, problem));
}
