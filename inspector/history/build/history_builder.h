// The one decoder: turns a stream of records, from whatever source, into a History.
#pragma once

#include "base/result.h"
#include "history/history.h"

#include <string_view>

namespace inspector {

struct AutoRun;

class HistoryBuilder {
public:
    explicit HistoryBuilder(ShapeChoices shapes = {});
    ~HistoryBuilder();
    HistoryBuilder(const HistoryBuilder&) = delete;
    HistoryBuilder& operator=(const HistoryBuilder&) = delete;

    /// Takes any number of whole records, and skips the kinds that it does not know. It fails on a newer
    /// major version or a record that makes no sense; the history then keeps what came before, with the
    /// error among its notes, and takes nothing more but Remarks.
    std::optional<Error> add(std::string_view records);
    /// How many of the game's transitions, held or not, came before a moment of the history.
    uint64_t transitionsBefore(Moment moment) const;

    /// Changes with the next add().
    const History& history() const;
    /// Cheap, and safe to hand to another thread.
    HistoryPtr snapshot() const;
    /// The same for what the records of auto_records.h say; null if there were none.
    std::shared_ptr<const AutoRun> autoRun() const;
    /// Whether the history has been made anew since the last call, because other candidates are shown. No
    /// index of the old one holds.
    bool takeRebuilt();

private:
    class Decoder;
    struct Auto;
    ShapeChoices m_shapes;
    std::unique_ptr<Auto> m_auto;
    std::unique_ptr<Decoder> m_decoder;
};

} // namespace inspector
