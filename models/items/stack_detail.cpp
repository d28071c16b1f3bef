#include "models/items/stack_detail.h"

#include "models/items/text.h"

#include <QStringList>

#include <ranges>

namespace loomglass {

QString stackDetail(const Symbols& symbols, StackId stackId) {
    const Stack stack = symbols.stack(stackId);
    const auto inApplication = [&](FrameId id) { return !isJdk(symbols.frame(id)); };
    const auto title = std::ranges::find_if(stack, inApplication);
    if (title == stack.end()) {
        // Innermost frames of the JDK are all alike, but the outer ones name the thread's job.
        const auto outermostFirst = std::views::reverse(stack);
        const auto job = std::ranges::find_if(outermostFirst, [&](FrameId id) {
            const std::string_view name = symbols.frame(id).className;
            return !name.ends_with(".Thread") && !name.ends_with(".VirtualThread");
        });
        return job == outermostFirst.end() ? QString() : "from " + shortName(symbols.frame(*job));
    }
    const auto named = [&](const char* relation, FrameId id) {
        return relation + shortName(symbols.frame(id));
    };
    // A helper's own class seldom tells one caller from another.
    const Frame& top = symbols.frame(*title);
    const auto caller = std::find_if(title, stack.end(), [&](FrameId id) {
        return inApplication(id) && symbols.frame(id).className != top.className;
    });
    return dotted({caller == stack.end() ? QString() : named("from ", *caller),
                   title == stack.begin() ? QString() : named("in ", title[-1]),
                   top.line < 0 ? QString() : "line " + QString::number(top.line)});
}

} // namespace loomglass
