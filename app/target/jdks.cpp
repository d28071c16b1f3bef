#include "app/target/jdks.h"

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <sstream>

namespace loomglass {
namespace {

namespace fs = std::filesystem;

std::string ownVariable(const char* name, const std::string& fallback = {}) {
    const char* value = std::getenv(name);
    return value && *value != 0 ? value : fallback;
}

std::optional<Jdk> jdkInDirectory(const fs::path& directory) {
    std::error_code error;
    const fs::path java = fs::canonical(directory / "bin/java", error);
    if (error) {
        return std::nullopt;
    }
    const fs::path home = java.parent_path().parent_path();
    std::ostringstream release;
    release << std::ifstream(home / "release").rdbuf();
    const std::string version = versionInRelease(release.str());
    return version.empty() ? std::nullopt : std::optional(Jdk{home, version});
}

} // namespace

std::string versionInRelease(std::string_view release) {
    constexpr std::string_view key = "JAVA_VERSION=\"";
    const auto at = release.find(key);
    if (at == std::string_view::npos) {
        return {};
    }
    release.remove_prefix(at + key.size());
    return std::string(release.substr(0, release.find_first_of("\"\n")));
}

bool isTooOld(const std::string& version) {
    return !version.empty() && std::atoi(version.c_str()) < oldestJdk;
}

std::optional<Jdk> jdkOfProgram(const fs::path& java) {
    std::istringstream directories(java.has_parent_path() ? "." : ownVariable("PATH"));
    for (std::string directory; std::getline(directories, directory, ':');) {
        std::error_code error;
        const fs::path program = fs::canonical(directory / java, error);
        if (!error && ::access(program.c_str(), X_OK) == 0) {
            return jdkInDirectory(program.parent_path().parent_path());
        }
    }
    return std::nullopt;
}

std::vector<Jdk> findJdks() {
    std::vector<Jdk> jdks;
    const auto add = [&](const std::optional<Jdk>& jdk) {
        if (jdk && !isTooOld(jdk->version) &&
            std::ranges::count(jdks, jdk->home, &Jdk::home) == 0) {
            jdks.push_back(*jdk);
        }
    };
    if (const std::string home = ownVariable("JAVA_HOME"); !home.empty()) {
        add(jdkInDirectory(home));
    }
    add(jdkOfProgram("java"));

    const fs::path home = ownVariable("HOME", "/");
    const fs::path cache = ownVariable("XDG_CACHE_HOME", home / ".cache");
    for (const fs::path& shelf :
         {fs::path("/usr/lib/jvm"), fs::path("/usr/java"), fs::path("/opt/java"), home / ".jdks",
          home / ".sdkman/candidates/java", home / ".gradle/jdks", cache / "loomglass"}) {
        std::error_code error;
        for (const auto& entry : fs::directory_iterator(shelf, error)) {
            add(jdkInDirectory(entry.path()));
        }
    }
    std::ranges::sort(jdks, [](const Jdk& a, const Jdk& b) {
        return ::strverscmp(a.version.c_str(), b.version.c_str()) > 0;
    });
    return jdks;
}

} // namespace loomglass
