// What a function solver in C++ needs: the site's headers and types, and JSON for each type.
// See build/functions/cpp.py. The solver may define its own nodes, so only their members are used.
#pragma GCC system_header
#if !__has_include(<bits/stdc++.h>)
#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <cassert>
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <deque>
#include <functional>
#include <iomanip>
#include <iostream>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <queue>
#include <random>
#include <set>
#include <sstream>
#include <stack>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>
#endif
#include <unistd.h>

#ifndef JUDGE_HAS_ListNode
struct ListNode {
    int val;
    ListNode *next;
    ListNode(int val = 0, ListNode *next = nullptr) : val(val), next(next) {}
};
#endif
#ifndef JUDGE_HAS_TreeNode
struct TreeNode {
    int val;
    TreeNode *left, *right;
    TreeNode(int val = 0, TreeNode *left = nullptr, TreeNode *right = nullptr)
        : val(val), left(left), right(right) {}
};
#endif

namespace judge {

constexpr int MISFIT = 87, MAX_NODES = 10000000;

// This is set before the solver's own globals are, which may print.
static const int answer_file = [] { int file = dup(1); return dup2(2, 1), file; }();
static std::string input, output;
static const char *at;
static void *first_tree;
static bool names_nodes;  // an argument was the value of a node

[[noreturn]] static void stop(int status, const char *cause, const char *first = "", const char *second = "") {
    std::fflush(stdout);
    std::fprintf(stderr, "\n");
    std::fprintf(stderr, cause, first, second);
    std::fprintf(stderr, "\n");
    _exit(status);
}

#if __cpp_explicit_this_parameter
#define JUDGE_THIS this
template <class Lambda> Lambda recursive(Lambda lambda) { return lambda; }
#else
#define JUDGE_THIS
template <class Lambda> struct Recursive {
    mutable Lambda lambda;
    template <class... Types> auto operator()(Types &&...arguments) const -> decltype(auto) {
        return lambda(*this, std::forward<Types>(arguments)...);
    }
};
template <class Lambda> Recursive<Lambda> recursive(Lambda lambda) { return {lambda}; }
#endif

static char peek() {
    while (*at && (unsigned char) *at <= ' ') at++;
    return *at;
}

[[noreturn]] static void unlike(const char *type) {
    std::string found(at, std::min<size_t>(std::strcspn(at, ",]\n"), 30));
    stop(MISFIT, "it has %s where the function takes %s",
         *at == '[' ? "a list" : *at == '"' ? "a string" : found.empty() ? "nothing" : found.c_str(), type);
}

static bool take(const char *word) {
    size_t size = std::strlen(word);
    bool is_there = peek() && !std::strncmp(at, word, size);
    at += is_there * size;
    return is_there;
}

// For the items of a list: `for (bool more = open(); more; more = next())`.
static bool open() { return take("[") ? !take("]") : (unlike("a list"), false); }
static bool next() { return take(",") || (!take("]") && (unlike("the end of a list"), false)); }

static unsigned read_code_unit() {
    if (strnlen(at, 4) < 4) unlike("a string");
    at += 4;
    return std::strtoul(std::string(at - 4, 4).c_str(), nullptr, 16);
}

static void append_utf8(std::string &text, unsigned code) {
    int more = (code > 0x7f) + (code > 0x7ff) + (code > 0xffff);
    text += char((more ? 0xff80 >> more : 0) | code >> 6 * more);
    while (more--) text += char(0x80 | (code >> 6 * more & 0x3f));
}

static void read(std::string &text) {
    if (!take("\"")) unlike("a string");
    while (*at != '"') {
        if (!*at || (*at == '\\' && !at[1])) unlike("the end of a string");
        const char *letters = "bfnrt";
        if (*at != '\\') text += *at++;
        else if (at += 2; at[-1] == 'u') {
            unsigned code = read_code_unit();
            if (code >> 10 == 0x36 && at[0] == '\\' && at[1] == 'u')
                at += 2, code = 0x10000 + ((code & 0x3ff) << 10 | (read_code_unit() & 0x3ff));
            append_utf8(text, code);
        } else if (const char *known = std::strchr(letters, at[-1])) text += "\b\f\n\r\t"[known - letters];
        else text += at[-1];
    }
    at++;
}

static void read(char &letter) {
    if (peek() != '"') unlike("a character");
    std::string text;
    read(text);
    if (text.size() != 1) stop(MISFIT, "it has a string where the function takes a character");
    letter = text[0];
}

static void read(bool &value) {
    if (!(value = take("true")) && !take("false")) unlike("true or false");
}

static void read(std::string_view &view) {
    std::string *text = new std::string;
    read(*text), view = *text;
}

template <class T> std::enable_if_t<std::is_arithmetic_v<T>> read(T &number) {
    char *end;
    peek(), errno = 0;
    if constexpr (std::is_floating_point_v<T>) number = std::strtod(at, &end);
    else if constexpr (std::is_unsigned_v<T>) {
        unsigned long long whole = std::strtoull(at, &end, 10);
        if ((number = T(whole)) != whole || *at == '-') errno = ERANGE;
    } else {
        long long whole = std::strtoll(at, &end, 10);
        if ((number = T(whole)) != whole) errno = ERANGE;
    }
    if (end == at || (std::is_integral_v<T> && (errno || *end == '.' || *end == 'e')))
        unlike(std::is_floating_point_v<T> ? "double" : sizeof(T) > 4 ? "long long" : "int");
    at = end;
}

template <class Node> auto read(Node *&head) -> decltype(void(head->next)) {
    Node **place = &(head = nullptr);
    for (bool more = open(); more; more = next()) {
        int value;
        read(value);
        place = &(*place = new Node(value))->next;
        *place = nullptr;
    }
}

template <class Node> Node *find(Node *node, int value) {
    if (!node || node->val == value) return node;
    Node *found = judge::find(node->left, value);
    return found ? found : judge::find(node->right, value);
}

template <class Node> auto read(Node *&root) -> decltype(void(root->left)) {
    int value;
    if (peek() != '[' && first_tree) {
        read(value), names_nodes = true;
        if (!(root = judge::find((Node *) first_tree, value))) root = new Node(value);
        return;
    }
    std::vector<Node **> places{&(root = nullptr)};
    size_t filled = 0;
    for (bool more = open(); more; more = next(), filled++) {
        if (take("null")) continue;
        if (filled >= places.size()) stop(MISFIT, "a node of its tree has no parent");
        read(value);
        Node *node = *places[filled] = new Node(value);
        places.push_back(&(node->left = nullptr));
        places.push_back(&(node->right = nullptr));
    }
    if (!first_tree) first_tree = root;
}

template <class T> void read(std::vector<T> &items) {
    for (bool more = open(); more; more = next()) {
        T item{};
        judge::read(item);
        items.push_back(std::move(item));
    }
    items.shrink_to_fit();  // so that a sanitizer sees an index past its end
}

static void write(std::string_view text) {
    output += '"';
    for (unsigned char letter : text) {
        char escaped[8];
        if (letter < ' ') std::snprintf(escaped, sizeof escaped, "\\u%04x", letter), output += escaped;
        else output.append(letter == '"' || letter == '\\', '\\') += letter;
    }
    output += '"';
}

template <class T> std::enable_if_t<std::is_arithmetic_v<T>> write(T value) {
    char digits[40];
    if constexpr (std::is_same_v<T, bool>) output += value ? "true" : "false";
    else if constexpr (std::is_same_v<T, char>) write(std::string_view(&value, 1));
    else if constexpr (std::is_integral_v<T>) output += std::to_string(value);
    else {
        for (int count = 15; count <= 17; count++)  // the fewest that give the same number back
            if (std::snprintf(digits, sizeof digits, "%.*g", count, double(value)), std::strtod(digits, nullptr) == double(value)) break;
        output += digits;
    }
}

static void close_list() { output.back() == ',' ? void(output.back() = ']') : void(output += ']'); }

template <class Node> auto write(Node *node) -> decltype(void(node->next)) {
    output += '[';
    for (Node *fast = node; node; node = node->next) {
        write(node->val), output += ',';
        fast = fast && fast->next ? fast->next->next : nullptr;
        if (fast && fast == node->next) stop(1, "the returned list has a cycle");
    }
    close_list();
}

template <class Node> auto write(Node *root) -> decltype(void(root->left)) {
    if (names_nodes) return root ? write(root->val) : void(output += "null");
    size_t end = (output += '[').size();
    std::vector<Node *> nodes{root};
    for (size_t i = 0; i < nodes.size(); i++) {
        if (i > MAX_NODES) stop(1, "the returned tree has a cycle");
        if (Node *node = nodes[i]) {
            write(node->val), end = output.size();
            nodes.push_back(node->left), nodes.push_back(node->right);
        } else output += "null";
        output += ',';
    }
    output.resize(end), output += ']';
}

template <class T> void write(const std::vector<T> &items) {
    output += '[';
    for (const T &item : items) judge::write(item), output += ',';
    close_list();
}

static void start() {
    char chunk[65536];
    for (ssize_t size; (size = ::read(0, chunk, sizeof chunk)) > 0;) input.append(chunk, size);
    at = input.c_str();
}

static void finish() {
    output += '\n';
    for (ssize_t done = 0, size; done < ssize_t(output.size()); done += size)
        if ((size = ::write(answer_file, output.data() + done, output.size() - done)) < 0) _exit(1);
}

// Moves past one value, and returns the number of its items.
static int skip() {
    int count = 0;
    std::string text;
    if (peek() == '[') for (bool more = open(); more; more = next(), count++) skip();
    else if (*at == '"') read(text);
    else if (size_t size = std::strcspn(at, ",] \t\r\n")) at += size;
    else stop(MISFIT, "it is not one JSON value a line");
    return count;
}

static void require_count(const char *label, size_t wanted, size_t count, const char *how) {
    char numbers[100];
    std::snprintf(numbers, sizeof numbers, "%zu argument%s%s, but it has %zu", wanted, wanted == 1 ? "" : "s", how, count);
    if (count != wanted) stop(MISFIT, "%s takes %s", label, numbers);
}

template <class T, class = void> constexpr bool is_linked_list = false;
template <class T> constexpr bool is_linked_list<T *, decltype(void(T::next))> = true;

// A second line says to which node the last one is joined. A node that is returned is its position.
template <class Result, class Node> void call_with_cycle(Result (*function)(Node *&), Node *head) {
    int position;
    read(position);
    std::vector<Node *> nodes;
    for (Node *node = head; node; node = node->next) nodes.push_back(node);
    if (size_t(position) < nodes.size()) nodes.back()->next = nodes[position];
    if constexpr (std::is_same_v<Result, Node *>) {
        auto found = std::find(nodes.begin(), nodes.end(), function(head));
        write(found == nodes.end() ? -1 : found - nodes.begin());
    } else judge::write(function(head));
}

// The answer is the first argument that can be changed, or only so many of its items.
static void write_changed(long long) { output += "null"; }
template <class First, class... Rest> void write_changed(long long length, First &first, Rest &...rest) {
    if constexpr (std::is_arithmetic_v<First>) judge::write_changed(length, rest...);
    else {
        if constexpr (!std::is_pointer_v<First> && !std::is_same_v<First, std::string_view>)
            if (length < (long long) first.size()) first.resize(std::max(0LL, length));
        judge::write(first);
    }
}

template <bool returns_length, class Result, class... Types> void call(const char *label, Result (*function)(Types &...)) {
    size_t count = 0;
    for (start(); peek(); count++) skip();
    constexpr bool may_have_cycle = sizeof...(Types) == 1 && !std::is_void_v<Result> && (is_linked_list<Types> && ...);
    bool has_cycle = may_have_cycle && count == 2;
    require_count(label, sizeof...(Types), count - has_cycle, ", one a line");
    at = input.c_str();
    std::apply([&](Types &...arguments) {
        (judge::read(arguments), ...);
        if constexpr (may_have_cycle) if (has_cycle) return judge::call_with_cycle(function, arguments...);
        if constexpr (std::is_void_v<Result>) function(arguments...), judge::write_changed(LLONG_MAX, arguments...);
        else if constexpr (returns_length && std::is_integral_v<Result>) judge::write_changed(function(arguments...), arguments...);
        else judge::write(function(arguments...));
    }, *new std::tuple<Types...>());
    finish();
}

// Design problems

template <class... Types> void read_arguments(const char *label, Types &...arguments) {
    const char *begin = (peek(), at);
    if (*at != '[') unlike("a list of arguments");
    require_count(label, sizeof...(Types), skip(), "");
    at = begin, open();
    ((judge::read(arguments), next()), ...);
}

template <class Class, class Result, class... Types>
std::function<void(Class &)> method(const char *label, Result (*function)(Class &, Types &...)) {
    return [=](Class &self) {
        std::tuple<Types...> values;
        std::apply([&](Types &...arguments) {
            judge::read_arguments(label, arguments...);
            if constexpr (std::is_void_v<Result>) function(self, arguments...), output += "null";
            else judge::write(function(self, arguments...));
        }, values);
    };
}

template <class Class, class... Types>
void design(const char *name, const char *label, Class *(*create)(Types &...),
            std::initializer_list<std::pair<const char *, std::function<void(Class &)>>> methods) {
    const char *form = "it must be a list of calls that begins with \"%s\", and a list of their arguments";
    std::vector<std::string> names;
    if (start(); !(take("[") && peek() == '"')) stop(MISFIT, form, name);
    at = input.c_str(), read(names);
    const char *calls = at;
    if (names[0] != name || peek() != '[' || size_t(skip()) != names.size() || peek()) stop(MISFIT, form, name);
    at = calls, open();
    Class *self = std::apply([&](Types &...arguments) {
        return judge::read_arguments(label, arguments...), create(arguments...);
    }, *new std::tuple<Types...>());
    output = "[null";
    for (size_t i = 1; next(); i++) {
        auto found = methods.begin();
        while (found != methods.end() && names[i] != found->first) found++;
        if (found == methods.end()) stop(MISFIT, "%s has no method %s", name, names[i].c_str());
        output += ',', found->second(*self);
    }
    output += ']', finish();
}

}  // namespace judge

using namespace std;
