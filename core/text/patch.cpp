#include "core/text/patch.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/unicode.hpp"

namespace fixwright {
namespace {

constexpr std::size_t context_lines = 3;
using Lines = std::vector<std::string_view>;

/// A run of changed lines, as indexes into each side.
struct Hunk {
  Range before;
  Range after;
};

std::size_t line_at(const Lines& lines, const Text& text, std::size_t offset) {
  const auto next =
      std::ranges::partition_point(lines, [&](auto line) { return line.data() < text.view().data() + offset; });
  return static_cast<std::size_t>(next - lines.begin());
}

std::vector<Hunk> hunks_of(const Text& before, const Text& after, const Lines& old_lines, const Lines& new_lines) {
  std::vector<Hunk> hunks;
  // Here a BOM is part of the first line, as it is to git. A letter in its place keeps every offset.
  const auto masked = [](const Text& text) {
    return text.view().starts_with(byte_order_mark) ? Text(std::string(text.view()).replace(0, 1, "B")) : text;
  };
  const auto change = diff(masked(before), masked(after), Grain::lines);
  for (std::size_t i = 0; i < change.parts().size(); ++i) {
    const auto& part = change.parts()[i];
    const auto begin = change.result_offset(i);
    Range from{line_at(old_lines, before, part.range.begin), line_at(old_lines, before, part.range.end)};
    Range to{line_at(new_lines, after, begin), line_at(new_lines, after, begin + part.text.size())};
    // The diff counts ambiguous lines as changed; a reader wants them as context.
    for (; !from.empty() && !to.empty() && old_lines[from.begin] == new_lines[to.begin]; ++to.begin) ++from.begin;
    for (; !from.empty() && !to.empty() && old_lines[from.end - 1] == new_lines[to.end - 1]; --to.end) --from.end;
    hunks.push_back({from, to});
  }
  return hunks;
}

void write_lines(std::string& out, char mark, const Lines& lines, Range range) {
  for (auto i = range.begin; i < range.end; ++i) {
    out.append(1, mark).append(lines[i]);
    if (!lines[i].ends_with('\n')) out += "\n\\ No newline at end of file\n";
  }
}

void write_hunks(std::string& out, const Text& before, const Text& after) {
  const auto old_lines = lines_of(before.view());
  const auto new_lines = lines_of(after.view());
  const auto hunks = hunks_of(before, after, old_lines, new_lines);
  const auto header = [](std::size_t begin, std::size_t end) {
    return fmt::format("{},{}", begin + (end > begin ? 1 : 0), end - begin);
  };
  for (auto first = hunks.begin(); first != hunks.end();) {
    auto last = first;
    while (last + 1 != hunks.end() && last[1].before.begin - last->before.end <= 2 * context_lines) ++last;
    const auto above = std::min(context_lines, first->before.begin);
    const auto below = std::min(context_lines, old_lines.size() - last->before.end);
    out += fmt::format("@@ -{} +{} @@\n", header(first->before.begin - above, last->before.end + below),
                       header(first->after.begin - above, last->after.end + below));
    auto done = first->before.begin - above;
    for (; first <= last; ++first) {
      write_lines(out, ' ', old_lines, {done, first->before.begin});
      write_lines(out, '-', old_lines, first->before);
      write_lines(out, '+', new_lines, first->after);
      done = first->before.end;
    }
    write_lines(out, ' ', old_lines, {done, done + below});
  }
}

std::string mode_header(const std::string& path, bool existed, bool executable) {
  const auto mode = [](bool is_executable) { return is_executable ? "100755" : "100644"; };
  if (!existed) return executable ? fmt::format("diff --git a/{0} b/{0}\nnew file mode {1}\n", path, mode(true)) : "";
  return fmt::format("diff --git a/{0} b/{0}\nold mode {1}\nnew mode {2}\n", path, mode(!executable), mode(executable));
}

}  // namespace

FileChange FileChange::of(Change change) {
  auto before = change.base();
  auto after = change.apply();
  return {std::move(before), std::move(after), std::move(change), {}};
}

FileChange FileChange::between(const FileText& before, const FileText& after, Grain grain) {
  return {before, after, diff(before.value_or(Text()), after.value_or(Text()), grain), {}};
}

FileChange FileChange::then(const FileChange& next) const {
  return {before, next.after, change.compose(next.change), next.executable ? next.executable : executable};
}

void append(Patch& patch, const Patch& next) {
  for (const auto& [path, file] : next) {
    const auto [earlier, fresh] = patch.try_emplace(path, file);
    if (!fresh) earlier->second = earlier->second.then(file);
  }
}

std::string unified_diff(const Patch& patch) {
  std::string out;
  for (const auto& [path, file] : patch) {
    if (file.executable && file.after) out += mode_header(path, file.before.has_value(), *file.executable);
    out += fmt::format("--- {}\n+++ {}\n", file.before ? "a/" + path : "/dev/null",
                       file.after ? "b/" + path : "/dev/null");
    write_hunks(out, file.before.value_or(Text()), file.after.value_or(Text()));
  }
  return out;
}

}  // namespace fixwright
