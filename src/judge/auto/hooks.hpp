// Put before a validator whose reading functions have each been given a call to one of the hooks here.
// The validator still does all its own reading and checking, from a stream that this file serves.
//
// Standard input is a line `mode seed window most_reads`, and then the input. Standard output gets
// `T length`, a line end and that much more of the input, or a line for a read or for the ending.
#pragma once
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <map>
#include <string>
#include <type_traits>
#include <unistd.h>
#include <vector>

// It would put another buffer between the validator and the stream.
#define sync_with_stdio(...) sync_with_stdio()

namespace rinkside_hooks {

typedef __int128 Int;
typedef unsigned long long Word;

inline std::string decimal(Int value) {
    if (value < 0) return "-" + decimal(-value);
    return (value >= 10 ? decimal(value / 10) : "") + char('0' + value % 10);
}

struct Bounds {
    bool is_known, is_whole;
    Int low, high;
    std::string shown;
};

struct Stream : std::streambuf {
    std::string given, text, report, name;
    size_t taken = 0, served = 0, reported = 0, reads = 0, token_at = -1, guess_at = -1;
    char mode = 'W', literal = 0;
    Word state = 1, window = 1, most_reads = 0, site = 0;
    bool wants_token = false;
    int depth = 0;
    int channel = dup(1);
    const char *stack_top = nullptr;
    // By how many a site's tokens were followed by a line end more often than by a space.
    std::map<Word, long> line_ends;
    std::map<std::string, Bounds> bounds_by_name;

    void flush() {
        if (reported < text.size()) report += "T " + decimal(text.size() - reported) + "\n" + text.substr(reported);
        reported = text.size();
        for (size_t done = 0; done < report.size();) {
            ssize_t written = ::write(channel, report.data() + done, report.size() - done);
            if (written <= 0) _exit(1);
            done += written;
        }
        report.clear();
    }

    void stop(const std::string &ending) {
        report += ending + "\n";
        flush();
        _exit(1);
    }

    void extend() {
        const bool ends_token = token_at < text.size() && text.back() > ' ';
        if (taken < given.size()) {
            text += given[taken++];
            if (mode == 'E' && ends_token && text.back() <= ' ') line_ends[site] += text.back() == '\n' ? 1 : -1;
        } else if (mode == 'E' && literal) {
            text += literal;
            literal = 0;
        } else if (mode == 'E' && wants_token && token_at >= text.size()) {
            stop("M");
        } else if (mode == 'E' && ends_token && token_at < text.size()) {
            // A reader looks past a token before it says what should follow that.
            guess_at = text.size();
            text += line_ends[site] > 0 ? '\n' : ' ';
        } else {
            flush();
        }
    }

    int underflow() override {
        if (served == text.size()) extend();
        return served < text.size() ? (unsigned char)text[served] : EOF;
    }
    int uflow() override { return underflow() == EOF ? EOF : (unsigned char)text[served++]; }
    int pbackfail(int) override { return served > 0 ? (unsigned char)text[--served] : EOF; }

    Int draw(Int low, Int high) {
        state += 0x9e3779b97f4a7c15;
        Word word = (state ^ state >> 31) * 0xd6e8feb86659fd93;
        word = (word ^ word >> 32) * 0xd6e8feb86659fd93;
        return high <= low ? low : low + (word ^ word >> 32) % (high - low + 1);
    }

    // The return addresses tell one call from another, also through a helper function.
    Word caller() {
        Word hash = 0;
        void **frame = (void **)__builtin_frame_address(0);
        for (int depth = 0; depth < 12 && frame[0] > frame && frame[0] < stack_top; depth++) {
            hash = hash * 1000003 + ((char *)frame[1] - (char *)&decimal);
            frame = (void **)frame[0];
        }
        return hash;
    }

    void note(char kind, const std::string &own_name, const std::string &rest) {
        if (mode == 'R') return;
        std::string shown = own_name.empty() || own_name[0] == '-' ? name : own_name;
        report += std::string(1, kind) + "\t" + decimal(token_at) + "\t" + decimal(site) + "\t";
        for (char letter : shown + "\t" + rest) report += letter == '\n' ? ' ' : letter;
        report += "\n";
        flush();
    }

    bool begin_token(bool is_letter = false) {
        if (depth > 1) return false;
        size_t start = served;
        while (!is_letter && start > 0 && text[start - 1] > ' ') start--;
        if (start == token_at && !is_letter) return false;
        if (mode == 'E' && ++reads > most_reads) stop("S");
        token_at = start, literal = 0, wants_token = true;
        if (mode != 'R') site = caller();
        return true;
    }

    void supply(const Bounds &bounds) {
        if (!bounds.is_known || !bounds.is_whole || token_at != text.size()) return;
        if (mode == 'E' && taken == given.size()) {
            Int centre = bounds.low > 0 ? bounds.low : bounds.high < 0 ? bounds.high : 0;
            text += decimal(draw(std::max<Int>(bounds.low, centre - window), std::min<Int>(bounds.high, centre + window)));
        } else if (mode == 'R') {
            char *end;
            Int value = std::strtoll(given.c_str() + taken, &end, 10);
            if (end == given.c_str() + taken || given[taken] <= ' ' || (bounds.low <= value && value <= bounds.high)) return;
            taken = end - given.c_str();
            text += decimal(draw(bounds.low, bounds.high));
        }
    }
};

inline Stream &stream() {
    static Stream *only = new Stream;
    return *only;
}

static const int is_started = [] {
    Stream &own = stream();
    char buffer[1 << 16];
    for (ssize_t count; (count = ::read(0, buffer, sizeof buffer)) > 0;) own.given.append(buffer, count);
    std::sscanf(own.given.substr(0, 100).c_str(), "%c %llu %llu %llu", &own.mode, &own.state, &own.window, &own.most_reads);
    own.taken = own.given.find('\n') + 1;
    own.stack_top = (const char *)environ;
    dup2(2, 1);
    cookie_io_functions_t functions = {};
    functions.read = [](void *, char *to, size_t) -> ssize_t {
        int next = stream().uflow();
        *to = next;
        return next != EOF;
    };
    stdin = fopencookie(nullptr, "r", functions);
    std::setvbuf(stdin, nullptr, _IONBF, 0);
    std::cin.rdbuf(&own);
    std::atexit([] { stream().flush(); });
    return 1;
}();

template <class T> auto text_of(const T &value, int) -> decltype(std::string(value)) { return std::string(value); }
template <class T> auto text_of(const T &value, long) -> decltype(std::string(value.src())) { return value.src(); }
template <class T> std::string text_of(const T &, ...) { return ""; }

// A regular expression for one character of these, or for one of these words.
template <class T> std::string escaped(const T &text) {
    std::string result;
    for (unsigned char letter : text) result += std::string("\\x") + "0123456789abcdef"[letter / 16] + "0123456789abcdef"[letter % 16];
    return result;
}
template <class T> std::string of_letters(const T &letters) {
    std::string all = escaped(text_of(letters, 0));
    return all.empty() ? "" : "[" + all + "]*";
}
inline std::string of_words(const std::vector<std::string> &words) {
    std::string result;
    for (const std::string &word : words) result += (result.empty() ? "" : "|") + escaped(word);
    return result;
}
template <class T> std::string of_words(const T &word) { return escaped(text_of(word, 0)); }

inline Bounds no_bounds(bool is_whole) { return {false, is_whole, 0, 0, "\t"}; }

template <class T, class U> Bounds bounds(T low, U high, bool excludes_high) {
    if (std::is_floating_point<T>::value) return {true, false, 0, 0, std::to_string((long double)low) + "\t" + std::to_string((long double)high)};
    Int first = (Int)low, last = (Int)high - excludes_high;
    return {true, true, first, last, stream().mode == 'R' ? "" : decimal(first) + "\t" + decimal(last)};
}

inline void number(const std::string &name, Bounds bounds, const std::string &places) {
    Stream &own = stream();
    if (!own.begin_token()) return;
    auto named = own.bounds_by_name.find(name);
    if (!bounds.is_known && named != own.bounds_by_name.end()) bounds = named->second;
    own.note(bounds.is_whole ? 'I' : 'D', name, bounds.shown + "\t" + places);
    own.supply(bounds);
}

// For a function that reads each of its numbers with no bounds, and checks them itself.
inline void numbers(const std::string &name, Bounds bounds) { stream().bounds_by_name[name] = bounds; }

inline void text(const std::string &name, Bounds lengths, const std::string &pattern, bool is_letter) {
    if (stream().begin_token(is_letter)) stream().note('X', name, lengths.shown + "\t" + pattern);
}

inline void literal(char wanted) {
    Stream &own = stream();
    if (own.depth > 1) return;
    own.wants_token = false;
    if (own.guess_at + 1 == own.text.size() && own.guess_at != size_t(-1)) {
        own.token_at = own.guess_at;
        if (own.text.back() != wanted) own.note('L', "", decimal((unsigned char)wanted)), own.stop("M");
        own.line_ends[own.site] += wanted == '\n' ? 1 : -1;
        own.guess_at = -1;
    } else {
        own.literal = wanted > 0 ? wanted : 0;
    }
}

// Only the outermost reading function says what is wanted.
struct Reading {
    Reading() { stream().depth++; }
    ~Reading() { stream().depth--; }
};

// Gives its name to what is read until the end of the statement.
struct Named {
    explicit Named(const char *name) { stream().name = name; }
    ~Named() { stream().name.clear(); }
};

}  // namespace rinkside_hooks
