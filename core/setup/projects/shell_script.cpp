#include "core/setup/projects/shell_script.hpp"

#include <re2/re2.h>

#include <utility>

#include "core/base/strings.hpp"
#include "core/exec/shell.hpp"

namespace fixwright {
namespace {

class ScriptReader {
public:
  explicit ScriptReader(std::string_view script) : rest_(script) {}

  ShellScript read() && {
    while (!rest_.empty()) read_next();
    end_command();
    return std::move(script_);
  }

private:
  std::string_view take(std::size_t count) {
    const auto taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  bool is_at(std::string_view characters) const { return !rest_.empty() && contains(characters, rest_.substr(0, 1)); }

  void read_next() {
    if (rest_.starts_with("\\\n")) {
      take(2);
    } else if (is_at(" \t\r")) {
      take(1);
      end_word();
    } else if (is_at("#") && word_.spelled.empty()) {
      take(rest_.find('\n'));
    } else if (rest_.starts_with("&&") || is_at(";\n")) {
      take(is_at("&") ? 2 : 1);
      end_command();
    } else if (is_at("|&()")) {
      take(1);
      script_.is_sequence = false;
      end_command();
    } else if (is_at("<>")) {
      read_redirection();
    } else {
      read_word_part();
    }
  }

  void read_redirection() {
    // A number before the sign names the stream.
    if (parse_integer(word_.spelled)) word_ = {};
    end_word();
    take(rest_.find_first_not_of("<>&"));
    script_.is_sequence = false;
    skips_word_ = true;
  }

  void read_word_part() {
    const auto start = rest_;
    if (is_at("'\"")) {
      const auto quote = take(1);
      while (!rest_.empty() && !is_at(quote)) {
        if (quote == "\"" && (rest_.starts_with("\\\"") || rest_.starts_with("\\\\"))) take(1);
        word_.text += take(1);
      }
      take(1);
    } else if (rest_.starts_with("$(")) {
      word_.text += take(rest_.find(')'));
      word_.text += take(1);
    } else {
      if (is_at("\\")) take(1);
      word_.text += take(1);
    }
    word_.spelled += start.substr(0, start.size() - rest_.size());
  }

  void end_word() {
    if (word_.spelled.empty()) return;
    if (!std::exchange(skips_word_, false)) command_.push_back(word_);
    word_ = {};
  }

  void end_command() {
    end_word();
    if (!command_.empty()) script_.commands.push_back(std::exchange(command_, {}));
  }

  std::string_view rest_;
  ShellScript script_;
  ShellWords command_;
  ShellWord word_;
  bool skips_word_ = false;  ///< The next word is the target of a redirection.
};

}  // namespace

ShellWord ShellWord::of(const std::string& text) {
  static const RE2 plain(R"([\w./=:,@+-]+)");
  return {text, RE2::FullMatch(text, plain) ? text : shell_quoted(text)};
}

ShellScript parse_shell_script(std::string_view script) {
  return ScriptReader(script).read();
}

std::string spelled(const ShellWords& words) {
  Strings parts;
  for (const auto& word : words) parts.push_back(word.spelled);
  return join(parts, " ");
}

bool is_assignment(const ShellWord& word) {
  static const RE2 start(R"(^[A-Za-z_]\w*=)");
  return RE2::PartialMatch(word.spelled, start);
}

}  // namespace fixwright
