#include "core/verify/silencing/code_lines.hpp"

#include <algorithm>

#include "core/system/glob.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

/// The marks around a comment or a long string. An empty `close` stands for the end of the line.
struct Delimiters {
  std::string_view open;
  std::string_view close;
};

std::vector<Delimiters> delimiters_for(const std::string& path) {
  static const Strings like_c{"*.[ch]",  "*.[ch]pp", "*.[ch]xx", "*.cc",   "*.hh",   "*.m",
                              "*.mm",    "*.cu",     "*.rs",     "*.java", "*.kt",   "*.cs",
                              "*.swift", "*.dart",   "*.css",    "*.scss", "*.less", "*.scala"};
  const auto name = name_of(path);
  if (is_python_file(path)) return {{"#", ""}, {R"(""")", R"(""")"}, {"'''", "'''"}};
  if (is_script_file(path) || path.ends_with(".go")) return {{"//", ""}, {"/*", "*/"}, {"`", "`"}, {"<!--", "-->"}};
  if (matches_name(like_c, name)) return {{"//", ""}, {"/*", "*/"}, {R"(""")", R"(""")"}};
  if (is_prose_file(path) || matches_name({"*.html", "*.xml"}, name)) return {{"<!--", "-->"}};
  if (matches_name({"*.sql", "*.lua", "*.hs"}, name)) return {{"--", ""}, {"/*", "*/"}};
  if (matches_name({"*.php", "*.tf"}, name)) return {{"#", ""}, {"//", ""}, {"/*", "*/"}};
  return {{"#", ""}};
}

/// Returns the length of the quoted string at the start of `text`, or 0 if none starts there and ends in `text`.
std::size_t quoted_length(std::string_view text) {
  if (text[0] != '"' && text[0] != '\'') return 0;
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == text[0]) return at + 1;
    if (text[at] == '\\') ++at;
  }
  return 0;
}

/// Splits the lines of one file in turn, and remembers a comment or a string that goes on in the next line.
class LineSplitter {
public:
  explicit LineSplitter(const std::string& path) : delimiters_(delimiters_for(path)) {}

  CodeLine split_line(std::string_view rest) {
    CodeLine line;
    line.indent = std::min(rest.find_first_not_of(" \t"), rest.size());
    while (!rest.empty()) rest.remove_prefix(open_ != nullptr ? take_inactive(rest, line) : take_code(rest, line));
    if (open_ != nullptr && open_->close.empty()) open_ = nullptr;
    line.code = std::string(trim(line.code));
    line.without_strings = std::string(trim(line.without_strings));
    return line;
  }

private:
  /// This function and the next add the start of `rest` to `line`, and return how many bytes they took.
  std::size_t take_inactive(std::string_view rest, CodeLine& line) {
    const auto close = open_->close;
    const auto end = close.empty() ? std::string_view::npos : rest.find(close);
    line.inactive.emplace_back(trim(rest.substr(0, end)));
    if (end == std::string_view::npos) return rest.size();
    open_ = nullptr;
    return end + close.size();
  }

  std::size_t take_code(std::string_view rest, CodeLine& line) {
    // In a shell script, `$#` and `${#list}` start no comment.
    const bool is_shell_count = rest[0] == '#' && (line.code.ends_with('$') || line.code.ends_with("${"));
    for (const auto& each : delimiters_) {
      if (is_shell_count || !rest.starts_with(each.open)) continue;
      open_ = &each;
      return each.open.size();
    }
    const auto quoted = quoted_length(rest);
    const auto taken = rest.substr(0, std::max<std::size_t>(quoted, 1));
    line.code += taken;
    line.without_strings += quoted > 0 ? "\"\"" : taken;
    return taken.size();
  }

  std::vector<Delimiters> delimiters_;
  const Delimiters* open_ = nullptr;
};

}  // namespace

CodeLines code_lines(const std::string& path, const FileText& text) {
  CodeLines lines;
  if (!text) return lines;
  LineSplitter splitter(path);
  for (const auto line : split(text->view(), '\n')) lines.push_back(splitter.split_line(line));
  return lines;
}

bool is_python_file(const std::string& path) {
  return path.ends_with(".py") || path.ends_with(".pyi");
}

bool is_script_file(const std::string& path) {
  return matches_name({"*.[cm][jt]s", "*.[jt]s", "*.[jt]sx", "*.vue", "*.svelte"}, name_of(path));
}

bool is_prose_file(const std::string& path) {
  return matches_name({"*.md", "*.markdown", "*.rst", "*.adoc", "*.txt"}, name_of(path)) &&
         name_of(path) != "CMakeLists.txt";
}

bool is_import_line(std::string_view code) {
  static const Strings imports{"import[ {]*", "from * import *", "use *", "#include*", "const * = require(*"};
  return matches_name(imports, code);
}

}  // namespace fixwright
