#pragma once

#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>

namespace loomglass {

/// Streams one JSON document, valid UTF-8 whatever the text, and ends it with a line break.
///
///     json.object([&] {
///         json.field("count", 3);
///         json.array("names", [&] { json.value("a"); });
///     });
class JsonWriter {
public:
    explicit JsonWriter(std::ostream& out) : out_(out) {}

    template <std::invocable Body>
    void object(Body&& body) {
        open('{');
        body();
        close('}');
    }
    template <std::invocable Body>
    void array(Body&& body) {
        open('[');
        body();
        close(']');
    }

    template <std::invocable Body>
    void object(std::string_view name, Body&& body) {
        key(name);
        object(body);
    }
    template <std::invocable Body>
    void array(std::string_view name, Body&& body) {
        key(name);
        array(body);
    }
    template <class Value>
    void field(std::string_view name, const Value& content) {
        key(name);
        value(content);
    }

    void key(std::string_view name);

    void value(std::string_view text);
    void value(const char* text) { value(std::string_view(text)); }
    void value(std::nullptr_t) { literal("null"); }
    void value(bool truth) { literal(truth ? "true" : "false"); }
    /// JSON has no NaN or infinity: they become null.
    void value(double number);
    template <std::integral Number>
    void value(Number number) {
        literal(std::to_string(number));
    }

    /// A value that is JSON already, as from `quote`.
    void literal(std::string_view json);
    /// For text that is written many times.
    static std::string quote(std::string_view text);

private:
    void open(char bracket);
    void close(char bracket);
    void beginValue();
    void endValue();

    std::ostream& out_;
    std::string buffer_;
    int depth_ = 0;
    bool needsComma_ = false;
};

} // namespace loomglass
