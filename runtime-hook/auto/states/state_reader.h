// Reads the states that a place holds, and names them.
#pragma once

#include "auto/shared/orders.h"
#include "auto/states/classes.h"

#include <set>

namespace statescope::preload {

struct Layer {
    /// Equal names have equal addresses, which last.
    const std::string* name = nullptr;
    /// The object's address, or 0.
    uintptr_t token = 0;
    /// Null unless it is an object of a family.
    const Family* family = nullptr;

    bool operator==(const Layer&) const = default;
};

using Layers = std::vector<Layer>;

class StateReader {
public:
    StateReader(std::vector<Module> modules, const Orders& orders);

    /// The address that a place's hops lead to from its root's: 0 at a null pointer, and nothing at a bad
    /// one.
    static std::optional<uintptr_t> follow(Memory& memory, const Place& place, uintptr_t root);
    /// First to last. Nothing if what is there is not what the place says. `known` is null for a place that
    /// the search has found, whose objects must all be of one family.
    std::optional<Layers> read(Memory& memory, const Place& place, const KnownPlace* known, uintptr_t holder);

    /// Of the object there; null if there is none.
    const Family* familyAt(Memory& memory, uintptr_t object);
    /// Whether a global that is mostly function pointers is there, as C games make their states.
    bool isFunctionTable(Memory& memory, uintptr_t address);
    /// The executable's symbol at that address; empty if it has none.
    std::string symbolAt(uintptr_t address) const;

    const std::vector<Module>& modules() const { return m_modules; }
    const Module& program() const { return m_modules.front(); }
    const Classes& classes() const { return m_classes; }

private:
    std::optional<Layer> layerOf(Memory& memory, const Place& place, const KnownPlace* known, Word item);
    std::optional<Layer> objectLayer(Memory& memory, const KnownPlace* known, uintptr_t object);
    std::optional<Layer> numberLayer(const Place& place, const KnownPlace& known, Word item);
    const std::string* intern(const std::string& name) { return &*m_names.insert(name).first; }

    const Orders& m_orders;
    std::vector<Module> m_modules;
    Classes m_classes;
    std::set<std::string> m_names;
};

} // namespace statescope::preload
