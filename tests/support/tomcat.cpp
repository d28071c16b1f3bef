#include "tests/support/tomcat.h"

namespace loomglass::test {
namespace {

JvmOptions servingFrom(const ScratchDirectory& base, JvmOptions options) {
    options.arguments = {base.path()};
    options.ready = "";
    return options;
}

} // namespace

Tomcat::Tomcat(int jdk, JvmOptions options)
    : jvm_(jdk, "TomcatServer", servingFrom(base_, std::move(options))),
      url_("http://127.0.0.1:" + jvm_.waitFor("READY ") + "/?") {}

Process Tomcat::load(int seconds) const {
    return Process({"wrk", "--threads=1", "--connections=64", "--timeout=60s",
                    "--duration=" + std::to_string(seconds), url_ + "order=42"},
                   {.timeout = patience + std::chrono::seconds(seconds)});
}

Process Tomcat::request(const std::string& query) const {
    return Process({"wrk", "--threads=1", "--connections=1", "--duration=1h", url_ + query});
}

std::int64_t Tomcat::requestsOf(Process& wrk) {
    const std::string report = wrk.finish().out;
    const std::size_t total = report.find(" requests in ");
    if (total == std::string::npos || report.find("Socket errors") != std::string::npos ||
        report.find("Non-2xx") != std::string::npos) {
        throw std::runtime_error("Requests failed:\n" + report);
    }
    return std::stoll(report.substr(report.rfind(' ', total - 1)));
}

} // namespace loomglass::test
