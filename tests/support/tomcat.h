#pragma once

#include "tests/support/target_jvm.h"

namespace loomglass::test {

/// Debian's embedded Tomcat on virtual threads, on loopback.
class Tomcat {
public:
    explicit Tomcat(int jdk, JvmOptions options = {});

    TargetJvm& jvm() { return jvm_; }

    /// Starts wrk with 64 connections. It stops by itself after that many seconds.
    Process load(int seconds) const;
    /// Starts wrk with one connection, for a request that takes long.
    Process request(const std::string& query) const;
    /// Waits for wrk, and gives its number of requests. Throws if any failed.
    static std::int64_t requestsOf(Process& wrk);

private:
    ScratchDirectory base_;
    TargetJvm jvm_;
    std::string url_;
};

} // namespace loomglass::test
