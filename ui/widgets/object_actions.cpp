#include "ui/widgets/object_actions.h"

#include "ui/pages/heap/heap_tab.h"

namespace loomglass {
namespace {

template <bool deep>
void tagVariable(Workspace& workspace, QWidget* parent, const Variable& variable) {
    askForTagSet(
        parent, HeapDesk::of(workspace), oneLine(variable.name),
        deep ? reachCostText(0) : "This does not pause the JVM.",
        [object = variable.object](HeapPort& heap, const std::string& name, const Work& work) {
            return heap.tagObject(name, object, deep, work);
        });
}

} // namespace

std::vector<ObjectAction> objectActions() {
    return {{"Tag this object…", tagVariable<false>},
            {"Tag all that it reaches…", tagVariable<true>}};
}

} // namespace loomglass
