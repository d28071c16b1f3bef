#include "app/cli/command.h"
#include "app/reports/json_writer.h"
#include "app/reports/terminal_text.h"
#include "models/analysis/column_tally.h"
#include "models/analysis/filter.h"

#include <boost/algorithm/string/split.hpp>
#include <fmt/core.h>

#include <ostream>

namespace loomglass::cli {
namespace {

/// A variable, opened as far as the user has asked.
struct OpenedVariable {
    Variable variable;
    std::vector<OpenedVariable> children;
    bool hasMore = false;
};

class LocalsCommand : public Command {
public:
    Usage usage() override {
        return {"locals",
                "Print the locals of every frame of a thread",
                {pidParameter(pid_),
                 threadParameter(thread_),
                 {"--expand", &levels_, "Open objects N levels deep", "N"},
                 {"--by", &by_,
                  "Count the threads of its group by a local or its field, as in 'order.tenant'",
                  "PATH"}}};
    }

    int run(Console& console) override {
        const SessionPtr session = console.attach(pid_);
        const SnapshotPtr snapshot = console.look(*session);
        const Thread& thread = findThread(*snapshot, thread_);
        port_ = session->port<LocalsPort>();
        work_ = console.work("Reading locals");
        const StackLocals stack = port_->read(thread.id, std::nullopt, work_);
        if (!by_.empty()) {
            printTally(console, tally(*snapshot, thread, stack));
        } else if (console.json()) {
            writeJson(console.out(), stack);
        } else {
            writeText(console.out(), stack);
        }
        if (opened_ > mostOpened) {
            console.warn("Only the first 10,000 objects were opened.");
        }
        return 0;
    }

private:
    static constexpr int mostOpened = 10'000;

    /// `path` holds the objects that are open around it, which ends cycles.
    OpenedVariable open(const Variable& variable, std::vector<ObjectHandle> path = {}) {
        constexpr std::int64_t deepest = 64;
        OpenedVariable opened{variable};
        if (!variable.expandable || std::ssize(path) >= std::min(levels_, deepest) ||
            std::ranges::count(path, variable.object) != 0 || ++opened_ > mostOpened) {
            return opened;
        }
        path.push_back(variable.object);
        VariablePage page;
        try {
            page = port_->children(variable, 0, work_);
        } catch (const Cancelled&) {
            throw;
        } catch (const std::runtime_error& error) {
            page.variables = {{.name = "…", .type = variable.type, .unavailable = error.what()}};
        }
        for (const Variable& child : page.variables) {
            if (!child.asFields) {
                opened.children.push_back(open(child, path));
            }
        }
        opened.hasMore = page.next != 0;
        return opened;
    }

    static void writeVariable(JsonWriter& json, const OpenedVariable& opened) {
        const Variable& variable = opened.variable;
        json.object([&] {
            json.field("name", variable.name);
            json.field("type", variable.type);
            variable.unavailable.empty() ? json.field("value", variable.value)
                                         : json.field("unavailable", variable.unavailable);
            if (!variable.summary.empty()) {
                json.field("summary", variable.summary);
            }
            if (!opened.children.empty()) {
                json.array("children", [&] {
                    for (const OpenedVariable& child : opened.children) {
                        writeVariable(json, child);
                    }
                });
                json.field("more", opened.hasMore);
            }
        });
    }

    void writeJson(std::ostream& out, const StackLocals& stack) {
        JsonWriter json(out);
        const auto list = [&](const char* name, const std::vector<Variable>& variables,
                              const std::string& note) {
            json.array(name, [&] {
                for (const Variable& variable : variables) {
                    writeVariable(json, open(variable));
                }
            });
            if (!note.empty()) {
                json.field("note", note);
            }
        };
        json.object([&] {
            json.array("frames", [&] {
                for (const FrameLocals& frame : stack.frames) {
                    json.object([&] {
                        json.field("frame", toString(frame.frame()));
                        list("locals", frame.variables, frame.note);
                    });
                }
            });
            list("context", stack.context, stack.note);
        });
    }

    static void writeVariable(std::ostream& out, const OpenedVariable& opened, int indent) {
        const Variable& variable = opened.variable;
        out << terminalText(fmt::format(
                   "{:{}}{} {} = {}{}{}", "", indent,
                   variable.type.substr(variable.type.rfind('.') + 1), variable.name,
                   variable.unavailable.empty() ? variable.value : "<" + variable.unavailable + ">",
                   variable.summary.empty() ? "" : " ", variable.summary))
            << '\n';
        for (const OpenedVariable& child : opened.children) {
            writeVariable(out, child, indent + 4);
        }
        if (opened.hasMore) {
            out << std::string(indent + 4, ' ') << "…\n";
        }
    }

    void writeText(std::ostream& out, const StackLocals& stack) {
        const auto list = [&](const std::string& title, const std::vector<Variable>& variables,
                              const std::string& note) {
            out << terminalText(title) << '\n';
            if (!note.empty()) {
                out << "    (" << terminalText(note) << ")\n";
            }
            for (const Variable& variable : variables) {
                writeVariable(out, open(variable), 4);
            }
        };
        if (!stack.note.empty()) {
            out << terminalText(stack.note) << "\n\n";
        }
        for (const FrameLocals& frame : stack.frames) {
            list(toString(frame.frame()), frame.variables, frame.note);
        }
        if (stack.frames.empty()) {
            out << "The thread has no Java frames.\n";
        }
        if (!stack.context.empty()) {
            list("Of the thread:", stack.context, "");
        }
    }

    ColumnTally tally(const Snapshot& snapshot, const Thread& thread, const StackLocals& stack) {
        std::vector<std::string> path;
        boost::split(path, by_, [](char c) { return c == '.'; });
        const auto declares = [&](const FrameLocals& frame) {
            return std::ranges::count(frame.variables, path.front(), &Variable::name) != 0;
        };
        // The JDK's frames have common names too, `this` above all.
        auto frame = std::ranges::find_if(stack.frames, [&](const FrameLocals& each) {
            return declares(each) && !isJdk(each.frame());
        });
        frame = frame != stack.frames.end() ? frame : std::ranges::find_if(stack.frames, declares);
        if (frame == stack.frames.end()) {
            throw std::runtime_error("No frame of this thread has a local " + path.front() + ".");
        }
        ColumnTally tally;
        port_->readColumn(threadsLike(snapshot, Filter().select(snapshot), thread),
                          {static_cast<int>(frame - stack.frames.begin()),
                           static_cast<int>(stack.frames.size()), frame->className, frame->method},
                          path, work_,
                          [&](ThreadId id, ColumnCell cell) { tally.add(id, std::move(cell)); });
        return tally;
    }

    static void printTally(Console& console, const ColumnTally& tally) {
        const auto rows = tally.rows();
        if (!console.json()) {
            for (const auto& [cell, threads] : rows) {
                console.out() << fmt::format(
                    "{:>9}  {}\n", threads.size(),
                    terminalText(cell.available ? cell.text : "<" + cell.text + ">"));
            }
            return;
        }
        JsonWriter json(console.out());
        json.object([&] {
            json.array("values", [&] {
                for (const ColumnTally::Row& row : rows) {
                    json.object([&] {
                        json.field(row.cell.available ? "value" : "unavailable", row.cell.text);
                        json.field("count", row.threads.size());
                    });
                }
            });
        });
    }

    std::int64_t pid_ = 0;
    std::string thread_;
    std::int64_t levels_ = 0;
    std::string by_;
    LocalsPort* port_ = nullptr;
    Work work_;
    int opened_ = 0;
};

} // namespace

CommandPtr makeLocalsCommand() {
    return std::make_unique<LocalsCommand>();
}

} // namespace loomglass::cli
