// The hook's own containers, against the standard library's.
#include "base/keyed_array.h"

#include <QTest>

#include <map>
#include <random>

using namespace statescope::base;

namespace {

struct Item {
    uint32_t key;
    int value;
};

uint32_t keyOf(const Item& item) {
    return item.key;
}

} // namespace

class TestContainers : public QObject {
    Q_OBJECT

private slots:
    void aKeyedArrayFindsWhatAMapDoes() {
        std::mt19937 dice(1);
        KeyedArray<Item, keyOf> array;
        for (const uint32_t keys : {3000U, 20U, 70U}) {
            std::map<uint32_t, int> map;
            array.clear();
            for (int step = 0; step < 20'000; ++step) {
                const auto key = static_cast<uint32_t>(dice() % keys * 4096);
                const Item* found = array.find(key);
                QCOMPARE(found ? found->value : -1, map.count(key) ? map[key] : -1);
                if (!found) {
                    QVERIFY(array.push({key, map[key] = step}));
                } else if (dice() % 2 == 0) {
                    array.erase(static_cast<size_t>(found - array.data()));
                    map.erase(key);
                }
                QCOMPARE(array.size(), map.size());
            }
        }
    }

    void anArrayKeepsItsItemsAsItOutgrowsItsOwnRoom() {
        Array<int, 4> array;
        std::vector<int> pushed;
        for (int number = 0; number < 40; ++number) {
            QVERIFY(array.push(pushed.emplace_back(number * 3)));
            QCOMPARE(std::vector<int>(array.begin(), array.end()), pushed);
        }
    }
};

QTEST_GUILESS_MAIN(TestContainers)
#include "test_containers.moc"
