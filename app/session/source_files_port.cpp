#include "app/session/source_files_port.h"

#include "app/target/java_command.h"
#include "app/target/local_process.h"
#include "models/ports/source_files.h"

#include <archive.h>
#include <archive_entry.h>
#include <boost/algorithm/string/split.hpp>

#include <array>
#include <filesystem>
#include <fstream>

namespace loomglass {
namespace {

using SourcePath = std::filesystem::path;

constexpr std::int64_t largestSourceFile = 8 << 20;

/// Such as `java/util/Map.java`. The names come from the target, so any that could lead out of a
/// folder, or to something that an editor would run, give nothing.
std::string relativeSourcePath(const std::string& className, const std::string& file) {
    constexpr auto languages =
        std::to_array<std::string_view>({".java", ".kt", ".scala", ".groovy", ".clj"});
    std::string package = className.substr(0, className.rfind('.') + 1);
    if ((package + file).find_first_of(std::string_view("/\0", 2)) != std::string::npos ||
        package.starts_with('.') ||
        std::ranges::count(languages, SourcePath(file).extension().string()) == 0) {
        return {};
    }
    std::ranges::replace(package, '.', '/');
    return package + file;
}

void refuseLargeSource(const std::string& name, std::int64_t size) {
    if (size > largestSourceFile) {
        throw std::runtime_error(name + " is larger than 8 MB, which is the limit for source.");
    }
}

std::optional<SourceFile> sourceInArchive(const SourcePath& path, const std::string& relative,
                                          const Work& work) {
    const std::unique_ptr<archive, int (*)(archive*)> zip(archive_read_new(), archive_read_free);
    archive_read_support_format_zip_seekable(zip.get());
    if (archive_read_open_filename(zip.get(), path.c_str(), 1 << 14) != ARCHIVE_OK) {
        return std::nullopt;
    }
    for (archive_entry* entry = nullptr;;) {
        // A name in another encoding gives a warning.
        if (const int status = archive_read_next_header(zip.get(), &entry);
            status != ARCHIVE_OK && status != ARCHIVE_WARN) {
            return std::nullopt;
        }
        work.advance(0);
        const char* rawName = archive_entry_pathname(entry);
        const std::string_view name = rawName != nullptr ? rawName : "";
        // The JDK's archive has a folder for each module, whose name no package's folder has.
        const std::string_view first = name.substr(0, name.find('/') + 1);
        if (name != relative &&
            (first.find('.') == std::string_view::npos || name.substr(first.size()) != relative)) {
            continue;
        }
        refuseLargeSource(relative, archive_entry_size(entry));
        std::string text(archive_entry_size(entry), '\0');
        if (archive_read_data(zip.get(), text.data(), text.size()) != std::ssize(text)) {
            throw std::runtime_error(path.string() + " is damaged.");
        }
        return SourceFile{path, true, std::move(text)};
    }
}

std::optional<SourceFile> sourceInFolder(const SourcePath& root, const std::string& relative) {
    std::error_code error;
    // A project may have a folder for each module.
    std::vector<SourcePath> modules{root};
    for (std::filesystem::directory_iterator each(root, error), end; !error && each != end;
         each.increment(error)) {
        modules.push_back(each->path());
    }
    std::sort(modules.begin() + 1, modules.end());
    for (const SourcePath& module : modules) {
        for (const char* layout : {"", "src/main/java", "src/main/kotlin", "src/test/java"}) {
            const SourcePath path = module / layout / relative;
            if (std::filesystem::is_regular_file(path, error)) {
                const auto size = static_cast<std::int64_t>(std::filesystem::file_size(path));
                refuseLargeSource(path, size);
                std::string text(size, '\0');
                if (!std::ifstream(path).read(text.data(), size)) {
                    throw std::runtime_error(path.string() + " cannot be read.");
                }
                return SourceFile{std::filesystem::canonical(path), false, std::move(text)};
            }
        }
    }
    return std::nullopt;
}

/// Where builds keep the sources of what a running JVM has on its class path.
std::vector<SourcePath> sourceRootsOfProcess(std::int64_t pid) {
    const auto process = LocalProcess::open(pid);
    const std::vector<std::string> words =
        process ? process->arguments() : std::vector<std::string>();
    if (words.empty()) {
        return {};
    }
    const JavaCommand command =
        JavaCommand::parse({words.begin() + 1, words.end()},
                           [&](const std::string& path) { return process->readFile(path); });
    std::error_code error;
    const SourcePath directory =
        std::filesystem::read_symlink("/proc/" + std::to_string(pid) + "/cwd", error);
    std::vector<SourcePath> roots{directory / command.main,
                                  (directory / command.main).parent_path()};
    std::vector<std::string> entries;
    for (std::size_t i = 1; i + command.arguments.size() < words.size(); ++i) {
        const std::string& option = words[i - 1];
        if (option == "-cp" || option == "-classpath" || option == "--class-path") {
            boost::split(entries, words[i], [](char c) { return c == ':'; });
        }
    }
    entries.push_back(command.main);
    for (const std::string& entry : entries) {
        const SourcePath path = (directory / entry).lexically_normal();
        if (path.extension() == ".jar") {
            roots.push_back(path.parent_path() / (path.stem().string() + "-sources.jar"));
        } else {
            roots.push_back(path);
        }
        for (const char* output : {"/target/", "/build/"}) {
            if (const auto at = path.string().rfind(output); at != std::string::npos) {
                roots.emplace_back(path.string().substr(0, at));
            }
        }
    }
    roots.push_back(directory);
    return roots;
}

class LocalSourceFiles : public SourceFilesPort {
public:
    std::optional<SourceFile> find(const TargetInfo& target, const std::string& className,
                                   const std::string& file, const std::vector<std::string>& roots,
                                   const Work& work) override {
        const std::string relative = relativeSourcePath(className, file);
        if (relative.empty()) {
            return std::nullopt;
        }
        std::vector<SourcePath> all(roots.begin(), roots.end());
        // A file may come from another machine, where pids and paths mean other things.
        if (target.source == SourceKind::Attached || target.source == SourceKind::Launched) {
            std::ranges::move(sourceRootsOfProcess(target.pid), std::back_inserter(all));
            const auto place = isJdk({className}) ? all.begin() + std::ssize(roots) : all.end();
            all.insert(place, SourcePath(target.javaHome) / "lib/src.zip");
        }
        for (const SourcePath& root : all) {
            work.advance(0);
            std::error_code error;
            if (auto found = std::filesystem::is_regular_file(root, error)
                                 ? sourceInArchive(root, relative, work)
                                 : sourceInFolder(root, relative)) {
                return found;
            }
        }
        return std::nullopt;
    }
};

} // namespace

std::unique_ptr<Port> makeSourceFilesPort() {
    return std::make_unique<LocalSourceFiles>();
}

} // namespace loomglass
