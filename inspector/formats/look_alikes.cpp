#include "formats/look_alikes.h"

#include "base/strings.h"
#include "formats/recording.h"

#include <QString>

namespace inspector {

void LookAlikes::add(const std::string& name, const std::optional<std::string>& machine, uint64_t line,
                     std::string& records) {
    constexpr uint64_t kMostNotes = 20;
    const std::string plainest =
        QString::fromStdString(name).normalized(QString::NormalizationForm_C).trimmed().toStdString();
    const std::string& first = m_spellings.try_emplace({machine, plainest}, name).first->second;
    if (first != name && !plainest.empty() && ++m_notes <= kMostNotes) {
        appendNote(std::string(machine ? "The state " : "The machine ") + jsonString(name) + " in line " +
                       std::to_string(line) + " looks like " + jsonString(first) +
                       ", but is spelt otherwise and counts as another.",
                   records);
    }
}

} // namespace inspector
