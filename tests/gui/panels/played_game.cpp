// Plays a game by hand, and works widgets as a user does.
#include "played_game.h"

#include "format/codec.h"
#include "support/sandbox.h"

#include <QApplication>
#include <QContextMenuEvent>
#include <QJsonArray>
#include <QJsonDocument>
#include <QMenu>
#include <QTest>
#include <QTextDocument>
#include <QToolTip>

namespace testing {

namespace format = inspector::format;
using format::TransitionKind;

PlayedGame::PlayedGame() {
    format::append(m_records, format::Session{format::kMajorVersion, format::kMinorVersion, 0, 0, 1, 0});
    open("screens");
}

uint32_t PlayedGame::nameId(const std::string& name) {
    const auto [entry, added] = m_names.emplace(name, m_names.size() + 1);
    if (added)
        format::append(m_records, format::Name{entry->second, static_cast<uint32_t>(name.size())}, {name});
    return entry->second;
}

void PlayedGame::writeStack() {
    const Instance& instance = m_instances[m_used];
    std::vector<format::StackLayer> layers;
    layers.reserve(instance.stack.size());
    for (const std::string& state : instance.stack)
        layers.push_back({nameId(state), 0, 0, m_at.timeNs});
    format::append(m_records,
                   format::Stack{{},
                                 m_at.timeNs,
                                 m_used + 1,
                                 nameId(instance.machine),
                                 instance.ordinal,
                                 m_opened[instance.machine],
                                 0,
                                 static_cast<uint16_t>(layers.size()),
                                 0},
                   {format::bytesOf(layers.data(), layers.size())});
}

Index PlayedGame::open(const std::string& machine) {
    m_used = m_instances.size();
    m_instances.push_back({machine, ++m_opened[machine], {}});
    writeStack();
    return m_used;
}

PlayedGame& PlayedGame::use(Index instance) {
    m_used = instance;
    return *this;
}

PlayedGame& PlayedGame::close() {
    format::append(m_records, format::Close{m_at, m_used + 1, 0});
    return *this;
}

PlayedGame& PlayedGame::wait(int frames) {
    m_at = {m_at.timeNs + frames * kFrameNs, m_at.frame + frames};
    return *this;
}

PlayedGame& PlayedGame::change(TransitionKind kind, size_t kept, const Names& added, bool forced, int id) {
    Names& stack = m_instances[m_used].stack;
    stack.resize(kept);
    std::vector<format::TransitionEntry> entries;
    for (const std::string& state : added) {
        entries.push_back({nameId(state), format::TransitionEntry::kNewVisit, 0, 0});
        stack.push_back(state);
    }
    format::append(m_records,
                   format::Transition{m_at, m_used + 1, id, kind,
                                      forced ? format::Transition::kForced : uint8_t{0},
                                      static_cast<uint16_t>(kept), static_cast<uint16_t>(entries.size()), 0},
                   {format::bytesOf(entries.data(), entries.size())});
    ++m_transitions;
    return *this;
}

PlayedGame& PlayedGame::push(const std::string& state) {
    return change(TransitionKind::Push, stack().size(), {state});
}

PlayedGame& PlayedGame::pop() {
    return change(TransitionKind::Pop, stack().size() - 1, {});
}

PlayedGame& PlayedGame::replace(const std::string& state) {
    return change(TransitionKind::Replace, stack().size() - 1, {state});
}

PlayedGame& PlayedGame::switchBase(const std::string& state, bool forced) {
    return change(TransitionKind::SwitchBase, 0, {state}, forced);
}

PlayedGame& PlayedGame::declare(const std::string& state, std::optional<int> id) {
    format::append(m_records, format::Declare{nameId(m_instances[m_used].machine), nameId(state),
                                              id.value_or(0), id ? format::Declare::kHasId : 0});
    return *this;
}

PlayedGame& PlayedGame::returns(int id, const std::string& state) {
    return change(TransitionKind::Returned, 0, {state}, false, id);
}

PlayedGame& PlayedGame::from(const std::string& file, uint32_t line, const std::string& reason,
                             const std::vector<uint64_t>& calls) {
    std::vector<format::CallFrame> frames;
    frames.reserve(calls.size());
    for (const uint64_t address : calls)
        frames.push_back({nameId("/games/game"), 0, address});
    format::append(m_records,
                   format::Origin{nameId(file), line, static_cast<uint32_t>(frames.size()),
                                  static_cast<uint32_t>(reason.size())},
                   {format::bytesOf(frames.data(), frames.size()), reason});
    return *this;
}

PlayedGame& PlayedGame::requestPush(const std::string& state) {
    format::append(m_records,
                   format::Request{m_at, m_used + 1, ++m_requests, nameId(state), format::Op::Push, 0, 0});
    return *this;
}

PlayedGame& PlayedGame::callback(const std::string& state, inspector::CallbackKind kind, int64_t durationNs) {
    format::append(m_records, format::Callback{m_at, m_used + 1, nameId(state), 0, kind, {}});
    m_at.timeNs += durationNs;
    format::append(m_records, format::CallbackEnd{m_at, m_used + 1, 0});
    return *this;
}

PlayedGame& PlayedGame::watch(const std::string& name, const std::string& value) {
    format::append(m_records,
                   format::Watch{m_at, m_used + 1, format::kNoName, nameId(name), format::Watch::kIsText,
                                 static_cast<uint16_t>(value.size()), 0},
                   {value});
    return *this;
}

PlayedGame& PlayedGame::watch(const std::string& name, double number) {
    format::append(m_records, format::Watch{m_at, m_used + 1, format::kNoName, nameId(name), 0, 0, number});
    return *this;
}

PlayedGame& PlayedGame::log(const std::string& text, format::LogStream stream, uint64_t droppedBefore) {
    m_lines[stream] += droppedBefore + 1;
    format::append(m_records,
                   format::Log{0, m_at, m_lines[stream], stream, static_cast<uint32_t>(text.size())}, {text});
    return *this;
}

PlayedGame& PlayedGame::input(const std::string& text) {
    format::append(m_records, format::Input{0, m_at, static_cast<uint32_t>(text.size()), 0}, {text});
    return *this;
}

PlayedGame& PlayedGame::note(const std::string& text) {
    format::append(m_records, format::Remark{m_at, m_transitions, static_cast<uint32_t>(text.size()), 0},
                   {text});
    return *this;
}

PlayedGame& PlayedGame::detail(const std::string& text) {
    format::append(m_records,
                   format::Detail{0, m_at, m_used + 1, static_cast<uint16_t>(stack().size() - 1),
                                  static_cast<uint16_t>(text.size())},
                   {text});
    return *this;
}

PlayedGame& PlayedGame::dispatch(const std::vector<Received>& layers) {
    std::vector<format::DispatchLayer> written;
    written.reserve(layers.size());
    for (const Received& layer : layers)
        written.push_back(
            {{layer.input, layer.seconds, 0.02F, 0}, 0xF, 0, static_cast<uint16_t>(written.size() + 1)});
    format::append(m_records, format::Dispatch{0, m_at, m_used + 1, static_cast<uint16_t>(written.size()), 0},
                   {format::bytesOf(written.data(), written.size())});
    return *this;
}

PlayedGame& PlayedGame::cost(const std::string& state, int64_t nsInEachPhase) {
    const int64_t total = 10 * nsInEachPhase;
    format::append(m_records, format::Cost{0,
                                           nameId(m_instances[m_used].machine),
                                           nameId(state),
                                           {total, total, total, total},
                                           {10, 10, 10, 10}});
    return *this;
}

PlayedGame& PlayedGame::picture(const std::string& state, uint8_t red, uint8_t green, uint8_t blue) {
    std::string pixels;
    for (int i = 0; i < 16 * 9; ++i)
        pixels += {static_cast<char>(red), static_cast<char>(green), static_cast<char>(blue)};
    format::append(m_records,
                   format::Picture{0, m_at, nameId(m_instances[m_used].machine), nameId(state), 16, 9, 0},
                   {pixels});
    return *this;
}

PlayedGame& PlayedGame::lose(uint64_t transitions, int frames) {
    format::append(m_records, format::Progress{m_at});
    wait(frames);
    m_transitions += transitions;
    format::append(m_records, format::Gap{m_at, m_transitions});
    writeStack();
    return *this;
}

PlayedGame& PlayedGame::exit() {
    format::append(m_records, format::Progress{m_at});
    format::append(m_records, format::End{format::EndKind::Exited, 0, 0, 0});
    return *this;
}

inspector::HistoryPtr PlayedGame::snapshot() {
    format::append(m_records, format::Progress{m_at});
    if (const auto error = m_builder.add(std::exchange(m_records, {})))
        qFatal("%s", error->message.c_str());
    return m_builder.snapshot();
}

void playMenus(PlayedGame& game) {
    game.push("Menu").wait(50).switchBase("Game").wait(50).push("Pause").wait(50).push("Options").wait(50);
    game.pop().wait(50).pop().wait(50).push("Pause").wait(50).pop().wait(50);
}

Names awkwardNames() {
    Names names;
    for (const auto& name :
         QJsonDocument::fromJson(readFile(sourceFile("tests/fixtures/awkward-names.json"))).array())
        names.push_back(name.toString().toStdString());
    return names;
}

void present(QWidget& widget, int width, int height) {
    widget.resize(width, height);
    widget.show();
    widget.activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(&widget, kPatienceMs));
}

QString toolTipAt(QWidget* widget, QPoint point) {
    QHelpEvent event(QEvent::ToolTip, point, widget->mapToGlobal(point));
    QApplication::sendEvent(widget, &event);
    return QToolTip::text();
}

QString readAs(const QString& html) {
    if (!Qt::mightBeRichText(html))
        return html;
    QTextDocument document;
    document.setHtml(html);
    return document.toPlainText();
}

void turnWheel(QWidget* widget, QPoint point, int notches) {
    QWheelEvent event(point, widget->mapToGlobal(point), {}, {0, 120 * notches}, Qt::NoButton, Qt::NoModifier,
                      Qt::NoScrollPhase, false);
    QApplication::sendEvent(widget, &event);
}

void dragMouse(QWidget* widget, QPoint from, QPoint to) {
    QTest::mousePress(widget, Qt::LeftButton, {}, from);
    for (const QPoint point : {(from + to) / 2, to}) {
        QMouseEvent move(QEvent::MouseMove, point, widget->mapToGlobal(point), Qt::NoButton, Qt::LeftButton,
                         {});
        QApplication::sendEvent(widget, &move);
    }
    QTest::mouseRelease(widget, Qt::LeftButton, {}, to);
}

void openContextMenu(QWidget* widget, QPoint point) {
    QContextMenuEvent event(QContextMenuEvent::Mouse, point, widget->mapToGlobal(point));
    QApplication::sendEvent(widget, &event);
}

bool chooseFromMenu(const QString& text) {
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    if (!menu)
        return false;
    for (QAction* action : menu->actions()) {
        if (action->text() == text && action->isEnabled()) {
            QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(action).center());
            return true;
        }
    }
    return false;
}

QWidget* childNamed(const QWidget& parent, const QString& name) {
    for (QWidget* child : parent.findChildren<QWidget*>()) {
        if (child->accessibleName() == name)
            return child;
    }
    return nullptr;
}

PaintCounter::PaintCounter(QWidget* widget) {
    widget->installEventFilter(this);
}

bool PaintCounter::eventFilter(QObject*, QEvent* event) {
    count += event->type() == QEvent::Paint;
    return false;
}

} // namespace testing
