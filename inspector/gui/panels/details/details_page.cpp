// Puts the transition at the cursor into words.
#include "gui/panels/details/details_page.h"

#include "debugger/symbolizer.h"
#include "diagram/theme.h"
#include "gui/panels/view_model.h"
#include "gui/widgets/text_runs.h"
#include "history/evidence.h"
#include "history/queries.h"
#include "words/labels.h"

namespace inspector {
namespace {

/// Laying out rich text is slow, and a stack can be a thousand deep.
constexpr int kMostLines = 60;

QString fileName(std::string_view path) {
    return lineOf(path.substr(path.find_last_of("/\\") + 1));
}

QString amountOf(const LayerView& layer, int phase) {
    if (!layer.phases[phase].reached)
        return "none";
    if (static_cast<Phase>(phase) == Phase::Render)
        return QString::number(layer.drawOrder);
    return amountText(static_cast<Phase>(phase), layer.phases[phase].amount);
}

/// Exact amounts differ in every frame; what matters is whether a phase came at all, and with anything.
bool differs(const LayerView& before, const LayerView& after, int phase) {
    const PhaseView& a = before.phases[phase];
    const PhaseView& b = after.phases[phase];
    if (static_cast<Phase>(phase) == Phase::Render)
        return before.drawOrder != after.drawOrder;
    return a.reached != b.reached || (a.amount == 0) != (b.amount == 0);
}

class Writer {
public:
    explicit Writer(const ViewModel& model)
        : m_model(model), m_history(*model.history()), m_transition(model.cursorTransition()) {}

    DetailsPage write(const CallStack* calls) {
        if (m_transition == kNone) {
            heading("TRANSITION");
            line({{m_model.isFollowing() ? "None yet" : "None before the cursor", Tone::Dim}});
        } else {
            summary();
            callbacks();
        }
        if (m_model.instance() != kNone) {
            watches();
            findings();
        }
        if (m_transition != kNone) {
            dispatchChanges();
            callStack(calls);
        }
        endSection();
        return m_page;
    }

private:
    QString html(const Runs& runs) const { return htmlOf(runs, m_model.theme()); }

    void endSection() {
        if (m_lines > kMostLines)
            m_page.html +=
                paragraph(html({{QStringLiteral("and %1 more").arg(m_lines - kMostLines), Tone::Dim}}));
        m_lines = 0;
    }

    void heading(const QString& title) {
        endSection();
        const Theme& theme = m_model.theme();
        m_page.html +=
            QStringLiteral("<table width=\"100%\" cellspacing=\"0\" bgcolor=\"") + theme.header.name() +
            "\" style=\"margin-bottom:3px; margin-top:" + (m_page.html.isEmpty() ? "0" : "8") +
            "px\"><tr><td style=\"padding:8px 12px; font-weight:bold; letter-spacing:1px\"><small>" +
            html({{title, Tone::Dim}}) + "</small></td></tr></table>";
    }

    static QString paragraph(const QString& content) {
        return "<p style=\"margin:5px 10px 5px 24px; text-indent:-12px\">" + content + "</p>";
    }

    void line(const Runs& runs, const QString& more = {}) {
        if (++m_lines <= kMostLines)
            m_page.html += paragraph(html(runs) + more);
    }

    QString link(const std::string& file, uint32_t number) {
        m_page.links.push_back({QString::fromStdString(file), static_cast<int>(number)});
        const QString text = fileName(file) + (number ? ':' + QString::number(number) : QString());
        return "<a style=\"text-decoration:none\" href=\"" + QString::number(m_page.links.size() - 1) +
               "\">" + html({{text, Tone::Link}}) + "</a>";
    }

    /// Leaves out what `told` has said already.
    void origin(const QString& label, Index context, const Context& told) {
        if (context == kNone)
            return;
        const Context& where = m_history.context(context);
        if (!where.file.empty() && (where.file != told.file || where.line != told.line))
            line({{label, Tone::Dim}}, link(where.file, where.line));
        if (!where.reason.empty() && where.reason != told.reason)
            line({{"Reason ", Tone::Dim}, {lineOf(where.reason)}});
    }

    void summary() {
        const Transition& change = m_history.transition(m_transition);
        const When when = whenOf(m_history, m_transition);
        heading("TRANSITION " + lineOf(formatCount(uint64_t{m_transition} + 1)));
        line({}, "<big>" + html(transitionRuns(m_history, m_transition)) + "</big>");
        line({{"Kind ", Tone::Dim},
              {kindText(m_history, m_transition)},
              {change.forced ? " · forced by a recipe" : "", Tone::Warning},
              {change.emptiesBriefly ? " · refilled in the same frame" : "", Tone::Dim}});
        line({{"When ", Tone::Dim}, {whenText(when, m_history.clock)}});
        const StackChange moved = changeOf(m_history, m_transition);
        if (moved.left.size() > 1 || moved.entered.size() > 1 || change.kind == TransitionKind::Rearrange) {
            visits("Left ", moved.left);
            visits("Entered ", moved.entered);
        }

        Context asked;
        for (const Index index : requestsOf(m_history, m_transition)) {
            const Request& request = m_history.request(index);
            line({{"Request ", Tone::Dim},
                  {lineOf(requestText(request))},
                  {delay(request.at, when), Tone::Dim}});
            origin("Asked by ", request.context, {});
            if (request.context != kNone)
                asked = m_history.context(request.context);
        }
        origin(asked.file.empty() ? "Asked by " : "Made by ", change.context, asked);
    }

    QString delay(const When& asked, const When& done) const {
        if (asked.frame == kUnknown || done.frame == kUnknown)
            return " · " + lineOf(formatDuration(done.timeNs - asked.timeNs, m_history.clock)) + " earlier";
        if (asked.frame >= done.frame)
            return " · in the same frame";
        return " · " + lineOf(countOf(done.frame - asked.frame, "frame")) + " earlier";
    }

    void visits(const QString& label, const std::vector<Index>& list) {
        Runs runs{{label, Tone::Dim}};
        for (size_t i = 0; i < list.size() && i < kMostLines; ++i)
            runs << Run{i ? ", " : ""} << stateRun(m_history, m_history.visit(list[i]).state);
        if (!list.empty())
            line(runs << Run{list.size() > kMostLines ? ", …" : ""});
    }

    void callbacks() {
        const std::vector<CallbackView> called = callbacksOf(m_history, m_transition);
        if (!called.empty())
            heading("CALLBACKS");
        int number = 0;
        for (const CallbackView& callback : called) {
            const QString note = callback.derived ? " · derived"
                                 : callback.durationNs == kUnknown
                                     ? QString()
                                     : " · " + lineOf(formatDuration(callback.durationNs));
            line({{QString::number(++number) + ' ', Tone::Dim},
                  {stateRun(m_history, callback.state).text + ' ' + lineOf(nameOf(callback.kind))},
                  {note, Tone::Dim}});
        }
    }

    void watches() {
        std::vector<WatchView> values = watchesAt(m_history, m_model.instance(), m_model.cursor());
        std::stable_sort(values.begin(), values.end(),
                         [](const WatchView& a, const WatchView& b) { return a.state > b.state; });
        if (!values.empty())
            heading("WATCHED VALUES");
        for (const WatchView& watch : values) {
            const QString owner =
                watch.state == kNone ? QString() : stateRun(m_history, watch.state).text + " · ";
            line({{owner + nameText(watch.name) + ' ', Tone::Dim},
                  {nameText(watch.value)},
                  {watch.was ? " (was " + nameText(*watch.was) + ')' : QString(), Tone::Warning}});
        }
    }

    /// Those that occurred while this transition was the instance's latest.
    void findings() {
        const SharedVector<Index>& all = m_history.instance(m_model.instance()).transitions;
        const Index next = all.countWhile([&](Index other) { return other < m_model.cursor().position; });
        const Index first = m_transition == kNone ? 0 : m_transition + 1;
        const Index last = next < all.size() ? all[next] : kNone;
        std::vector<std::pair<const Finding*, When>> here;
        for (const Finding& finding : m_model.findings()) {
            if (finding.machine != m_model.machineName())
                continue;
            const Index i =
                finding.occurrences.countWhile([&](const When& at) { return at.position < first; });
            const auto isOurs = [&](Index instance) {
                return instance == kNone || instance == m_model.instance();
            };
            if (i < finding.occurrences.size() && finding.occurrences[i].position <= last &&
                isOurs(finding.occurrences[i].instance))
                here.emplace_back(&finding, finding.occurrences[i]);
            else if (m_transition != kNone && finding.transition == m_transition)
                here.emplace_back(&finding, finding.at);
        }
        if (!here.empty())
            heading("FINDINGS HERE · " + QString::number(here.size()));
        for (const auto& [finding, at] : here) {
            const Index times = finding->occurrences.size();
            const QString about =
                lineOf(finding->rule) + " · " + whenText(at, m_history.clock) +
                (times > 1 ? " · " + lineOf(countOf(times, "time")) + " in all" : QString());
            line({severityRun(finding->severity), {lineOf(finding->message)}},
                 "<br>" + html({{about, Tone::Dim}}));
        }
    }

    /// The dispatch at a moment, or its stack's nearest whole frame where a transition split that one.
    Index wholeDispatch(const When& moment) const {
        const Index found = dispatchAt(m_history, m_model.instance(), moment);
        if (found == kNone || !m_history.dispatch(found).partial)
            return found;
        const SharedVector<Index>& all = m_history.instance(m_model.instance()).dispatches;
        const Index place = all.countWhile([&](Index other) { return other < found; });
        for (const Index beside : {place - 1, place + 1}) {
            if (beside >= all.size())
                continue;
            const Dispatch& other = m_history.dispatch(all[beside]);
            if (!other.partial && other.top == m_history.dispatch(found).top)
                return all[beside];
        }
        return kNone;
    }

    void dispatchChanges() {
        const Index before = wholeDispatch({{m_transition, m_history.transition(m_transition).timeNs}});
        const Index after = wholeDispatch(m_model.cursor());
        if (before == kNone || after == kNone)
            return;
        const std::vector<Index> oldVisits = visitsOf(m_history, m_history.dispatch(before).top);
        const std::vector<Index> newVisits = visitsOf(m_history, m_history.dispatch(after).top);
        const std::vector<LayerView> oldLayers = layersOf(m_history, before);
        const std::vector<LayerView> newLayers = layersOf(m_history, after);
        bool headed = false;
        for (size_t i = std::min(newVisits.size(), newLayers.size()); i-- > 0;) {
            const size_t was =
                std::find(oldVisits.begin(), oldVisits.end(), newVisits[i]) - oldVisits.begin();
            if (was >= oldVisits.size() || was >= oldLayers.size())
                continue;
            Runs runs{stateRun(m_history, m_history.visit(newVisits[i]).state)};
            for (int phase = 0; phase < kPhaseCount; ++phase) {
                if (differs(oldLayers[was], newLayers[i], phase))
                    runs << Run{" · " + phaseName(static_cast<Phase>(phase)) + "\u00a0", Tone::Dim}
                         << Run{amountOf(oldLayers[was], phase) + "\u00a0→\u00a0" +
                                amountOf(newLayers[i], phase)};
            }
            if (runs.size() == 1)
                continue;
            if (!std::exchange(headed, true))
                heading("WHAT REACHES THE LAYERS");
            line(runs);
        }
    }

    void callStack(const CallStack* calls) {
        const Context* context = contextWithCalls(m_model);
        if (!context)
            return;
        heading("CALL STACK");
        const auto address = [](const CallFrame& call) {
            return fileName(call.module) + "+0x" + QString::number(call.address, 16);
        };
        if (!calls) {
            for (const CallFrame& call : context->calls)
                line({{address(call), Tone::Dim}});
            return;
        }
        if (!calls->problem.empty())
            line({{lineOf(calls->problem), Tone::Warning}});
        for (const SourceFrame& frame : calls->frames) {
            const Run name =
                frame.function.empty() ? Run{address(frame.call), Tone::Dim} : Run{lineOf(frame.function)};
            line({name, {" "}}, frame.file.empty() ? QString() : link(frame.file, frame.line));
        }
    }

    const ViewModel& m_model;
    const History& m_history;
    const Index m_transition;
    DetailsPage m_page;
    int m_lines = 0;
};

} // namespace

const Context* contextWithCalls(const ViewModel& model) {
    const Index transition = model.cursorTransition();
    if (transition == kNone)
        return nullptr;
    const History& history = *model.history();
    if (const Context* asker = askerOf(history, transition); asker && !asker->calls.empty())
        return asker;
    const Index own = history.transition(transition).context;
    return !history.context(own).calls.empty() ? &history.context(own) : nullptr;
}

DetailsPage detailsPage(const ViewModel& model, const CallStack* calls) {
    return Writer(model).write(calls);
}

} // namespace inspector
