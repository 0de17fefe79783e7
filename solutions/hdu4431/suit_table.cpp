// Table lookup, one suit at a time.
//
// A suit's nine counts are one number in base 5. Every way to fill a suit with melds and at most
// one pair is marked once, about 22,000 in all. A draw wins if its own suit is then marked and the
// other three already are, with one pair between them: at most 18 lookups a hand.

#include <bitset>
#include <cstdio>
#include <string>

constexpr int RANKS = 9, SUITS = 4, HONOURS = 3, TILES = 34;
constexpr int POWER[RANKS + 1] = {1, 5, 25, 125, 625, 3125, 15625, 78125, 390625, 1953125};
constexpr int ORPHANS[] = {0, 8, 9, 17, 18, 26, 27, 28, 29, 30, 31, 32, 33};

using Table = std::bitset<POWER[RANKS]>;
using Tiles = unsigned long long;  // a bit for each tile

Table numbers, honours;

// Marks `code` with and without a pair, then adds each meld from `first` on.
// Melds 0 to 8 are the triplets; 9 to 15, which honours lack, are the runs.
void mark(Table &table, int melds, int counts[], int code, int first, int left) {
    table[code] = true;
    for (int rank = 0; rank < RANKS; rank++)
        if (counts[rank] <= 2) table[code + 2 * POWER[rank]] = true;
    for (int meld = first; left > 0 && meld < melds; meld++) {
        const int low = meld % RANKS, step = meld / RANKS;
        int larger = code;
        bool fits = true;
        for (int i = 0; i < 3; i++) {
            fits &= ++counts[low + i * step] <= 4;
            larger += POWER[low + i * step];
        }
        if (fits) mark(table, melds, counts, larger, meld, left - 1);
        for (int i = 0; i < 3; i++) counts[low + i * step]--;
    }
}

struct Hand {
    int counts[TILES] = {}, code[SUITS] = {}, size[SUITS] = {};

    Tiles ordinary_waits() const {
        // A suit counts as its number of pairs, or as 2 if it is not complete.
        int pairs[SUITS], total = 0;
        for (int suit = 0; suit < SUITS; suit++)
            total += pairs[suit] = table(suit)[code[suit]] ? size[suit] % 3 == 2 : 2;
        Tiles waits = 0;
        for (int suit = 0; suit < SUITS; suit++) {
            if (total - pairs[suit] + (size[suit] % 3 == 1) != 1) continue;
            for (int rank = 0, tile = suit * RANKS; rank < RANKS && tile < TILES; rank++, tile++)
                if (counts[tile] < 4 && table(suit)[code[suit] + POWER[rank]]) waits |= 1ULL << tile;
        }
        return waits;
    }

    Tiles special_waits() const {
        int pairs = 0, orphans_held = 0;
        for (int count : counts) pairs += count == 2;
        for (int tile = 0; pairs == 6 && tile < TILES; tile++)
            if (counts[tile] == 1) return 1ULL << tile;
        Tiles all = 0, missing = 0;
        for (int tile : ORPHANS) {
            orphans_held += counts[tile];
            all |= 1ULL << tile;
            missing |= Tiles(counts[tile] == 0) << tile;
        }
        if (orphans_held < 13 || (missing & (missing - 1))) return 0;
        return missing ? missing : all;
    }

    static const Table &table(int suit) { return suit == HONOURS ? honours : numbers; }
};

int next_character() {
    int c;
    while ((c = getchar_unlocked()) <= ' ' && c != EOF) {}
    return c;
}

Hand read_hand() {
    Hand hand;
    for (int i = 0; i < 13; i++) {
        const int rank = next_character() - '1', letter = next_character();
        const int suit = (letter == 's') + 2 * (letter == 'p') + 3 * (letter == 'c');
        hand.counts[suit * RANKS + rank]++;
        hand.code[suit] += POWER[rank];
        hand.size[suit]++;
    }
    return hand;
}

int main() {
    int empty[RANKS] = {}, hands = 0;
    mark(numbers, 16, empty, 0, 0, 4);
    mark(honours, 9, empty, 0, 0, 4);
    if (scanf("%d", &hands) != 1) return 1;
    std::string output;
    while (hands--) {
        const Hand hand = read_hand();
        Tiles waits = hand.ordinary_waits() | hand.special_waits();
        output += waits ? std::to_string(__builtin_popcountll(waits)) : "Nooten";
        for (; waits; waits &= waits - 1) {
            const int tile = __builtin_ctzll(waits);
            output += {' ', char('1' + tile % RANKS), "mspc"[tile / RANKS]};
        }
        output += '\n';
    }
    fwrite(output.data(), 1, output.size(), stdout);
}
