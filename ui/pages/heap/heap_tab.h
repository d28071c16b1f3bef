#pragma once

#include "models/items/heap_desk.h"
#include "models/items/table_model.h"
#include "ui/pages/page.h"
#include "ui/widgets/table.h"

namespace loomglass {

QString bytesText(std::int64_t bytes);
/// "14:03:27 · paused the JVM for 12 ms"
QString pauseText(const HeapPause& pause);

/// `figure` is a member of `Row`, or a function of one.
template <class Row, class Figure>
TableColumn<Row> figureColumn(const QString& title, Figure figure,
                              QString (*format)(std::int64_t) = countText,
                              const QString& explanation = {}) {
    return {.title = title,
            .text = [=](const Row& row) { return format(std::invoke(figure, row)); },
            .number = [=](const Row& row) { return static_cast<double>(std::invoke(figure, row)); },
            .explanation = explanation};
}

/// One of a row of buttons of which one is down.
QPushButton* tabButton(const QString& text, const QString& purpose, std::function<void()> onClick);

/// A sentence on the pause for tagging what so many threads reach, or with 0 one object.
QString reachCostText(std::uint32_t threads);
/// Asks the user what to call a new tag set, and then has `add` make it. `cost` is a sentence.
void askForTagSet(QWidget* parent, HeapDesk& desk, const QString& wish, const QString& cost,
                  std::function<TagSet(HeapPort&, const std::string&, const Work&)> add);

/// One of the Heap page's tabs.
class HeapTab : public Page {
public:
    explicit HeapTab(Workspace& workspace) : Page(workspace), desk_(HeapDesk::of(workspace)) {}

protected:
    /// Lists of threads show only their first rows.
    static constexpr std::size_t mostRows = 2000;

    HeapDesk& desk() const { return desk_; }

    /// A button that asks something of the JVM. It is hidden without one, and off while the desk
    /// is busy or `caption` gives none.
    QPushButton* deskButton(const QString& name, std::function<QString()> caption,
                            std::function<void()> onClick, const char* look = "");
    /// Call it when a caption may have changed for a reason that the desk does not know.
    void updateButtons() const;

    /// A pick of a row selects its first thread; activating it, or its menu, lists them all.
    void addShowThreads(Table* table,
                        const std::function<std::vector<ThreadId>(int row)>& threadsOf,
                        const QString& label);

private:
    HeapDesk& desk_;
    std::vector<std::function<void()>> updates_;
};

} // namespace loomglass
