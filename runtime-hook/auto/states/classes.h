// The game's classes, from the type information that the C++ ABI keeps even in a stripped executable.
#pragma once

#include "auto/states/memory.h"

#include <unordered_map>

namespace statescope::preload {

/// The classes that derive from one base which is named like a state, or which `--base` names.
struct Family {
    std::string name;
    /// Of those from which no other derives.
    std::vector<std::string> states;
};

struct Class {
    /// In a family: without its namespace, unless another member would have the same name.
    std::string name;
    const Family* family = nullptr;
};

class Classes {
public:
    /// The least number of classes that make a family, unless `--base` names it.
    static constexpr size_t kLeastMembers = 3;

    Classes(const std::vector<Module>& modules, const std::vector<std::string>& bases);

    /// Of an object that begins with this word; null if that is not the address of a virtual table.
    const Class* ofTable(Word table);

    size_t count() const { return m_types.size(); }
    const std::vector<std::unique_ptr<Family>>& families() const { return m_families; }
    /// Those of `bases` that name no class.
    const std::vector<std::string>& unknownBases() const { return m_unknownBases; }

private:
    enum class Inheritance { NotAClass, None, Single, Multiple };
    struct Type : Class {
        std::string mangled;
        std::vector<Type*> bases;
        std::vector<Type*> derived;
    };

    void search(Range range);
    Inheritance inheritanceOf(Word table);
    /// Null if there is no class's type information there.
    Type* typeAt(uintptr_t address, int depth = 0);
    static const std::string& nameOf(Type& type);
    static std::vector<Type*> descendantsOf(Type& type);
    void makeFamilies(const std::vector<std::string>& bases);
    void makeFamily(Type& base);
    bool isInAnyModule(Word address) const;
    bool isGamesConstant(Word address) const;

    CachedMemory m_memory{256};
    /// Sorted.
    std::vector<Range> m_modules;
    std::vector<Range> m_constants;
    std::unordered_map<Word, Inheritance> m_inheritances;
    std::unordered_map<uintptr_t, std::unique_ptr<Type>> m_types;
    /// In the order found, which is the same in every run.
    std::vector<Type*> m_ordered;
    std::unordered_map<Word, const Class*> m_tables;
    std::vector<std::unique_ptr<Family>> m_families;
    std::vector<std::string> m_unknownBases;
};

} // namespace statescope::preload
