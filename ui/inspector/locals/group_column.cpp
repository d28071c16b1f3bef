#include "ui/inspector/locals/group_column.h"

#include "ui/widgets/table.h"

#include <QHeaderView>

#include <mutex>

namespace loomglass {

/// Shared with the job, which publishes what it has so far.
struct GroupColumn::Reading {
    void publish(const ColumnTally& tally, std::size_t count) {
        constexpr std::size_t mostRows = 200;
        std::vector<ColumnTally::Row> all = tally.rows();
        const std::scoped_lock lock(mutex);
        distinct = all.size();
        all.resize(std::min(all.size(), mostRows));
        rows = std::move(all);
        done = count;
    }

    mutable std::mutex mutex;
    std::vector<ColumnTally::Row> rows;
    std::size_t distinct = 0;
    std::size_t done = 0;
    /// Only the job touches this until it has ended.
    std::unordered_map<ThreadId, ColumnCell> cells;
};

GroupColumn::GroupColumn(Workspace& workspace) : workspace_(workspace) {
    using Row = ColumnTally::Row;
    const auto count = [](const Row& row) { return static_cast<double>(row.threads.size()); };
    rows_ = new TableModel<Row>(
        {{.title = "Value",
          .text = [](const Row& row) { return oneLine(row.cell.text); },
          .dim = [](const Row& row) { return !row.cell.available; },
          .code = true},
         {.title = "Threads",
          .text = [](const Row& row) { return countText(std::ssize(row.threads)); },
          .number = count,
          .share = [this, count](const Row& row) { return count(row) / total_; }}},
        this);
    auto* table = new Table("Counts by value", rows_);
    table->fitRows(8);
    connect(table, &Table::activated, this, [this](const QModelIndex& index) {
        const Row& row = rows_->at(index.row());
        workspace_.showThreads(name_ + " = " + oneLine(row.cell.text).left(40), row.threads);
    });
    auto* heading = hbox({title_, pushButton("Close", [this] { dismiss(); }, "link")});
    heading->setStretch(0, 1);
    setLayout(vbox({framed(heading), table, note_}, space::xs));
    hide();

    workspace.track(job_, "Reading a local across the group");
    connect(&job_, &Job::progressed, this, [this] { showRows(*reading_); });
    connect(&job_, &Job::finished, this, [this] { showRows(*reading_); });
}

void GroupColumn::read(const FramePlace& place, const std::vector<std::string>& path) {
    QStringList names;
    std::ranges::transform(path, std::back_inserter(names), oneLine);
    name_ = names.join(u'.');
    title_->setText("The group by " + name_);
    workspace_.setBadges("local", {});
    reading_ = std::make_shared<Reading>();
    job_.run(
        [session = workspace_.session(), view = workspace_.view(), place, path, reading = reading_,
         member = workspace_.subject().thread](const Work& work) {
            ColumnTally tally;
            std::size_t due = 0;
            session->port<LocalsPort>()->readColumn(
                threadsLike(*view->snapshot, view->threads, member), place, path, work,
                [&](ThreadId thread, ColumnCell cell) {
                    reading->cells.emplace(thread, cell);
                    tally.add(thread, std::move(cell));
                    // Growing gaps keep the total work linear.
                    if (const std::size_t count = reading->cells.size(); count > due) {
                        reading->publish(tally, count);
                        due = count + count / 8 + 200;
                    }
                });
            reading->publish(tally, reading->cells.size());
            return reading;
        },
        [this](const auto& result) { showCells({result, result->get()}); });
    showRows(*reading_);
    show();
}

void GroupColumn::showRows(const Reading& reading) {
    const std::scoped_lock lock(reading.mutex);
    total_ = std::max<std::size_t>(reading.done, 1);
    rows_->setRows(reading.rows);
    note_->setText(countText(reading.distinct, "value") + " in " +
                   countText(reading.done, "thread") + (job_.busy() ? " so far" : "") +
                   (reading.distinct > reading.rows.size() ? "; these are the most common" : "") +
                   ". Open a row to see its threads.");
}

void GroupColumn::showCells(const std::shared_ptr<const Reading>& reading) {
    const auto badge = [reading, name = name_](const Thread& thread) -> std::optional<Badge> {
        constexpr int longest = 28;
        const auto found = reading->cells.find(thread.id);
        if (found == reading->cells.end()) {
            return std::nullopt;
        }
        const QString text = oneLine(found->second.text);
        return Badge{text.size() > longest ? text.left(longest) + u'…' : text, name + ": " + text,
                     found->second.available ? Tone::Accent : Tone::Neutral};
    };
    workspace_.setBadges("local", {badge});
}

void GroupColumn::dismiss() {
    job_.cancel();
    workspace_.setBadges("local", {});
    hide();
}

} // namespace loomglass
