#pragma once

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <algorithm>

#include "core/base/strings.hpp"

// These functions add options whose values CLI11 would parse or describe badly by itself.
namespace fixwright::cli {

/// Splits an option's value. An empty value stays one item, so that it is validated and not silently dropped.
inline Strings split_value(const std::string& value, char separator) {
  return value.empty() ? Strings{value} : split_copies(value, separator);
}

/// Adds an option that takes one of a fixed set of words. `parse` turns the word into an optional value, and `store`
/// receives the value. With a `separator`, the option takes a list of words.
CLI::Option* add_words(CLI::App& app, const std::string& flag, const std::string& choices, const std::string& help,
                       const auto& parse, auto store, char separator = '\0') {
  const auto parse_and_store = [=](const std::string& words) {
    for (const auto& word : split_value(words, separator)) {
      const auto value = parse(word);
      if (!value) throw CLI::ValidationError(fmt::format("{} takes {}, not `{}`", flag, choices, word));
      store(*value);
    }
  };
  return app.add_option_function<std::string>(flag, parse_and_store, fmt::format("{}: {}", help, choices))
      ->trigger_on_parse()
      ->type_name(separator == '\0' ? "WORD" : "A,B");
}

CLI::Option* add_count(CLI::App& app, const std::string& flag, const std::string& help, auto store) {
  const auto parse = [](const std::string& word) {
    const auto number = parse_integer(word);
    return number >= 0 && number <= INT32_MAX ? number : std::nullopt;
  };
  return add_words(app, flag, "a whole number", help, parse, store)->description(help)->type_name("N");
}

inline CLI::Option* add_list(CLI::App& app, const std::string& flag, Strings& values, const std::string& type,
                             const std::string& help, char separator = '\0') {
  // CLI11's own vectors would split a value in brackets, such as a glob or a shell test.
  const auto add = [&values, separator](const std::string& given) {
    std::ranges::move(split_value(given, separator), std::back_inserter(values));
  };
  return app.add_option_function<std::string>(flag, add, help)->trigger_on_parse()->type_name(type);
}

}  // namespace fixwright::cli
