#include "ui/widgets/stack_view.h"

#include "ui/widgets/basics.h"
#include "ui/widgets/painting.h"

#include <QMenu>
#include <QMetaMethod>
#include <QPainter>
#include <QStyledItemDelegate>

namespace loomglass {
namespace {

class FrameDelegate : public QStyledItemDelegate {
public:
    explicit FrameDelegate(TableModel<StackRow>* model)
        : QStyledItemDelegate(model), model_(model) {}

    QSize sizeHint(const QStyleOptionViewItem& /*option*/,
                   const QModelIndex& /*index*/) const override {
        return {100, 24};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        const StackRow& row = model_->at(index.row());
        const Colors& colors = theme().colors();
        const QRect gutter(option.rect.topLeft(), QSize(16, option.rect.height()));
        QRect area = option.rect.adjusted(20, 0, -space::xs, 0);
        painter->save();
        if (row.run > 0) {
            paintIcon(*painter, gutter, row.open ? Icon::Opened : Icon::Closed, colors.dimText);
            paintText(*painter, area, countText(row.run, "JDK frame"), TextStyle::Small,
                      colors.dimText);
        } else if (row.open) {
            painter->fillRect(gutter.adjusted(7, 0, -8, 0), colors.border);
        }
        if (row.run == 0 || !row.open) {
            paintText(*painter, area, row.name, TextStyle::Code,
                      row.jdk ? colors.dimText : colors.text);
        }
        if (row.run == 0) {
            // The file mostly repeats the class, so the line is what must survive.
            const bool fits =
                QFontMetrics(theme().font(TextStyle::Small)).horizontalAdvance(row.place) <
                area.width();
            paintText(*painter, area, fits ? row.place : row.place.mid(row.place.lastIndexOf(u':')),
                      TextStyle::Small, colors.dimText, Qt::AlignRight);
        }
        painter->restore();
    }

private:
    const TableModel<StackRow>* model_;
};

} // namespace

StackView::StackView()
    : StackView(
          new TableModel<StackRow>({{"Frame", [](const StackRow& row) { return row.text; }}})) {}

StackView::StackView(TableModel<StackRow>* model) : Table("Stack", model), model_(model) {
    model->setParent(this);
    setItemDelegate(new FrameDelegate(model));
    setHeaderHidden(true);
    fitRows(40);
    connect(this, &Table::picked, this, [this](const QModelIndex& index) {
        if (const StackRow& row = model_->at(index.row()); row.run == 0) {
            selected_ = row.depth;
            emit frameSelected(row.depth);
        }
    });
    connect(this, &Table::clicked, this, &StackView::toggle);
    connect(this, &Table::activated, this, &StackView::toggle);
    connect(this, &Table::menuOpening, this, &StackView::extendMenu);
}

void StackView::setStack(const Symbols& symbols, StackId stack) {
    if (std::exchange(stack_, stack) == stack) {
        return;
    }
    frames_.clear();
    for (const FrameId id : symbols.stack(stack)) {
        const Frame& frame = symbols.frame(id);
        frames_.push_back({static_cast<std::uint32_t>(frames_.size()), 0, false, isJdk(frame),
                           shortName(frame), placeOf(frame), toQString(toString(frame))});
    }
    opened_.clear();
    selected_.reset();
    selectionModel()->clear();
    layOutRows();
}

void StackView::selectFrame(std::optional<std::uint32_t> depth) {
    if (std::exchange(selected_, depth) == depth) {
        return;
    }
    selectionModel()->clear();
    if (!depth || *depth >= frames_.size()) {
        return;
    }
    std::uint32_t first = *depth;
    while (first > 0 && frames_[first].jdk && frames_[first - 1].jdk) {
        --first;
    }
    opened_.insert(first);
    layOutRows();
    for (int row = 0; row < model_->rowCount(); ++row) {
        if (model_->at(row).run == 0 && model_->at(row).depth == depth) {
            setCurrentIndex(model_->index(row, 0));
        }
    }
}

void StackView::setFolding(bool folding) {
    folding_ = folding;
    layOutRows();
    selectFrame(std::exchange(selected_, std::nullopt));
}

void StackView::layOutRows() {
    std::vector<StackRow> rows;
    for (auto first = frames_.begin(); first != frames_.end();) {
        const auto end = std::ranges::find(first, frames_.end(), false, &StackRow::jdk);
        const auto run = static_cast<std::uint32_t>(end - first);
        if (!folding_ || run < 2 || run == frames_.size()) {
            rows.insert(rows.end(), first, first + std::max(run, 1U));
            first += std::max(run, 1U);
            continue;
        }
        // A run is named after its outermost frame, which is what the application called.
        StackRow heading{first->depth, run, opened_.contains(first->depth), true, (end - 1)->name};
        QStringList lines;
        std::for_each(first, end, [&](const StackRow& frame) { lines << frame.text; });
        heading.text = lines.join(u'\n');
        rows.push_back(heading);
        for (auto frame = first; heading.open && frame != end; ++frame) {
            rows.emplace_back(*frame).open = true;
        }
        first = end;
    }
    model_->setRows(std::move(rows));
}

void StackView::toggle(const QModelIndex& index) {
    if (const StackRow& row = model_->at(index.row()); row.run > 0) {
        if (opened_.erase(row.depth) == 0) {
            opened_.insert(row.depth);
        }
        layOutRows();
    }
}

QString StackView::rowText(const QModelIndex& index) const {
    const StackRow& row = model_->at(index.row());
    return row.run > 0 && row.open ? QString() : row.text;
}

void StackView::extendMenu(QMenu* menu, const QModelIndex& index) {
    if (index.isValid() &&
        isSignalConnected(QMetaMethod::fromSignal(&StackView::filterRequested))) {
        const QString term = "frame:" + model_->at(index.row()).name;
        menu->addAction("Show threads with this frame",
                        [this, term] { emit filterRequested(term); });
        menu->addAction("Hide threads with this frame",
                        [this, term] { emit filterRequested(u'-' + term); });
    }
    menu->addSeparator();
    QAction* fold = menu->addAction("Fold JDK frames", [this] { setFolding(!folding_); });
    fold->setCheckable(true);
    fold->setChecked(folding_);
}

} // namespace loomglass
