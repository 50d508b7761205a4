
inline bool is_prime(Int number) {
    typedef unsigned __int128 Wide;
    if (number < 2 || number > (Int)~0ULL) return false;
    for (Wide base : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}) {
        if (number % base == 0) return (Wide)number == base;
        Wide odd = number - 1, value = 1;
        while (odd % 2 == 0) odd /= 2;
        for (Wide left = odd, square = base; left > 0; left /= 2, square = square * square % number)
            if (left % 2) value = value * square % number;
        if (value == 1) continue;
        for (; value != (Wide)number - 1; value = value * value % number)
            if ((odd *= 2) == (Wide)number - 1) return false;
    }
    return true;
}

inline void check_border(const std::string &row, char border, bool is_outer) {
    for (size_t column = 0; column < row.size(); column++)
        if (is_outer || column == 0 || column + 1 == row.size()) require(row[column] == border, "the border");
}

inline void check_brackets(const std::string &text, char opening) {
    long depth = 0;
    for (char letter : text) require((depth += letter == opening ? 1 : -1) >= 0, "balanced brackets");
    require(depth == 0, "balanced brackets");
}

typedef std::pair<Int, Int> Point;

// Each vertex that `start` reaches, and whether by a path of odd length.
inline void visit(const std::multimap<Int, Int> &arcs, Int start, std::map<Int, bool> &is_odd) {
    if (!is_odd.emplace(start, false).second) return;
    for (std::vector<Int> pending{start}; !pending.empty();) {
        Int from = pending.back();
        pending.pop_back();
        for (auto arc = arcs.lower_bound(from); arc != arcs.end() && arc->first == from; ++arc)
            if (is_odd.emplace(arc->second, !is_odd[from]).second) pending.push_back(arc->second);
    }
}

inline std::multimap<Int, Int> arcs_of(const Graph &graph, bool directed) {
    std::multimap<Int, Int> arcs(graph.edges.begin(), graph.edges.end());
    if (!directed)
        for (Point edge : graph.edges) arcs.emplace(edge.second, edge.first);
    return arcs;
}

inline void check_path(const Graph &graph, bool directed, Int from, Int to) {
    std::map<Int, bool> reached;
    visit(arcs_of(graph, directed), from, reached);
    require(reached.count(to), "a path between the two ends");
}

inline void check_bipartite(const Graph &graph) {
    auto arcs = arcs_of(graph, false);
    std::map<Int, bool> is_odd;
    for (Point edge : graph.edges) {
        visit(arcs, edge.first, is_odd);
        require(is_odd[edge.first] != is_odd[edge.second], "a bipartite graph");
    }
}

inline void check_grid(const Graph &graph, Int width) {
    width = most(width, 1);
    for (Point edge : graph.edges) {
        Int gap = apart(edge.first, edge.second), later = most(edge.first, edge.second) - graph.base;
        require(gap == width || (gap == 1 && later % width != 0), "neighbours in the grid");
    }
}

inline void check_ends(const Graph &graph, bool ascending) {
    for (Point edge : graph.edges)
        require(ascending ? edge.first < edge.second : edge.first != edge.second, "no loop, and the stated order");
}

inline int turn(Point a, Point b, Point c) {
    Int cross = (b.first - a.first) * (c.second - a.second) - (b.second - a.second) * (c.first - a.first);
    return (cross > 0) - (cross < 0);
}

inline void check_general_position(const std::vector<Point> &points) {
    for (size_t last = 2; last < points.size(); last++) {
        std::vector<Point> vectors;
        for (size_t other = 0; other < last; other++) {
            Int x = points[other].first - points[last].first, y = points[other].second - points[last].second;
            vectors.push_back(std::max(Point(x, y), Point(-x, -y)));
        }
        std::sort(vectors.begin(), vectors.end(), [](Point a, Point b) { return turn(Point(), a, b) > 0; });
        for (size_t index = 1; index < last; index++)
            require(turn(Point(), vectors[index - 1], vectors[index]) != 0, "no three points on a line");
    }
}

// Sides are ordered from bottom to top among those that one vertical line meets.
struct Side {
    Point left, right;
    size_t number;

    int compare(const Side &other) const {
        if (left > other.left) return -other.compare(*this);
        if (int side = turn(left, right, other.left)) return -side;
        if (int side = turn(left, right, other.right)) return -side;
        return (number > other.number) - (number < other.number);
    }
    bool operator<(const Side &other) const { return compare(other) < 0; }
    bool straddles(const Side &other) const { return turn(left, right, other.left) * turn(left, right, other.right) <= 0; }
};

inline void check_polygon(const std::vector<Point> &points, bool convex, bool strict, int turning) {
    const size_t count = points.size();
    require(count >= 3, "at least 3 vertices");
    auto vertex = [&](size_t index) { return points[index % count]; };
    auto turn_at = [&](size_t index) { return turn(vertex(index + count - 1), vertex(index), vertex(index + 1)); };
    const int way = turn_at(std::min_element(points.begin(), points.end()) - points.begin());
    require(turning == 0 || turning == way, "the other order of the vertices");
    std::vector<Side> sides;
    std::vector<std::pair<std::pair<Point, bool>, size_t>> events;
    for (size_t index = 0; index < count; index++) {
        Point before = vertex(index + count - 1), own = vertex(index), after = vertex(index + 1);
        require(turn_at(index) != 0 || (!strict && (before < own) != (after < own)), "a corner");
        require(!convex || turn_at(index) != -way, "a convex polygon");
        sides.push_back({std::min(own, after), std::max(own, after), index});
        events.push_back({{sides.back().left, true}, index});
        events.push_back({{sides.back().right, false}, index});
    }
    auto keep_apart = [&](const Side &a, const Side &b) {
        if ((a.number + 1) % count == b.number || (b.number + 1) % count == a.number) return;
        bool overlap = std::max(a.left, b.left) <= std::min(a.right, b.right);
        require(!(overlap && a.straddles(b) && b.straddles(a)), "a simple polygon");
    };
    std::sort(events.begin(), events.end());
    std::set<Side> open;
    for (auto event : events) {
        const Side &own = sides[event.second];
        open.erase(own);
        auto above = open.lower_bound(own);
        bool has_above = above != open.end(), has_below = above != open.begin(), starts = event.first.second;
        if (has_below && (starts || has_above)) keep_apart(*std::prev(above), starts ? own : *above);
        if (starts && has_above) keep_apart(own, *above);
        if (starts) open.insert(own);
    }
}
