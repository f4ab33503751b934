// The explorer's choices and its shrinking, on games that are only tables.
#include "explore/shrinking.h"

#include <QTest>

#include <set>

using namespace inspector;

namespace {

Move key(const std::string& name) {
    return {.kind = Move::Kind::Key, .key = name};
}

/// Menus of four entries, four levels deep. The last entry of the first menu quits.
class Menus {
public:
    /// Returns false if the game has quit.
    bool play(const Moves& moves) {
        for (const Move& move : moves) {
            if (move.key == "Down" || move.key == "Up")
                m_rows.back() = (m_rows.back() + (move.key == "Down" ? 1 : 3)) % 4;
            else if (move.key == "Return" && m_rows == std::vector{3})
                return false;
            else if (move.key == "Return" && m_rows.size() < 4)
                m_rows.push_back(0);
            else if (move.key == "Escape" && m_rows.size() > 1)
                m_rows.pop_back();
        }
        return true;
    }
    int row() const { return m_rows.back(); }
    Situation situation() const {
        std::string path = "menu";
        for (size_t i = 0; i + 1 < m_rows.size(); ++i)
            path += std::to_string(m_rows[i]);
        return {path};
    }

private:
    std::vector<int> m_rows{0};
};

} // namespace

class TestExploreLogic : public QObject {
    Q_OBJECT

private slots:
    void reachesEveryMenuAndSeldomQuits() {
        for (const uint64_t seed : {1, 2, 3}) {
            Strategy strategy(seed);
            Menus game;
            std::set<Situation> reached;
            int quits = 0;
            strategy.beginRun(game.situation());
            for (int step = 0; step < 2500; ++step) {
                const std::optional<size_t> action = strategy.choose();
                if (action && game.play(allActions()[*action].movesFrom(game.row()))) {
                    strategy.arrive(*reached.insert(game.situation()).first);
                    continue;
                }
                if (action)
                    strategy.end(), ++quits;
                strategy.beginRun((game = {}).situation());
            }
            QCOMPARE(reached.size(), 1U + 3 + 12 + 48);
            QVERIFY2(quits < 20, qPrintable(QString::number(quits)));
        }
    }

    void shrinksToTheFewestMoves() {
        std::vector<PlayedAction> played;
        for (const char* name :
             {"A", "Down", "Down", "Down", "Down", "Down", "Return", "Escape", "Return", "B", "Return", "F5"})
            played.push_back({0, {std::to_string(played.size())}, {key(name)}});
        const Shrunk shrunk = shrink(played, [](const Moves& moves) {
            Menus game;
            return std::ranges::any_of(moves, [&game](const Move& move) {
                return game.play({move}) && move.key == "F5" && game.situation() == Situation{"menu10"};
            });
        });
        QCOMPARE(textOf(shrunk.moves), "Down, Return ×2, F5");
        QVERIFY(shrunk.isLeast);
    }

    void aMoveThatOnlyTakesTimeBecomesAWait() {
        Move slow = key("A");
        slow.pauseFrames = 100;
        const Shrunk shrunk =
            shrink({{0, {"one"}, {slow}}, {0, {"two"}, {key("F5")}}}, [](const Moves& moves) {
                return moves.size() == 2 && moves[0].frames() > 90 && moves[1].key == "F5";
            });
        QCOMPARE(textOf(shrunk.moves), "wait 2 s, F5");
    }

    void whatDoesNotRepeatIsKeptWhole() {
        const Shrunk shrunk =
            shrink({{0, {"one"}, {key("A"), key("B")}}}, [](const Moves&) { return false; });
        QVERIFY(!shrunk.repeats && shrunk.moves.size() == 2);
    }
};

QTEST_GUILESS_MAIN(TestExploreLogic)
#include "test_explore_logic.moc"
