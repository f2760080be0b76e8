#include "core/state/state_directory.hpp"

#include <unistd.h>

#include <algorithm>

#include "core/base/characters.hpp"
#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "core/system/group_access.hpp"

namespace fixwright {

StateDirectory::StateDirectory(std::string directory, Warn warn)
    : directory_(std::move(directory)),
      writable_(!directory_.empty() &&
                ::access((exists(directory_) ? directory_ : parent_of(directory_)).c_str(), W_OK) == 0),
      warn_(std::move(warn)) {
  const auto written = read("format");
  if (!written) return;
  const auto format = parse_integer(*written);
  if (!format || *format < 1) set_aside("format");
  if (format > state_format) {
    fail("{} has format version {}, and this fixwright reads only up to version {}. Upgrade fixwright.", directory_,
         *format, state_format);
  }
}

bool StateDirectory::is_of_earlier_format() const {
  return parse_integer(read("format").value_or("")).value_or(state_format) < state_format;
}

std::string StateDirectory::path(std::string_view name) const {
  return join_path(directory_, name);
}

bool StateDirectory::has_file(std::string_view name) const {
  const auto kind = directory_.empty() ? FileKind::missing : file_info(path(name)).kind;
  if (kind == FileKind::directory) set_aside(name);
  return kind != FileKind::missing && kind != FileKind::directory;
}

std::optional<std::string> StateDirectory::read(std::string_view name) const {
  return has_file(name) ? read_file(path(name)) : std::nullopt;
}

bool StateDirectory::read_json(std::string_view name, const std::function<void(Node)>& use) const {
  const auto bytes = read(name);
  if (!bytes) return false;
  try {
    const auto document = Document::parse(*bytes);
    if (!document) fail("it is not JSON");
    use(document->root());
    return true;
  } catch (const Error&) {
    set_aside(name);
    return false;
  }
}

void StateDirectory::ensure_format_file() const {
  if (exists(path("format"))) return;
  replace_file(path("format"), fmt::format("{}\n", state_format));
  grant_group_access(parent_of(directory_), path("format"));
}

void StateDirectory::write(std::string_view name, std::string_view bytes, Flush flush) const {
  if (!writable()) return;
  ensure_format_file();
  replace_file(path(name), bytes, flush);
  grant_group_access(parent_of(directory_), path(name));
}

void StateDirectory::append(std::string_view name, std::string_view bytes) const {
  if (!writable()) return;
  ensure_format_file();
  append_file(path(name), bytes);
  grant_group_access(parent_of(directory_), path(name));
}

void StateDirectory::remove(std::string_view name) const {
  if (writable()) remove_path(path(name));
}

void StateDirectory::set_aside(std::string_view name) const {
  if (!writable()) {
    warn_(fmt::format("{} is damaged, and is ignored.", path(name)));
    return;
  }
  const auto aside = fmt::format("{}.damaged-{}", path(name), now_ms());
  rename_file(path(name), aside);
  warn_(fmt::format("{} is damaged. It was renamed to {}, and fixwright continues without it.", path(name),
                    name_of(aside)));
}

std::optional<FileLock> StateDirectory::lock_briefly() const {
  return writable() ? std::optional(FileLock::wait_for(path("edit-lock"))) : std::nullopt;
}

std::string StateDirectory::keep_log(std::string_view label, std::string_view output) const {
  constexpr std::size_t max_logs = 500;
  constexpr std::size_t max_label = 60;
  if (!writable()) return {};
  const auto logs = list_directory(path("logs"));
  for (std::size_t i = 0; i + max_logs <= logs.size(); ++i) remove("logs/" + logs[i]);
  std::string plain(label.substr(0, max_label));
  std::ranges::replace_if(
      plain, [](char c) { return !is_letter_or_digit(c); }, '-');
  const auto name = fmt::format("logs/{}-{}.log", now_ns(), plain);
  write(name, output);
  return path(name);
}

}  // namespace fixwright
