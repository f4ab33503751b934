#include "formats/line_filter.h"

#include "base/strings.h"
#include "formats/recording.h"

namespace inspector {
namespace {

using Look = JsonLine::Look;
using Type = JsonLine::Type;

constexpr uint64_t kLinesNamed = 20;

std::string lineText(uint64_t number) {
    return "line " + std::to_string(number);
}

} // namespace

bool LineFilter::Mix::add(bool isUnusual, uint64_t number) {
    uint64_t& first = isUnusual ? unusual : usual;
    if (first != 0)
        return false;
    first = number;
    return usual != 0 && unusual != 0;
}

bool LineFilter::admits(const JsonLine& line, const Place& place, std::string& records) {
    switch (line.type) {
    case Type::Nothing:
        return false;
    case Type::Foreign:
        ++m_skipped;
        return false;
    case Type::Doubtful:
        noteDoubtful(line.problem, place.number, records);
        return false;
    case Type::Broken:
        noteBroken(line, place, records);
        return false;
    case Type::BrokenText:
        if (++m_brokenTexts <= kLinesNamed)
            appendNote("Skipped " + lineText(place.number) + ": " + line.problem + '.', records);
        return false;
    default:
        break;
    }
    if (line.type == Type::Transition && !admitsTransition(line, place.number, records))
        return false;
    noteForm(line, place, records);
    noteCut(line, place.number, records);
    ++m_admitted;
    return true;
}

bool LineFilter::admitsTransition(const JsonLine& line, uint64_t number, std::string& records) {
    const bool isFamiliar = !line.stack.empty() && m_bases.contains(line.stack[0]);
    const bool isStray = line.look == Look::LogEntry && m_keys.usual != 0 && !m_readsLogEntries;
    if (!isFamiliar && (line.look == Look::ErrorReport || isStray)) {
        noteDoubtful(
            R"(its stack seems to be another program's. If it is the game's, add "type": "transition")",
            number, records);
        return false;
    }
    m_readsLogEntries = m_readsLogEntries || line.look == Look::LogEntry;
    if (!isFamiliar && !line.stack.empty())
        m_bases.insert(line.stack[0]);
    if ((line.look == Look::Ours || !isFamiliar) && m_keys.add(line.look != Look::Ours, number)) {
        appendNote("Read " + lineText(m_keys.unusual) + " as a transition, though unlike " +
                       lineText(m_keys.usual) +
                       " it has keys that are not StateScope's and may be another program's.",
                   records);
    }
    return true;
}

void LineFilter::noteBroken(const JsonLine& line, const Place& place, std::string& records) {
    const bool cut = place.isLast && line.unfinished;
    const std::string note = (cut ? "The text was cut short in " : "Could not read ") +
                             lineText(place.number) + ": " + line.problem +
                             (line.problem.ends_with('?') ? "" : ".");
    if (m_firstProblem.empty())
        m_firstProblem = note + (line.unfinished && !cut ? " Pretty-printed JSON is not read." : "");
    if (cut || ++m_broken <= kLinesNamed)
        appendNote(note, records);
}

void LineFilter::noteDoubtful(const std::string& why, uint64_t number, std::string& records) {
    const std::string note = "Skipped " + lineText(number) + ": " + why + '.';
    if (m_firstDoubt.empty())
        m_firstDoubt = note;
    if (++m_doubtful <= kLinesNamed)
        appendNote(note, records);
}

void LineFilter::noteCut(const JsonLine& line, uint64_t number, std::string& records) {
    if (line.cutSize != 0 && ++m_cut == 1) {
        appendNote(std::string(line.detail ? "The detail" : "The text") + " in " + lineText(number) +
                       " was cut to " + countOf(line.cutSize, "byte") + '.',
                   records);
    }
}

void LineFilter::noteForm(const JsonLine& line, const Place& place, std::string& records) {
    if (m_wrapping.add(line.wrapped, place.number)) {
        appendNote("Read the JSON in " + lineText(m_wrapping.unusual) + ", though unlike " +
                       lineText(m_wrapping.usual) +
                       " it has other text around it and may only be quoted there.",
                   records);
    }
    if (!line.garbled || !place.hasInvalidBytes || m_lastGarbled == place.number)
        return;
    m_lastGarbled = place.number;
    if (++m_garbled == 1) {
        appendNote("Bytes that are not valid text were read as U+FFFD, first in " + lineText(place.number) +
                       "; write the text as UTF-8.",
                   records);
    }
}

std::optional<Error> LineFilter::finish(std::string& records) const {
    if (m_admitted == 0 && !(m_firstProblem.empty() && m_firstDoubt.empty()))
        return Error{"no line of it could be read. " +
                     (m_firstProblem.empty() ? m_firstDoubt : m_firstProblem)};
    if (m_admitted == 0) {
        return Error{
            "it is not a recording or a journal, and none of its lines is JSON with a stack, such as "
            "{\"stack\": [\"Menu\"]}."};
    }
    if (m_broken > kLinesNamed)
        appendNote("In all, " + countOf(m_broken, "broken line") + " could not be read.", records);
    if (m_doubtful > kLinesNamed)
        appendNote("In all, " + countOf(m_doubtful, "line") + " with a stack were skipped.", records);
    if (m_brokenTexts > kLinesNamed)
        appendNote("In all, " + countOf(m_brokenTexts, "line") + " with a text were skipped.", records);
    if (m_cut > 1)
        appendNote("In all, " + countOf(m_cut, "over-long text") + " were cut.", records);
    if (m_garbled > 1) {
        appendNote("In all, " + countOf(m_garbled, "line") + " have such bytes, up to " +
                       lineText(m_lastGarbled) +
                       ". Names that differ only in them count as one, and share their edges.",
                   records);
    }
    if (m_skipped > 0)
        appendNote("Skipped " + countOf(m_skipped, "line") + " of other output.", records);
    return std::nullopt;
}

} // namespace inspector
