// Several runs as one JSON Lines file.
#include "export/export_job.h"
#include "formats/json_lines_writer.h"
#include "history/queries.h"
#include "words/labels.h"

#include <map>

namespace inspector {
namespace {

/// By a machine's name as a JSON string: how many instance numbers the earlier runs used.
using Offsets = std::map<std::string, uint64_t, std::less<>>;

/// Neither key can occur inside a string, where its quotes would be escaped.
constexpr std::string_view kMachineKey = ", \"machine\": ";
constexpr std::string_view kInstanceKey = ", \"instance\": ";

/// `lines` are whole, and each that has an instance names its machine just before.
std::string renumbered(std::string_view lines, const Offsets& offsets) {
    std::string text;
    for (size_t key = lines.find(kInstanceKey); key != std::string_view::npos;
         key = lines.find(kInstanceKey)) {
        const size_t name = lines.rfind(kMachineKey, key) + kMachineKey.size();
        const auto offset = offsets.find(lines.substr(name, key - name));
        const size_t digits = key + kInstanceKey.size();
        const size_t rest = lines.find_first_not_of("0123456789", digits);
        const uint64_t number = std::stoull(std::string(lines.substr(digits, rest - digits)));
        text.append(lines.substr(0, digits)) +=
            std::to_string(number + (offset == offsets.end() ? 0 : offset->second));
        lines.remove_prefix(rest);
    }
    return text.append(lines);
}

/// Closes the open instances. Without that, the run's last visits would seem to go on through the later runs.
std::string closingLines(const ExportJob& job, const History& history) {
    const Moment end = job.options.filter.toNs ? momentAt(history, *job.options.filter.toNs) : history.now;
    std::string text;
    for (Index index = 0; index < history.instances().size(); ++index) {
        const Instance& instance = history.instance(index);
        if (!job.includes(history.machine(instance.machine).name) || !isOpenAt(history, index, end))
            continue;
        text.append(R"({"type": "close")").append(kMachineKey) +=
            jsonString(history.machine(instance.machine).name);
        text.append(kInstanceKey).append(std::to_string(instance.ordinal)) += "}\n";
    }
    return text;
}

size_t transitionsIn(std::string_view lines) {
    constexpr std::string_view kStart = R"({"type": "transition")";
    size_t count = 0;
    for (size_t at = lines.find(kStart); at != std::string_view::npos; at = lines.find(kStart, at + 1))
        ++count;
    return count;
}

} // namespace

std::optional<Error> writeJoinedJsonLines(const ExportJob& job) {
    double total = 1;
    for (const HistoryPtr& history : job.histories)
        total += history->transitions().size();
    size_t written = 0;
    Offsets offsets;
    std::optional<Error> error;
    const auto write = [&](std::string_view lines) {
        written += transitionsIn(lines);
        const double done = static_cast<double>(written) / total;
        error = offsets.empty() ? job.write(lines, done) : job.write(renumbered(lines, offsets), done);
        return !error;
    };
    for (const HistoryPtr& history : job.histories) {
        writeJsonLines(*history, job.options.machine, job.options.filter, write);
        if (error || &history == &job.histories.back() || !write(closingLines(job, *history)))
            break;
        for (const Machine& machine : history->machines()) {
            uint32_t highest = 0;
            for (const Index instance : machine.instances)
                highest = std::max(highest, history->instance(instance).ordinal);
            offsets[jsonString(machine.name)] += highest;
        }
    }
    return error;
}

} // namespace inspector
