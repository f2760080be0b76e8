#include "core/state/state_folder.hpp"

#include <unistd.h>

#include <algorithm>
#include <cctype>

#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "core/system/group_access.hpp"

namespace fixwright {

StateFolder::StateFolder(std::string folder, Warn warn)
    : folder_(std::move(folder)),
      writable_(!folder_.empty() && ::access((exists(folder_) ? folder_ : parent_of(folder_)).c_str(), W_OK) == 0),
      warn_(std::move(warn)) {
  const auto written = read("format");
  if (!written) return;
  const auto format = parse_integer(*written);
  if (!format || *format < 1) set_aside("format");
  if (format > state_format) {
    fail("{} has format {}, and this fixwright reads up to {}. Upgrade fixwright.", folder_, *format, state_format);
  }
}

bool StateFolder::is_of_earlier_format() const {
  return parse_integer(read("format").value_or("")).value_or(state_format) < state_format;
}

std::string StateFolder::path(std::string_view name) const {
  return join_path(folder_, name);
}

bool StateFolder::has_file(std::string_view name) const {
  const auto kind = folder_.empty() ? FileKind::missing : file_info(path(name)).kind;
  if (kind == FileKind::folder) set_aside(name);
  return kind != FileKind::missing && kind != FileKind::folder;
}

std::optional<std::string> StateFolder::read(std::string_view name) const {
  return has_file(name) ? read_file(path(name)) : std::nullopt;
}

bool StateFolder::read_json(std::string_view name, const std::function<void(Node)>& use) const {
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

void StateFolder::mark_format() const {
  if (exists(path("format"))) return;
  replace_file(path("format"), fmt::format("{}\n", state_format));
  open_to_group(parent_of(folder_), path("format"));
}

void StateFolder::write(std::string_view name, std::string_view bytes, Flush flush) const {
  if (!writable()) return;
  mark_format();
  replace_file(path(name), bytes, flush);
  open_to_group(parent_of(folder_), path(name));
}

void StateFolder::append(std::string_view name, std::string_view bytes) const {
  if (!writable()) return;
  mark_format();
  append_file(path(name), bytes);
  open_to_group(parent_of(folder_), path(name));
}

void StateFolder::remove(std::string_view name) const {
  if (writable()) remove_path(path(name));
}

void StateFolder::set_aside(std::string_view name) const {
  if (!writable()) return warn_(fmt::format("{} is damaged, and is ignored.", path(name)));
  const auto aside = fmt::format("{}.damaged-{}", path(name), now_ms());
  rename_file(path(name), aside);
  warn_(fmt::format("{} is damaged. It was set aside as {}, and fixwright carries on without it.", path(name),
                    name_of(aside)));
}

std::optional<FileLock> StateFolder::lock_briefly() const {
  return writable() ? std::optional(FileLock::wait_for(path("edit-lock"))) : std::nullopt;
}

std::string StateFolder::keep_log(std::string_view label, std::string_view output) const {
  constexpr std::size_t max_logs = 500;
  constexpr std::size_t max_label = 60;
  if (!writable()) return {};
  const auto logs = list_folder(path("logs"));
  for (std::size_t i = 0; i + max_logs <= logs.size(); ++i) remove("logs/" + logs[i]);
  std::string plain(label.substr(0, max_label));
  std::ranges::replace_if(
      plain, [](unsigned char c) { return c >= 0x80 || std::isalnum(c) == 0; }, '-');
  const auto name = fmt::format("logs/{}-{}.log", now_ns(), plain);
  write(name, output);
  return path(name);
}

}  // namespace fixwright
