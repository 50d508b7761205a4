#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

typedef __int128 Int;
const Int MOST = ~((unsigned __int128)1 << 127);
const Int LEAST = -MOST - 1;

// Arithmetic saturates, so that no input can wrap its way into a bound.
inline Int add(Int a, Int b) {
    Int sum;
    return __builtin_add_overflow(a, b, &sum) ? (a < 0 ? LEAST : MOST) : sum;
}
inline Int subtract(Int a, Int b) {
    Int difference;
    return __builtin_sub_overflow(a, b, &difference) ? (a < 0 ? LEAST : MOST) : difference;
}
inline Int multiply(Int a, Int b) {
    Int product;
    return __builtin_mul_overflow(a, b, &product) ? ((a < 0) != (b < 0) ? LEAST : MOST) : product;
}
inline Int divide(Int a, Int b) {
    if (b == 0 || b == -1) return b == 0 ? 0 : subtract(0, a);
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}
inline Int modulo(Int a, Int b) {
    if (b == 0 || b == -1) return 0;
    Int rest = a % b;
    return rest >= 0 ? rest : b < 0 ? rest - b : rest + b;
}
inline Int power(Int a, Int b) {
    if (b < 0) return 0;
    Int result = 1;
    for (Int left = std::min<Int>(b, 128 + b % 2); left > 0; left--) result = multiply(result, a);
    return result;
}
inline Int least(Int a, Int b) { return a < b ? a : b; }
inline Int most(Int a, Int b) { return a < b ? b : a; }
inline Int apart(Int a, Int b) { return subtract(most(a, b), least(a, b)); }
inline Int wide(long long high, unsigned long long low) { return (Int)high * ((Int)1 << 64) + low; }

std::string input;
size_t at = 0;
bool is_mid_line = false;

inline void require(bool holds, const char *what) {
    if (holds) return;
    long line = 1 + std::count(input.begin(), input.begin() + at, '\n');
    std::fprintf(stderr, "near line %ld: expected %s\n", line, what);
    std::exit(43);
}

inline int peek() { return at < input.size() ? (unsigned char)input[at] : -1; }
inline bool takes(char wanted) { return peek() == wanted && ++at; }

inline void start_token() {
    require(!is_mid_line || takes(' '), "a space");
    is_mid_line = true;
}

inline void end_line() {
    require(takes('\n'), "the end of the line");
    is_mid_line = false;
}

inline std::string next_token() {
    size_t end = at;
    while (end < input.size() && (unsigned char)input[end] > ' ') end++;
    return input.substr(at, end - at);
}

inline std::string read_token() {
    start_token();
    std::string token = next_token();
    at += token.size();
    return token;
}

inline Int checked_size(Int value) {
    require(value >= 0, "a size of at least 0");
    return value;
}

inline int read_digits(Int &value) {
    int count = 0;
    for (; peek() >= '0' && peek() <= '9'; count++) {
        int digit = input[at++] - '0';
        value = value >> 100 ? add(multiply(value, 10), digit) : value * 10 + digit;
    }
    return count;
}

// No plus sign, leading zero or negative zero. The result is scaled by 10^most_places.
inline Int read_number(const char *what, int fewest_places, int most_places) {
    start_token();
    bool is_negative = takes('-'), starts_with_zero = peek() == '0';
    Int value = 0;
    int length = read_digits(value), places = 0;
    if (takes('.')) require((places = read_digits(value)) > 0, what);
    require(length > 0 && !(starts_with_zero && length > 1) && !(is_negative && value == 0), what);
    require(peek() <= ' ' && fewest_places <= places && places <= most_places, what);
    for (; places < most_places; places++) value = multiply(value, 10);
    return is_negative ? -value : value;
}

inline Int count_among(const std::string &text, const std::string &letters) {
    return std::count_if(text.begin(), text.end(), [&](char c) { return letters.find(c) != letters.npos; });
}

template <class T> bool all_differ(std::vector<T> items) {
    std::sort(items.begin(), items.end());
    return std::adjacent_find(items.begin(), items.end()) == items.end();
}

// One field as it is read. Each reader returns a number, a word's place or a string's length.
struct Field {
    const char *what;
    Int low, high;
    std::string text;
    std::vector<Int> values;
    std::vector<std::string> texts;

    Field(const char *what, Int low, Int high) : what(what), low(low), high(high) {}

    Int bounded(Int value) {
        require(low <= value && value <= high, what);
        return value;
    }

    Int number(int fewest_places, int most_places) { return bounded(read_number(what, fewest_places, most_places)); }

    Int word(const std::vector<std::string> &words) {
        text = read_token();
        size_t place = std::find(words.begin(), words.end(), text) - words.begin();
        require(place < words.size(), what);
        return bounded(place);
    }

    Int letters(const std::string &alphabet, bool may_be_empty) {
        bool is_empty = may_be_empty && peek() == '\n';
        if (!is_empty) start_token();
        size_t end = std::min(input.find_first_not_of(alphabet, at), input.size());
        text = input.substr(at, end - at);
        at = end;
        require(peek() <= ' ' && (is_empty || !text.empty()), what);
        return bounded(text.size());
    }

    bool is_symmetric(size_t width) {
        for (size_t index = 0; index < values.size(); index++) {
            size_t mirror = index % width * width + index / width;
            if (mirror < index && values[index] != values[mirror]) return false;
        }
        return true;
    }
};

struct Graph {
    Int vertices, base;
    std::vector<std::pair<Int, Int>> edges;

    Graph(Int vertices, Int base) : vertices(least(most(vertices, 0), ~0ULL)), base(base) {}

    void read_edge() {
        Field vertex("a vertex", base, base + vertices - 1);
        Int from = vertex.number(0, 0);
        edges.emplace_back(from, vertex.number(0, 0));
    }

    void check(bool simple, bool connected, bool directed, bool acyclic) {
        // Only the vertices that edges touch are stored, however many the input claims.
        std::map<Int, size_t> ids;
        std::vector<std::pair<size_t, size_t>> ends;
        for (auto edge : edges) {
            require(edge.first != edge.second || !(simple || acyclic), "no loop");
            if (!directed && edge.first > edge.second) std::swap(edge.first, edge.second);
            size_t from = ids.emplace(edge.first, ids.size()).first->second;
            ends.emplace_back(from, ids.emplace(edge.second, ids.size()).first->second);
        }
        require(!simple || all_differ(ends), "no repeated edge");
        std::vector<size_t> leaders(ids.size()), incoming(ids.size()), sources;
        std::vector<std::vector<size_t>> next(ids.size());
        for (size_t vertex = 0; vertex < ids.size(); vertex++) leaders[vertex] = vertex;
        auto leader = [&](size_t vertex) {
            while (leaders[vertex] != vertex) vertex = leaders[vertex] = leaders[leaders[vertex]];
            return vertex;
        };
        Int parts = vertices;
        for (auto edge : ends) {
            size_t a = leader(edge.first), b = leader(edge.second);
            require(a != b || !acyclic || directed, "no cycle");
            parts -= a != b;
            leaders[a] = b;
            next[edge.first].push_back(edge.second);
            incoming[edge.second]++;
        }
        require(!connected || parts <= 1, "a connected graph");
        for (size_t vertex = 0; vertex < ids.size(); vertex++)
            if (incoming[vertex] == 0) sources.push_back(vertex);
        for (size_t done = 0; done < sources.size(); done++)
            for (size_t to : next[sources[done]])
                if (--incoming[to] == 0) sources.push_back(to);
        require(!(acyclic && directed) || sources.size() == ids.size(), "no cycle");
    }
};

inline int validate(void (*read)()) {
    char buffer[1 << 16];
    while (size_t count = std::fread(buffer, 1, sizeof buffer, stdin)) input.append(buffer, count);
    read();
    require(peek() < 0, "the end of the input");
    return 42;
}
