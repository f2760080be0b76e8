#include "server/lsp/findings/diagnostic_publisher.hpp"

#include <fmt/core.h>

#include "core/base/digest.hpp"
#include "core/system/paths.hpp"
#include "server/lsp/findings/diagnostics.hpp"

namespace fixwright::lsp {

void DiagnosticPublisher::send(const std::string& uri, std::string_view diagnostics) {
  client_.connection().notify_raw("textDocument/publishDiagnostics",
                                  fmt::format(R"({{"uri":{},"diagnostics":{}}})", Json(uri).dump(), diagnostics));
}

void DiagnosticPublisher::publish(const std::string& path, const EditorModel* model) {
  const auto* file = model != nullptr ? &model->files.at(path) : nullptr;
  const auto buffer = client_.buffers().find(path);
  const bool is_open = buffer != client_.buffers().end();
  if (file == nullptr || (file->on_disk.empty() && (!is_open || file->fixed.empty()))) {
    if (const auto old = published_.extract(path)) send(old.mapped().uri, "[]");
    return;
  }
  std::string in_buffer;
  Published next{model->scope.uri_of(path), file->fingerprint};
  if (is_open) {
    const auto text = with_disk_bom(buffer->second.text, file->disk);
    PlaceFollower follower(text, client_.counting());
    in_buffer = diagnostics_json(*model, model->findings_in(*file, text), follower);
    next = {buffer->second.uri, Digest().add(in_buffer).value()};
  }
  auto& old = published_[path];
  if (old.fingerprint == next.fingerprint && old.uri == next.uri) return;
  // The editor may have opened the file by another path, such as a symbolic link.
  if (!old.uri.empty() && path_of_uri(old.uri) != path_of_uri(next.uri)) send(old.uri, "[]");
  send(next.uri, in_buffer.empty() ? *file->diagnostics : in_buffer);
  old = std::move(next);
}

std::set<std::string> DiagnosticPublisher::paths() const {
  std::set<std::string> paths;
  for (const auto& entry : published_) paths.insert(entry.first);
  return paths;
}

}  // namespace fixwright::lsp
