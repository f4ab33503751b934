// A graph panel beside a game that is played by hand.
#pragma once

#include "played_game.h"

#include "gui/panels/graph/graph_view.h"
#include "support/sandbox.h"

#include <QAction>
#include <QTest>

namespace testing {

struct Bench {
    PlayedGame game;
    inspector::ViewModel model;
    inspector::GraphView view{model};
    inspector::GraphCanvas* canvas = &view;
    inspector::GraphArranger& arranger = canvas->arranger();

    void settle() const {
        QVERIFY(QTest::qWaitFor([&] { return view.isSettled(); }, kPatienceMs));
    }
    void show() {
        model.setHistory(game.snapshot());
        present(view, 800, 700);
        view.setFocus();
        settle();
    }
    void showMenus() {
        playMenus(game);
        show();
    }
    void update() {
        model.extendHistory(game.snapshot());
        settle();
    }

    Index node(const std::string& name) const { return arranger.scene().findState(name); }
    Index edge(const std::string& from, const std::string& to) const {
        const std::vector<inspector::SceneEdge>& edges = arranger.scene().edges;
        return std::find_if(edges.begin(), edges.end(),
                            [&](const inspector::SceneEdge& drawn) {
                                return drawn.from == node(from) && drawn.to == node(to);
                            }) -
               edges.begin();
    }
    QPoint at(const std::string& name) const {
        return canvas->transform().map(arranger.layout().nodes.at(node(name)).box.center()).toPoint();
    }
    QPoint at(const std::string& from, const std::string& to) const {
        return canvas->transform().map(arranger.layout().edges.at(edge(from, to)).label.center()).toPoint();
    }
    void click(QPoint point, Qt::KeyboardModifiers modifiers = {}) const {
        QTest::mouseClick(canvas, Qt::LeftButton, modifiers, point);
    }
    void press(const QString& button) const {
        QTest::mouseClick(childNamed(view, button), Qt::LeftButton);
        settle();
    }
    void choose(const char* option) const {
        view.findChild<QAction*>(option)->trigger();
        settle();
    }
    bool showsAll() const {
        return canvas->room().contains(canvas->transform().mapRect(arranger.layout().bounds()));
    }
};

inline bool isNear(QPoint a, QPoint b) {
    return (a - b).manhattanLength() <= 2;
}

} // namespace testing
