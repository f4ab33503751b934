// statescope.hpp, judged by what reaches an inspector.
#include "history/evidence.h"
#include "history/queries.h"
#include "support/observing.h"

#include <QTest>

#include <list>
#include <stack>
#include <stdexcept>

using namespace testing;
using inspector::History;
using inspector::Index;

namespace game {

struct Screen {
    virtual ~Screen() = default;
};
struct Menu : Screen {};
template <class T>
struct Dialog : Screen {};

struct Scripted {
    std::string stateName() const { return "script " + file; }
    std::string file;
};

enum class Mode : unsigned char { Title, Play = 127, Far = 200 };
enum Legacy { kUnset = -1, kIntro, kOutro };

enum class Room { Hall };
const char* stateName(Room) {
    return "The great hall";
}

} // namespace game

namespace {

struct Pause : game::Screen {};

const inspector::Instance& instanceOf(const History& history, const char* machine) {
    return history.instance(inspector::mainInstance(history, inspector::findMachine(history, machine)));
}

} // namespace

class TestCppLayer : public QObject {
    Q_OBJECT

    OwnInspector m_inspector;

    QString story(const char* machine) { return storyOf(*m_inspector.history(), machine); }

private slots:
    void isOpenWhileItLivesAndMoves() {
        {
            statescope::Machine first("raii");
            int runs = 0;
            first.recipe("count", [&runs] { ++runs; });
            statescope::Machine second = std::move(first);
            second.push("A");
            QVERIFY(m_inspector.force("raii:count").ok);
            QCOMPARE(runs, 1);
            QVERIFY(instanceOf(*m_inspector.history(), "raii").open);
        }
        QVERIFY(!instanceOf(*m_inspector.history(), "raii").open);
        QCOMPARE(story("raii"), "push A");
    }

    void namesPointersByTheirDynamicClass() {
        statescope::Machine machine("classes");
        std::vector<std::unique_ptr<game::Screen>> screens;
        screens.push_back(std::make_unique<game::Menu>());
        screens.push_back(nullptr);
        screens.push_back(std::make_unique<Pause>());
        machine.sync(screens);
        machine.sync(screens);
        screens.back() = std::make_unique<game::Dialog<int>>();
        machine.sync(screens);
        QCOMPARE(story("classes"),
                 "push game::Menu/(null)/Pause, replace game::Menu/(null)/game::Dialog<int>");
    }

    void tellsTwoObjectsOfOneClassApart() {
        statescope::Machine machine("tokens");
        Pause first;
        Pause second;
        game::Screen* screens[] = {&first};
        machine.sync(screens);
        screens[0] = &second;
        machine.sync(screens);
        QCOMPARE(story("tokens"), "push Pause, replace Pause");
    }

    void takesAdaptorsAndLoneStates() {
        statescope::Machine machine("shapes");
        std::stack<std::shared_ptr<game::Screen>> screens;
        screens.push(std::make_shared<game::Menu>());
        screens.push(std::make_shared<Pause>());
        machine.sync(screens);
        machine.sync(screens.top());
        machine.sync(std::unique_ptr<game::Screen>());
        machine.sync(std::string("text"));
        machine.sync(std::list<std::string_view>{"text", std::string_view("cut here", 3)});
        QCOMPARE(story("shapes"), "push game::Menu/Pause, rearrange Pause, pop, push text, push text/cut");
    }

    void namesEnumerators() {
        statescope::Machine machine("enums");
        machine.sync(std::vector{game::Mode::Title, game::Mode::Play, game::Mode::Far, game::Mode{5}});
        machine.sync(std::array{game::kUnset, game::kOutro});
        machine.sync(game::Room::Hall);
        QCOMPARE(story("enums"),
                 "push Title/Play/200/5, switch_base kUnset/kOutro, switch_base The great hall");
    }

    void letsTheGameNameItsStates() {
        statescope::Machine machine("overrides");
        game::Scripted intro{"a long name that no small-string buffer holds"};
        game::Scripted shop{"shop"};
        const std::vector<game::Scripted*> scripts{&intro, nullptr, &shop};
        machine.sync(scripts);
        machine.sync(scripts, [](const game::Scripted* script) { return script->file.substr(0, 2) + '!'; });
        const std::vector<std::pair<game::Mode, int>> pairs{{game::Mode::Play, 1}};
        machine.sync(pairs, [](const auto& pair) { return pair.first; });
        QCOMPARE(story("overrides"), "push script " + QString::fromStdString(intro.file) +
                                         "/(null)/script shop, rearrange a !/(null)/sh!, switch_base Play");
    }

    void reportsTheCallersLine() {
        statescope::Machine machine("origins");
        const uint32_t line = __LINE__ + 1;
        machine.push("A");
        machine.replace("B", "a reason");
        machine.sync("C", std::string("a made-up ") + "reason");
        machine.pop();

        const auto history = m_inspector.history();
        const char* reasons[] = {"", "a reason", "a made-up reason", ""};
        const std::vector<Index> transitions = transitionsOf(*history, "origins");
        QCOMPARE(transitions.size(), std::size(reasons));
        for (uint32_t index = 0; index < transitions.size(); ++index) {
            const inspector::Context* asker = inspector::askerOf(*history, transitions[index]);
            QVERIFY(asker);
            QCOMPARE(asker->file, __FILE__);
            QCOMPARE(asker->line, line + index);
            QCOMPARE(asker->reason, reasons[index]);
        }
    }

    void reportsReturnedIds() {
        statescope::Machine machine("ids");
        machine.declare(game::Mode::Title);
        machine.declare(game::Mode::Play, "In game");
        machine.declare(game::Mode::Far, nullptr);
        for (const game::Mode mode : {game::Mode::Title, game::Mode::Far, game::Mode::Play})
            QVERIFY(machine.returned(mode) == mode);
        QCOMPARE(story("ids"), "returned Title, returned In game");
        QCOMPARE(rulesFiring(*m_inspector.history(), "ids"), QStringList());
    }

    void runsLambdasAsRecipes() {
        statescope::Machine machine("recipes");
        machine.recipe("plain", [&] { machine.switchBase("Plain"); });
        machine.recipe("level", [&](const std::string& number) { machine.switchBase(std::stoi(number)); });
        machine.recipe("picky", [](std::string_view word) { return word == "please"; });
        machine.recipe("slow", [&, step = 0]() mutable {
            machine.push(++step);
            return step < 3 ? STATESCOPE_AGAIN : STATESCOPE_DONE;
        });
        machine.recipe("once", [&, name = std::string("a name that must outlive the recipe's removal")] {
            machine.removeRecipe("once");
            return name.size() > 1;
        });

        QVERIFY(m_inspector.force("recipes:plain").ok);
        QVERIFY(m_inspector.force("recipes:level=7").ok);
        QVERIFY(!m_inspector.force("recipes:level=throws").ok);
        QVERIFY(!m_inspector.force("recipes:picky").ok);
        QVERIFY(m_inspector.force("recipes:picky=please").ok);
        QVERIFY(m_inspector.force("recipes:slow").ok);
        QVERIFY(m_inspector.force("recipes:once").ok);
        QVERIFY(!m_inspector.force("recipes:once").ok);
        QCOMPARE(story("recipes"), "forced switch_base Plain, forced switch_base 7, forced push 7/1, "
                                   "forced push 7/1/2, forced push 7/1/2/3");
    }

    void aRecipeSaysWhyItRefuses() {
        statescope::Machine machine("reasons");
        machine.recipe("says",
                       [](const std::string& level) { return statescope::refuseRecipe("no " + level); });
        machine.recipe("throws", [] { throw std::runtime_error("no save file"); });
        machine.startOnlyRecipe("early", [] {});
        QVERIFY(m_inspector.force("reasons:says=xmas").message.endsWith(": no xmas"));
        QVERIFY(m_inspector.force("reasons:throws").message.endsWith(": no save file"));
        QVERIFY(m_inspector.force("reasons:early").message.contains("only as the game starts"));
    }

    void namesARecipeAfterAClassThatHasNoObjectYet() {
        statescope::Machine machine("factories");
        const std::string name = statescope::className<game::Menu>();
        machine.recipe(name, [&] { machine.push(game::Menu()); });
        QVERIFY(m_inspector.force("factories:game::Menu").ok);
        QCOMPARE(story("factories"), "forced push game::Menu");
        machine.removeRecipe(name);
        QVERIFY(!m_inspector.force("factories:game::Menu").ok);
    }

    void reportsWatchedValues() {
        statescope::Machine machine("watches");
        machine.watch("level", 3);
        machine.watch("mode", game::Mode::Play);
        machine.watch(game::Mode::Title, "player", std::string("Ada"));
        machine.push(game::Mode::Title);

        const auto history = m_inspector.history();
        QStringList values;
        for (const inspector::WatchSeries& series : instanceOf(*history, "watches").watches) {
            const std::string owner =
                series.state == inspector::kNone ? "" : history->state(series.state).name;
            values << QString::fromStdString(owner + '.' + series.name + '=' + series.samples.back().value);
        }
        values.sort();
        QCOMPARE(values.join(' '), ".level=3 .mode=Play Title.player=Ada");
    }

    void handsOverAPicture() {
        statescope::Machine machine("pictures");
        machine.push("Blue");
        QVERIFY(QTest::qWaitFor([&] { return statescope::tick() && machine.wantsPicture(); }, kPatienceMs));
        const std::vector<uint32_t> pixels(16 * 16, 0xFF0000FF);
        machine.picture(pixels.data(), 16, 16, 0, STATESCOPE_BGRA);
        QVERIFY(!machine.wantsPicture());

        const auto history = m_inspector.history();
        const auto& picture =
            history->state(inspector::stateOf(*history, instanceOf(*history, "pictures").top)).picture;
        QVERIFY(picture);
        QCOMPARE(picture->rgb.substr(0, 3), std::string("\0\0\xFF", 3));
    }
};

QTEST_GUILESS_MAIN(TestCppLayer)
#include "test_cpp_layer.moc"
