#include "agent/server/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/rotating_file_sink.h>

namespace loomglass::agent {
namespace {

struct LogFile {
    std::string path;
    spdlog::logger logger;
    std::atomic<bool> warned = false;
};

// Never destroyed: the agent's threads go on while the process runs its destructors.
std::atomic<LogFile*> logFile = nullptr;

void writeLog(spdlog::level::level_enum level, std::string_view message) noexcept {
    if (LogFile* file = logFile) {
        file->warned = file->warned || level >= spdlog::level::warn;
        file->logger.log(level, message);
    }
}

} // namespace

void openLog(const std::string& path) {
    constexpr std::size_t maxBytes = 1U << 20;
    auto sink = std::make_shared<spdlog::sinks::rotating_file_sink_mt>(path, maxBytes, 0);
    auto* file = new LogFile{path, spdlog::logger("agent", std::move(sink))};
    file->logger.flush_on(spdlog::level::info);
    // The default handler writes to standard error.
    file->logger.set_error_handler([](const std::string&) {});
    logFile = file;
}

void removeQuietLog() {
    if (const LogFile* file = logFile; file != nullptr && !file->warned) {
        std::remove(file->path.c_str());
    }
}

void logInfo(std::string_view message) noexcept {
    writeLog(spdlog::level::info, message);
}

void logWarning(std::string_view message) noexcept {
    writeLog(spdlog::level::warn, message);
}

} // namespace loomglass::agent
