#pragma once

#include "models/ports/heap.h"
#include "tests/support/paths.h"
#include "tests/support/target_jvm.h"

#include <fstream>

namespace loomglass::test {

/// Gives `HeapSubject.java` a command, and waits until it is done.
inline void obey(TargetJvm& jvm, const std::string& command) {
    jvm.send(command);
    jvm.waitFor("DONE");
}

/// What the test agent writes for a task: see `heap_oracle.cpp`.
inline std::string askOracle(const TargetJvm& jvm, const std::string& task,
                             const std::string& className = "") {
    const ScratchDirectory scratch;
    jvm.jcmd({"JVMTI.agent_load", buildDirectory() / "tests/libheap_oracle.so",
              '"' + task + ",L" + className + ";," + scratch / "answer" + '"'});
    std::string answer;
    std::getline(std::ifstream(scratch / "answer"), answer);
    return answer;
}

/// A session, for its heap port.
class HeapClient {
public:
    explicit HeapClient(const TargetJvm& jvm) : session(jvm.attach()) {}

    HeapPort* operator->() const { return session->port<HeapPort>(); }

    SessionPtr session;
};

} // namespace loomglass::test
