#pragma once

#include "app/target/local_targets.h"
#include "tests/support/process.h"
#include "ui/pages/threads/outline_view.h"
#include "ui/window/main_window.h"

#include <QApplication>
#include <QMenu>
#include <QModelIndex>

namespace loomglass::test {

/// Sets up what must precede the application object: no display is needed, and the user's own
/// settings are left alone.
class WindowEnvironment {
public:
    WindowEnvironment();

private:
    ScratchDirectory settings_;
};

/// The real window, driven by clicks and keys. Whatever waits throws if it waits in vain.
class WindowDriver {
public:
    WindowDriver();
    ~WindowDriver();

    MainWindow& window() { return *window_; }
    Workspace& workspace();
    /// Closes the window and opens another, with the same settings.
    void restart();

    /// Runs the event loop.
    void await(const QString& what, const std::function<bool()>& condition);
    /// Waits for a visible label that contains `text`.
    void awaitText(const QString& text);
    bool shows(const QString& text) const;

    /// Waits for a visible widget with this accessible name or, if it is a button, caption.
    template <class Widget = QWidget>
    Widget& find(const QString& name) {
        return dynamic_cast<Widget&>(findWidget(name, [](const QWidget* widget) {
            return dynamic_cast<const Widget*>(widget) != nullptr;
        }));
    }
    /// Waits until it is enabled.
    void click(const QString& button);
    /// Replaces the text of a field.
    void type(const QString& field, const QString& text);
    /// To the widget that has the focus.
    void press(const QKeySequence& keys);
    /// By its text, without the `&`.
    void chooseMenuItem(const QString& text);

    void answerFileDialog(const std::string& path);

    /// Waits for a cell of `column` whose text matches, and gives the first.
    QModelIndex cell(const QString& table, int column, const QString& text,
                     Qt::MatchFlags how = Qt::MatchExactly, const QModelIndex& parent = {});
    void clickCell(const QString& table, const QModelIndex& cell);
    /// An item of the cell's context menu. It lasts until the next call.
    QAction& menuItem(const QString& table, const QModelIndex& cell, const QString& text);

    /// Goes to the Threads page.
    OutlineView& threadList();
    /// Waits until the Threads page shows the workspace's view, and has this many rows.
    void awaitRows(std::size_t count);
    /// Waits for a row among the first thousand whose text contains `text`.
    int rowWith(const QString& text);
    void clickRow(int row);
    void clickHeader(int column);

private:
    QWidget& findWidget(const QString& name, const std::function<bool(const QWidget*)>& fits);

    LocalTargets targets_;
    std::unique_ptr<MainWindow> window_;
    QMenu contextMenu_;
};

} // namespace loomglass::test
